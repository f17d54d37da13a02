package table

import (
	"math"
	"slices"
)

// Type is what a column's values mean.
type Type uint8

// The column types.
const (
	// Numeric values are the file's numbers.
	Numeric Type = iota
	// Categorical values are indexes into Categories.
	Categorical
	// Temporal values are seconds since 1970, read from dates.
	Temporal
	// FreeText has too many distinct texts to keep. Its values are all gaps.
	FreeText
)

// Field is what a model remembers of a column in order to read it again.
type Field struct {
	Name string `json:"name"`
	Type Type   `json:"type,omitempty"`
	// Categories are the texts of a Categorical column, sorted.
	Categories []string `json:"categories,omitempty"`
	// Verbatim keeps 1 and 1.0 apart as categories.
	Verbatim bool `json:"verbatim,omitempty"`
}

// Column is a Field with its values, one for each row. NaN is a gap.
type Column struct {
	Field
	Values []float64
	packed packed

	// While the file is read, Values holds only the rows after these chunks.
	chunks [][]float64
	// Texts are gaps until then, which carry their index in spellings.
	spellings []string
	codes     map[string]int32
	// texts and times count those cells.
	texts, times int
	overflow     bool
	firstText    string
	warning      string
}

// Names returns the names of columns.
func Names(columns []*Column) []string { return FieldNames(Fields(columns)) }

// FieldNames returns the names of fields.
func FieldNames(fields []Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// Fields returns the Field of each column.
func Fields(columns []*Column) []Field {
	fields := make([]Field, len(columns))
	for i, column := range columns {
		fields[i] = column.Field
	}
	return fields
}

// IsGap reports whether a row has no value.
func (c *Column) IsGap(row int) bool { return math.IsNaN(c.Values[row]) }

// Gaps counts the rows that have no value.
func (c *Column) Gaps() int {
	gaps := c.packed.gaps
	for _, value := range c.Values {
		if math.IsNaN(value) {
			gaps++
		}
	}
	return gaps
}

// Parse returns the value that a text stands for in this field, and whether it can have
// one. A category that the column never held has the value len(Categories).
func (f *Field) Parse(text string) (value float64, ok bool) {
	value, holds, _ := f.read(canonical(text), new(Point)) // only an unknown mark is a fault
	return value, holds != aText || f.Type == Categorical
}

// read takes a canonical cell the way that the field's column was read.
func (f *Field) read(cell string, mark *DecimalMark) (value float64, holds content, err error) {
	if holds = aText; !f.Verbatim {
		value, holds, err = interpret(cell, mark)
	}
	if f.Type != Categorical || holds == aGap {
		return value, holds, err
	}
	if holds != aText {
		cell = Spell(value)
	}
	code, found := slices.BinarySearch(f.Categories, cell)
	if !found {
		code = len(f.Categories)
	}
	return float64(code), holds, err
}
