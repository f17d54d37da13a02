package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxColumns = 4096

// columnNames checks a header and names its unnamed columns.
func columnNames(cells []string) ([]string, error) {
	for len(cells) > 1 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > maxColumns {
		return nil, fmt.Errorf("%d columns; the limit is %d", len(cells), maxColumns)
	}
	names, seen, numbers := make([]string, len(cells)), map[string]bool{}, 0
	for i, cell := range cells {
		// Data frames name their columns 0, 1, 2 and so on by default.
		if _, err := strconv.ParseFloat(cell, 64); err == nil && cell != strconv.Itoa(i) && cell != strconv.Itoa(i-1) {
			numbers++
		}
		if names[i] = strings.Clone(cell); cell == "" {
			names[i] = fmt.Sprintf("unnamed_%d", i+1)
		}
	}
	if 2*numbers > len(cells) {
		return nil, errors.New("the first row holds numbers; add a header with the column names")
	}
	for _, name := range names {
		if seen[name] {
			return nil, fmt.Errorf("two columns are called %q", name)
		}
		seen[name] = true
	}
	return names, nil
}

// Key reduces a column name to its letters and digits, in lower case. Names
// with equal keys mean the same column.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Find returns the index of name among names: the exact spelling, or else the
// only one with the same [Key].
func Find(names []string, name string) (int, error) {
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	key := Key(name)
	same := func(other string) bool { return Key(other) == key }
	i := slices.IndexFunc(names, same)
	if i < 0 || key == "" {
		return -1, fmt.Errorf("no column %q among %s", name, List(names))
	}
	if j := slices.IndexFunc(names[i+1:], same); j >= 0 {
		return -1, fmt.Errorf("%q could mean the column %q or %q", name, names[i], names[i+1+j])
	}
	return i, nil
}

// List joins names for a message, leaving out the tail of a long list.
func List(names []string) string {
	const most = 30
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = Shorten(names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// Shorten cuts text from a file to a length that suits a message or a status.
func Shorten(text string) string {
	const most = 100
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
