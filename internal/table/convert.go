package table

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
)

// maxCategories bounds the distinct texts kept for one column.
const maxCategories = 1 << 16

var withUnit = regexp.MustCompile(`^[-+]?[0-9][0-9.,]* ?[\pL°][\pL/]{0,5}$`)

// quietNaN has no payload, so that a gap can carry a code above it.
const quietNaN = 0x7ff8 << 48

// firstCode keeps the codes apart from a plain gap's payload.
const firstCode = 2

func textValue(code int32) float64 { return math.Float64frombits(quietNaN + firstCode + uint64(code)) }

func textCode(value float64) (code uint64, isText bool) {
	code = math.Float64bits(value) - quietNaN - firstCode
	return code, code < maxCategories
}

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

// join puts all rows in Values.
func (c *Column) join() {
	if len(c.chunks) > 0 {
		c.Values, c.chunks = slices.Concat(append(c.chunks, c.Values)...), nil
	}
}

// add appends one column of some of a block's rows.
func (c *Column) add(b *block, rows []record, column int, file string, mark *DecimalMark) error {
	first := len(c.Values)
	c.Values = slices.Grow(c.Values, len(rows))[:first+len(rows)]
	values, cells, verbatim := c.Values[first:], b.cells[column:], c.Verbatim
	var previous []byte // the latest known text, which the next row often repeats
	var code int32
	for i, row := range rows {
		cell := cells[row.first]
		if values[i] = cell.number; !verbatim && !math.IsNaN(cell.number) || cell.start == cell.end {
			continue
		}
		text := b.bytes(cell)
		known := bytes.Equal(text, previous)
		if !known {
			code, known = c.codes[string(text)]
		}
		if known {
			values[i], previous = textValue(code), text
			c.texts++
			continue
		}
		previous = nil
		where := func() string { return position(file, int(row.line)) }
		var err error
		if values[i], err = c.convert(canonical(string(text)), mark, where); err != nil {
			return fmt.Errorf("%s: %w", where(), err)
		}
	}
	return nil
}

// convert returns the value of a cell that is neither a plain number nor a known text.
func (c *Column) convert(cell string, mark *DecimalMark, where func() string) (value float64, err error) {
	holds := aText
	if !c.Verbatim {
		value, holds, err = interpret(cell, mark)
	}
	switch holds {
	case aDate:
		c.times++
	case aText:
		if c.texts++; c.texts == 1 {
			c.firstText = fmt.Sprintf("%s has %q", where(), Shorten(cell))
		}
		value = c.encode(cell)
	}
	return value, err
}

func (c *Column) encode(text string) float64 {
	code, known := c.codes[text]
	if !known {
		if len(c.spellings) == maxCategories {
			c.overflow = true
			return gap
		}
		if c.codes == nil {
			c.codes = map[string]int32{}
		}
		code = int32(len(c.spellings))
		c.codes[text], c.spellings = code, append(c.spellings, text)
	}
	return textValue(code)
}

// settle decides the type once every cell is known. A little text among
// numbers is taken for gaps; more makes the whole column categories.
func (c *Column) settle() {
	if c.texts == 0 && c.times == 0 && !c.Verbatim {
		return
	}
	numbers := c.packed.rows + len(c.Values) - c.Gaps()
	switch {
	case c.Verbatim || c.texts > max(1, numbers/20) || c.texts > 0 && c.texts >= numbers:
		c.categorize(numbers)
	case c.texts > 0:
		c.warning = fmt.Sprintf("%d cells of %q are not numbers and count as gaps: %s", c.texts, Shorten(c.Name), c.firstText)
		fallthrough
	default:
		if 2*c.times > numbers {
			c.Type = Temporal
		}
	}
	ranks := slices.Repeat([]float64{gap}, len(c.spellings))
	for rank, text := range c.Categories {
		ranks[c.codes[text]] = float64(rank)
	}
	for row, value := range c.Values {
		if code, isText := textCode(value); isText {
			c.Values[row] = ranks[code]
		}
	}
	c.spellings, c.codes = nil, nil
}

// categorize makes texts of the column's numbers too, and lists them all.
func (c *Column) categorize(numbers int) {
	if numbers > c.texts {
		c.warning = fmt.Sprintf("%q mixes %d numbers with %d texts and counts as text: %s", Shorten(c.Name), numbers, c.texts, c.firstText)
	}
	for row, value := range c.Values {
		if !math.IsNaN(value) {
			c.Values[row] = c.encode(Spell(value))
		}
	}
	if c.overflow {
		c.Type = FreeText
		return
	}
	c.Type, c.Categories = Categorical, c.spellings
	slices.Sort(c.Categories)
	if numbers == 0 && !c.Verbatim && len(c.Categories) >= minSeries && !slices.ContainsFunc(c.Categories, func(text string) bool { return !withUnit.MatchString(text) }) {
		c.warning = fmt.Sprintf("%q holds numbers with a unit and counts as text; export it without the unit: %s", Shorten(c.Name), c.firstText)
	}
	// Texts that were packed are no longer gaps.
	c.packed.gaps -= c.packed.texts
	c.packed.low, c.packed.high = 0, float64(len(c.Categories)-1)
}
