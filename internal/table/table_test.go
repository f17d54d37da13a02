package table_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

func inputs(contents ...string) []table.Input {
	files := make([]table.Input, len(contents))
	for i, content := range contents {
		files[i] = table.Input{Name: string(rune('a'+i)) + ".csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
	}
	return files
}

func mustRead(t *testing.T, contents ...string) *table.Table {
	t.Helper()
	read, err := table.Read(t.Context(), inputs(contents...), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func dropped(read *table.Table) (rows int64) {
	for _, entry := range read.Dropped {
		rows += entry.Rows
	}
	return rows
}

const clean = "cpu,power_w,rack\n12.5,1100.25,Zürich a\n50,,b\n-0.75,2000,Zürich a\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, c := range map[string]struct {
		content string
		skipped int64
	}{
		"clean":                  {clean, 0},
		"no last line end":       {strings.TrimSpace(clean), 0},
		"tabs in UTF-16":         {utf16, 0},
		"BOM and CRLF":           {"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), 0},
		"CR":                     {strings.ReplaceAll(clean, "\n", "\r"), 0},
		"semicolons and commas":  {"cpu;power_w;rack\n12,5;1.100,25;Zürich a\n50;;b\n-0,75;2.000;Zürich a\n", 0},
		"quoted, with thousands": {"\"cpu\",\"power_w\",\"rack\"\n\"12.5\",\"1,100.25\",\"Zürich a\"\n50,NA,b\n-0.75,\"2,000\",Zürich a\n", 0},
		"title, gaps and footer": {"Rack report\n,,\n\n" + strings.Replace(clean, "\n50", "\n\n,,\n50", 1) + "Total,3100.25,\nExported on Monday\n", 3},
		"Grafana":                {"sep=,\n" + strings.NewReplacer("12.5", "12.5%", ",,", ",undefined,").Replace(clean), 1},
		"spaces, case and order": {" Rack , Power (W) ,CPU\nZürich a, 1100.25 , 12.5\nb, n/a ,50\nZürich a,2e3,-.75\n", 0},
		"trailing delimiters":    {strings.ReplaceAll(clean, "\n", ",\n"), 0},
		"header again":           {strings.Replace(clean, "\n50", "\ncpu,power_w,rack\n50", 1), 1},
		"quotes in the title":    {"Report for \"rack 1\"\n" + strings.ReplaceAll(clean, ",Zürich a", `, "Zürich a" `), 1},
		"other Unicode forms":    {strings.Replace(clean, "Zürich a", "Zu\u0308rich\u00a0a", 1), 0},
	} {
		t.Run(name, func(t *testing.T) {
			read := mustRead(t, c.content)
			var got []string
			for _, name := range []string{"cpu", "power_w", "rack"} {
				column, err := read.Column("field", name)
				if err != nil {
					t.Fatal(err)
				}
				got = append(got, fmt.Sprint(column.Values, column.Categories))
			}
			if want := []string{"[12.5 50 -0.75] []", "[1100.25 NaN 2000] []", "[0 1 0] [Zürich a b]"}; !slices.Equal(got, want) || dropped(read) != c.skipped {
				t.Errorf("got %q and %+v, want %q and %d skipped lines", got, read.Dropped, want, c.skipped)
			}
		})
	}
}

func TestARowOfUnitsIsNoRow(t *testing.T) {
	const rows = "1,10,a\n2,20,b\n3,30,c\n"
	for first, want := range map[string]int{"%,W,\n": 3, "-,W,\n": 3, "NA,NA,a\n": 4, "oops,5,a\n": 4} {
		if read := mustRead(t, "cpu,power,rack\n"+first+rows); read.Rows() != want || dropped(read) != int64(4-want) {
			t.Errorf("after %q: %d rows, and %+v", first, read.Rows(), read.Dropped)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                                   "a.csv: the file is empty",
		"PK\x03\x04rest":                     "export it as CSV",
		"a,b\n":                              "a.csv: no rows below the header",
		"1.5,2.5\n3,4\n":                     "a.csv line 1: the first row holds numbers",
		"a,a\n1,2\n":                         `two columns are called "a"`,
		"a,b\n1,2\n\n3,4,5\n6,7\n":           "a.csv line 4: 3 cells, but the header has 2",
		"a,b,c\n1,\"x\ny\",2\n3,4\n5,6,7\n":  "a.csv line 4: 2 cells",
		"a,b\n1,2\n3,\"4\n5,6\n":             "a.csv line 3: a quote is not closed",
		"a,b\n1,5\" disk\n2,x\n":             "a.csv line 2: a quote stands inside a cell",
		"a;b\n999;5\n1.234;5\n":              `a.csv line 3: the separator in "1.234" may mark thousands or decimals; set data.decimalMark`,
		"a;b\n1,234;5\n":                     `a.csv line 2: the separator in "1,234" may mark thousands or decimals; set data.decimalMark`,
		"a,b\n" + strings.Repeat("x", 2<<20): "longer than 1 MiB",
		strings.Repeat("c,", 5000) + "c\n":   "5001 columns; the limit is 4096",
	} {
		if _, err := table.Read(t.Context(), inputs(content), table.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gave %v, want %q", content, err, want)
		}
	}
}

func TestWhatShowsLateInALongFile(t *testing.T) {
	start := "a;b\n" + strings.Repeat("1;2\n", 100_000)
	if got := mustRead(t, start+"1,5;2\n"+strings.Repeat("1.000;2\n", 100_000)).Columns[0].Values; got[100_000] != 1.5 || got[200_000] != 1000 {
		t.Errorf("after the first decimal comma come %v and %v", got[100_000], got[200_000])
	}
	for rest, want := range map[string]string{
		"1;2;3\n": "a.csv line 100002: 3 cells",
		"1;\"2\n" + strings.Repeat("1;2\n", 5<<20): "a.csv line 100002: a quote is not closed",
	} {
		if _, err := table.Read(t.Context(), inputs(start+rest), table.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	cut := table.Input{Name: "a.csv.gz", Open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))), nil
	}}
	if _, err := table.Read(t.Context(), []table.Input{cut}, table.Options{}); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a file that was cut short gave %v", err)
	}
}

func TestSelectionSaysWhyAColumnIsUnused(t *testing.T) {
	var text strings.Builder
	text.WriteString("n,when,at,hostname,note,fixed,sparse,label,load,skipped,power_w\n")
	for i := range 300 {
		load := strconv.Itoa(i * i % 101)
		if i == 7 {
			load = "oops"
		}
		fmt.Fprintf(&text, "%d,2026-01-01 00:%02d:%02d,%d,h%d,w%d,3,%s,%d,%s,%d,%d\n", i, i/60, i%60, 1_700_000_000_000+i*500, i%2, i%3, []string{"", "1", "2"}[i%3], i%4, load, i%5, i%7)
	}
	read := mustRead(t, text.String())
	target, _ := read.Numbers("spec.target", "power_w")
	selection, err := read.Select(v1alpha1.ColumnSelection{Ignore: []v1alpha1.ColumnName{"Skipped"}}, table.Needs{Roles: map[*table.Column]string{target: "the target"}})
	if err == nil {
		err = read.DropGaps(selection.Features...)
	}
	if err != nil {
		t.Fatal(err)
	}
	want := v1alpha1.TableReport{
		Features: []string{"label", "load"},
		UnusedColumns: []v1alpha1.UnusedColumn{
			{Name: "n", Reason: "row counter"}, {Name: "when", Reason: "time stamp"}, {Name: "at", Reason: "time stamp"}, {Name: "hostname", Reason: "node name"},
			{Name: "note", Reason: `text: a.csv line 2 has "w0"`}, {Name: "fixed", Reason: "constant"}, {Name: "sparse", Reason: "no value in 100 of 300 rows"},
			{Name: "skipped", Reason: "in spec.ignore"}, {Name: "power_w", Reason: "the target"},
		},
		DroppedRows: []v1alpha1.DroppedRows{{Reason: "no value in load", Rows: 1, First: "a.csv line 9"}},
		Warnings: []string{
			`"label" is used as a feature; if it holds known answers, list it in spec.ignore`,
			`1 cells of "load" are not numbers and count as gaps: a.csv line 9 has "oops"`,
		},
	}
	if got := read.Report(selection); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestSpellingsOfADate(t *testing.T) {
	for _, cell := range []string{
		"2026-02-03T14:05:00Z", "2026-02-03 15:05:00+01:00", "2026/02/03 14:05", "03.02.2026 14:05:00", "3.2.2026 14:05", "3 Feb 2026 14:05",
		"03-Feb-2026 14:05:00.000", "Feb 3, 2026 2:05 PM", "February 3, 2026 2:05:00 PM", "Tue, 03 Feb 2026 14:05:00 GMT", "Tue Feb  3 14:05:00 UTC 2026",
	} {
		if moment, ok := table.Time(cell); !ok || moment.Unix() != 1_770_127_500 {
			t.Errorf("%q is %v, %v", cell, moment, ok)
		}
	}
	for _, cell := range []string{"03/02/2026 14:05", "03-02-2026", "Windows Server 2019", "10.0.2026"} {
		if moment, ok := table.Time(cell); ok {
			t.Errorf("%q is taken for %v", cell, moment)
		}
	}
}

func TestAColumnOfTooManyTextsIsNamedAndNotKept(t *testing.T) {
	text := []byte("note,load\n")
	for i := range 70_000 {
		text = fmt.Appendf(text, "n%d,%d\n", i, i*i%101)
	}
	read := mustRead(t, string(text))
	selection, err := read.Select(v1alpha1.ColumnSelection{}, table.Needs{Categories: true})
	if unused := read.Report(selection).UnusedColumns; err != nil || fmt.Sprint(unused) != "[{note more than 65536 distinct texts}]" || read.Columns[0].Categories != nil {
		t.Errorf("got %v, %v", unused, err)
	}
}

// Whatever encoding/csv writes comes back, over several files and blocks.
func TestWrittenTablesComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
			return strconv.FormatFloat(rapid.Float64Range(-1e17, 1e17).Draw(t, "number"), 'f', rapid.IntRange(-1, 9).Draw(t, "digits"), 64)
		}), 1, 20).Draw(t, "numbers")
		texts := rapid.SliceOfN(rapid.StringMatching(`x[a-c ,;"\n]{0,12}y`), 1, 20).Draw(t, "texts")
		var files []string
		var wantNumbers []float64
		var wantTexts []string
		for _, rows := range rapid.SliceOfN(rapid.IntRange(1, 1500), 1, 3).Draw(t, "rows") {
			records := [][]string{{"number", "half", "text"}}
			for i := range rows {
				number, text := numbers[i%len(numbers)], texts[i%len(texts)]
				value, _ := strconv.ParseFloat(number, 64)
				records, wantNumbers, wantTexts = append(records, []string{number, "0.5", text}), append(wantNumbers, value), append(wantTexts, text)
			}
			var file strings.Builder
			_ = csv.NewWriter(&file).WriteAll(records)
			files = append(files, file.String())
		}
		read, err := table.Read(context.Background(), inputs(files...), table.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(read.Columns[0].Values, wantNumbers) {
			t.Fatalf("the numbers differ")
		}
		for row, code := range read.Columns[2].Values {
			if got := read.Columns[2].Categories[int(code)]; got != wantTexts[row] {
				t.Fatalf("row %d has %q, want %q", row, got, wantTexts[row])
			}
		}
	})
}

func TestBlocksOfTimeAreHeldOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count, fraction := rapid.IntRange(2, 3000).Draw(t, "rows"), rapid.Float64Range(0.01, 0.5).Draw(t, "fraction")
		clock, rows := &table.Column{Values: make([]float64, count)}, make([]int, count)
		for i := range rows {
			rows[i], clock.Values[i] = i, float64(-i)
		}
		split := table.SplitByTime(rows, clock, fraction)
		if all := slices.Sorted(slices.Values(slices.Concat(split.Train, split.Test))); !slices.Equal(all, rows) || len(split.Train) == 0 || len(split.Test) == 0 {
			t.Fatalf("not a division in two: %+v", split)
		}
		stretches := 1
		for i := 1; i < len(split.Test); i++ {
			if split.Test[i] != split.Test[i-1]-1 {
				stretches++
			}
		}
		if share := float64(len(split.Test)) / float64(count); stretches > 20 || count >= 400 && math.Abs(share-fraction) > 0.05 {
			t.Fatalf("%.3f of the rows in %d stretches", share, stretches)
		}
	})
}

func TestStreamAnswersEachRowAndKeepsTextText(t *testing.T) {
	var out strings.Builder
	var warnings []string
	stream := table.Stream{
		Inputs: inputs("note,CPU,rack\n=1+1,2,b\n-3.5,oops,new\n", "rack;cpu;note\na;0,5;@x\n"), Keep: []string{"note"},
		Out: &out, Warn: func(message string) { warnings = append(warnings, message) },
	}
	fields := []table.Field{{Name: "cpu"}, {Name: "rack", Type: table.Categorical, Categories: []string{"a", "b"}}}
	err := stream.Map(t.Context(), fields, []string{"seen"}, func(batch table.Batch) (answers [][]string, _ error) {
		for row := range batch[0] {
			answers = append(answers, []string{fmt.Sprint(batch[0][row], batch[1][row])})
		}
		return answers, nil
	})
	if want := "note,seen\n'=1+1,2 1\n-3.5,NaN 2\n'@x,0.5 0\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", &out, err, want)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "a.csv line 3") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestPublicFilesAsFound(t *testing.T) {
	data := os.Getenv("JOULEMAP_DATA")
	if data == "" {
		t.Skip("JOULEMAP_DATA is not set")
	}
	read := func(name string) *table.Table {
		content, err := os.ReadFile(filepath.Join(data, "as-found", name))
		if err != nil {
			t.Fatal(err)
		}
		return mustRead(t, string(content))
	}
	if rows := read("cardio-cr-line-ends.csv").Rows(); rows != 2126 {
		t.Errorf("cardio has %d rows", rows)
	}
	if gpu := read("gpu-tabs-bom-footer.txt"); gpu.Rows() != 399 || dropped(gpu) == 0 {
		t.Errorf("the GPU log has %d rows, and %+v", gpu.Rows(), gpu.Dropped)
	}
	if wine := read("wine-semicolons.csv"); len(wine.Columns) != 12 || slices.ContainsFunc(wine.Columns, func(c *table.Column) bool { return c.Gaps() > 0 || c.Type != table.Numeric }) {
		t.Errorf("wine has the columns %v", table.Fields(wine.Columns))
	}
	if job, err := read("bank-semicolons.csv").Column("field", "job"); err != nil || len(job.Categories) != 12 {
		t.Errorf("the bank's jobs: %v, %v", job, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{clean, "a;b\r\n1,5;\"x\r\ny\"\r\n", "\xff\xfea\x00\n\x001\x00", "t\ta\n2026-01-01 10:00\t5%\nTotal\t5\n"} {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, content string, packed bool) {
		read, err := table.Read(t.Context(), inputs(content), table.Options{Packed: packed})
		if err != nil {
			return
		}
		for _, column := range read.Columns {
			if !packed && (len(column.Values) != read.Rows() || slices.ContainsFunc(column.Values, func(v float64) bool { return math.IsInf(v, 0) })) {
				t.Errorf("%d rows, but %q has %v", read.Rows(), column.Name, column.Values)
			}
		}
		if selection, err := read.Select(v1alpha1.ColumnSelection{}, table.Needs{}); err == nil && packed {
			for row := range read.Drain(selection.Features) {
				read.Position(row)
			}
		}
	})
}
