package table_test

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

func TestPackingKeepsTheChoiceOfFeaturesAndTheValues(t *testing.T) {
	for _, rows := range []int{30, 1024, 2500} {
		var text strings.Builder
		text.WriteString("n,at,bytes,load,late,name,mixed,fixed,sparse,none\n")
		for i := range rows {
			load := fmt.Sprint(float64(i*i%97) / 7)
			if i%400 == 7 {
				load = "err"
			}
			fmt.Fprintf(&text, "%d,%d,%d,%s,%d,w%d,%s,0.1,%s,\n", i, 1_700_000_000+i, 5_000_000_000_000+i*i%89, load,
				i/(rows-1), min(i, 1), []string{"1", "2", "x"}[i%3], []string{"3", "", "4"}[i%3])
		}
		read := func(packed bool) (*table.Table, table.Selection) {
			input := table.Input{Name: "a.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text.String())), nil }}
			data, err := table.Read(t.Context(), []table.Input{input}, table.Options{Packed: packed})
			if err != nil {
				t.Fatal(err)
			}
			selection, err := data.Select(v1alpha1.ColumnSelection{}, table.Needs{})
			if err != nil {
				t.Fatal(err)
			}
			return data, selection
		}
		plain, want := read(false)
		if err := plain.DropGaps(want.Features...); err != nil {
			t.Fatal(err)
		}
		packed, got := read(true)
		kept := 0
		for _, values := range packed.Drain(got.Features) {
			for j, value := range values {
				if exact := want.Features[j].Values[kept]; !(math.Abs(value-exact) <= 1e-4) {
					t.Fatalf("%d rows: row %d of %s is %v, want %v", rows, kept, want.Features[j].Name, value, exact)
				}
			}
			kept++
		}
		if got, want := packed.Report(got), plain.Report(want); kept != plain.Rows() || !reflect.DeepEqual(got, want) {
			t.Errorf("%d rows: kept %d with %+v, want %d with %+v", rows, kept, got, plain.Rows(), want)
		}
	}
}
