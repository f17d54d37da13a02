package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxCategories bounds the distinct texts kept for one column.
const maxCategories = 1 << 16

var withUnit = regexp.MustCompile(`^[-+]?[0-9][0-9.,]* ?[\pL°][\pL/]{0,5}$`)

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
	// Text cells are gaps until then, and kept here.
	texts     []textCell
	codes     map[string]int32
	overflow  int
	times     int
	firstText string
	warning   string
}

type textCell struct{ row, code int32 }

// Names returns the names of columns.
func Names(columns []*Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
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

// Code returns the value of a category: its index, or len(Categories) if the
// column never held it.
func (f Field) Code(category string) float64 {
	if i, found := slices.BinarySearch(f.Categories, category); found {
		return float64(i)
	}
	return float64(len(f.Categories))
}

// spell is the category that a number in a column of mixed content stands for.
func spell(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// makeRoom puts Values away if it holds a whole chunk.
func (c *Column) makeRoom(packed bool) {
	switch {
	case len(c.Values) < chunkRows:
	case packed:
		c.pack()
	default:
		c.chunks, c.Values = append(c.chunks, c.Values), make([]float64, 0, chunkRows)
	}
}

// join puts all rows in Values, and returns the bytes of the chunks.
func (c *Column) join() int {
	freed := 8 * chunkRows * len(c.chunks)
	if freed > 0 {
		c.Values, c.chunks = slices.Concat(append(c.chunks, c.Values)...), nil
	}
	return freed
}

// add appends one column of a block.
func (c *Column) add(b *block, column int, numbers *numberStyle) error {
	first := len(c.Values)
	c.Values = slices.Grow(c.Values, len(b.lines))[:first+len(b.lines)]
	values := c.Values[first:]
	for row := range values {
		cell, at := b.cell(row, column), chunkRows*len(c.chunks)+first+row
		if value, ok := numbers.plain(cell); ok && !c.Verbatim {
			values[row] = value
			continue
		}
		if values[row] = math.NaN(); cell == "" {
			continue
		}
		if code, known := c.codes[cell]; known {
			c.texts = append(c.texts, textCell{int32(at), code})
			continue
		}
		cell = canonical(cell)
		value, text, err := c.convert(cell, numbers)
		if err != nil {
			return fmt.Errorf("%s: %w", b.position(row), err)
		}
		if values[row] = value; text {
			if c.firstText == "" {
				c.firstText = fmt.Sprintf("%s has %q", b.position(row), Shorten(cell))
			}
			c.addText(at, cell)
		}
	}
	return nil
}

// convert returns a cell's number or time, or else NaN and whether it is text, not a gap.
func (c *Column) convert(cell string, numbers *numberStyle) (value float64, text bool, err error) {
	if c.Verbatim {
		return math.NaN(), true, nil
	}
	value, ok, err := numbers.parse(cell)
	if ok || err != nil {
		return value, false, err
	}
	if value, ok := seconds(cell); ok {
		c.times++
		return value, false, nil
	}
	return math.NaN(), !isGap(cell), nil
}

func (c *Column) addText(row int, text string) {
	code, known := c.codes[text]
	if !known {
		if len(c.codes) == maxCategories {
			c.overflow++
			return
		}
		if c.codes == nil {
			c.codes = map[string]int32{}
		}
		code = int32(len(c.codes))
		c.codes[strings.Clone(text)] = code
	}
	c.texts = append(c.texts, textCell{int32(row), code})
}

// settle decides the type once every cell is known. A little text among
// numbers is taken for gaps; more makes the whole column categories.
func (c *Column) settle() {
	defer func() { c.texts, c.codes = nil, nil }()
	texts := c.packed.texts + len(c.texts) + c.overflow
	numbers := c.packed.rows + len(c.Values) - c.Gaps()
	if !c.Verbatim && (texts == 0 || texts <= max(1, numbers/20) && numbers > texts) {
		if 2*c.times > numbers {
			c.Type = Temporal
		}
		if texts > 0 {
			c.warning = fmt.Sprintf("%d cells of %q are not numbers and count as gaps: %s", texts, Shorten(c.Name), c.firstText)
		}
		return
	}
	if numbers > texts {
		c.warning = fmt.Sprintf("%q mixes %d numbers with %d texts and counts as text: %s", Shorten(c.Name), numbers, texts, c.firstText)
	}
	for row, value := range c.Values {
		if !math.IsNaN(value) {
			c.addText(row, spell(value))
			c.Values[row] = math.NaN()
		}
	}
	if c.overflow > 0 {
		c.Type = FreeText
		return
	}
	c.Type = Categorical
	for text := range c.codes {
		c.Categories = append(c.Categories, text)
	}
	slices.Sort(c.Categories)
	if numbers == 0 && !c.Verbatim && len(c.Categories) >= minSeries && !slices.ContainsFunc(c.Categories, func(text string) bool { return !withUnit.MatchString(text) }) {
		c.warning = fmt.Sprintf("%q holds numbers with a unit and counts as text; export it without the unit: %s", Shorten(c.Name), c.firstText)
	}
	// Texts that were packed are no longer gaps.
	c.packed.gaps -= c.packed.texts
	c.packed.low, c.packed.high = 0, float64(len(c.Categories)-1)
	sorted := make([]float64, len(c.Categories))
	for i, text := range c.Categories {
		sorted[c.codes[text]] = float64(i)
	}
	for _, cell := range c.texts {
		c.Values[cell.row] = sorted[cell.code]
	}
}
