package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func TestPlainNumbersAreRoundedAsStrconvRoundsThem(t *testing.T) {
	spellings := rapid.StringMatching(`-?([0-9]{1,22}|[0-9]{0,12}\.[0-9]{1,12}|[0-9]\.[0-9]{15,21}|900719925474099[0-9]\.[05]0?[01]?)([eE][-+]?[0-9])?`)
	rapid.Check(t, func(t *rapid.T) {
		for _, spelled := range rapid.SliceOfN(spellings, 100, 100).Draw(t, "numbers") {
			want, _ := strconv.ParseFloat(spelled, 64)
			for _, mark := range []string{".", ","} {
				got, end := plainNumber([]byte(strings.Replace(spelled, ".", mark, 1)+"\n"), 0, mark[0])
				if math.Float64bits(got) != math.Float64bits(want) || end != len(spelled) {
					t.Fatalf("%s gave %v up to byte %d", spelled, got, end)
				}
			}
		}
	})
}

// Whatever encoding/csv can read is split the same way, wherever the text is cut into blocks.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2.5\n", "\"a\"\"\"\"b\n\",  \"c,\"\n\n\"\",-\nx,1e5", " 1 ,\u00a0é\u00a0,\"\n\n\"\n1.5.2,\"2.5\""} {
		f.Add(seed, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		text = strings.ReplaceAll(text, "\r", "\n") // as Text does
		var want []string
		oracle := csv.NewReader(strings.NewReader(text))
		oracle.FieldsPerRecord = -1
		for cells, err := oracle.Read(); !errors.Is(err, io.EOF); cells, err = oracle.Read() {
			if err != nil {
				want = nil
				break
			}
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			line, _ := oracle.FieldPos(0)
			want = append(want, fmt.Sprintf("%d %q", line, cells))
		}
		var got []string
		pieces, b, lines := cutter{source: iotest.HalfReader(strings.NewReader(text))}, new(block), int32(0)
		for ended := error(nil); ended == nil; lines += b.lines {
			b.text, ended = pieces.cut(b.text, 1+int(size))
			b.split(syntax{',', Point}, math.MaxInt)
			for _, r := range b.records {
				texts := b.strings(nil, b.cellsOf(r))
				got = append(got, fmt.Sprintf("%d %q", lines+r.line, texts))
				for i, c := range b.cellsOf(r) {
					if number, _ := finite(texts[i]); !math.IsNaN(c.number) && c.number != number {
						t.Errorf("%q is read as %v", texts[i], c.number)
					}
				}
			}
		}
		if want != nil && !slices.Equal(got, want) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
	})
}
