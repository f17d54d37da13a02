package kernel

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// forEachForm checks a property on every form that this processor can run.
func forEachForm(t *testing.T, property func(*rapid.T, *Form)) {
	t.Helper()
	for _, form := range append(vectorForms(), Portable) {
		t.Run(form.Name, rapid.MakeCheck(func(t *rapid.T) { property(t, form) }))
	}
}

// drawTables returns points and centroids. Whole numbers make ties, and the
// extreme scales make squares overflow and underflow.
func drawTables(t *rapid.T) (points, centroids Table) {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	cols := rapid.IntRange(1, 37).Draw(t, "cols")
	scale := rapid.SampledFrom([]float64{1, 1, 1e12, 1e19, 1e30, 1e-21, 1e-30}).Draw(t, "scale")
	whole := rapid.Bool().Draw(t, "whole")
	fill := func(rows int) Table {
		table := NewTable(rows, cols)
		for i := range table.Values() {
			v := rng.NormFloat64()
			if whole {
				v = math.Round(v)
			}
			table.values[i] = float32(v * scale)
		}
		return table
	}
	return fill(1 + rng.IntN(150)), fill(1 + rng.IntN(40))
}

func searchAll(f *Form, points, centroids *Table) *Batch {
	b := NewBatch(points.Rows, points.Cols)
	b.SelectAll(0, points.Rows)
	f.Nearest(b, points, centroids)
	return b
}

func TestGapIsALowerBound(t *testing.T) {
	forEachForm(t, func(t *rapid.T, f *Form) {
		points, centroids := drawTables(t)
		b := NewBatch(points.Rows, points.Cols)
		b.Rows = append(b.Rows, rapid.SliceOfN(rapid.Int32Range(0, int32(points.Rows-1)), 0, points.Rows).Draw(t, "rows")...)
		f.Nearest(b, &points, &centroids)
		for i, row := range b.Rows {
			x := points.Row(int(row))
			own := math.Sqrt(SquaredDistance(x, centroids.Row(int(b.Labels[i]))))
			if b.Gaps[i] <= Doubt {
				continue
			}
			for c := range centroids.Rows {
				if lead := math.Sqrt(SquaredDistance(x, centroids.Row(c))) - own; c != int(b.Labels[i]) && !(lead >= float64(b.Gaps[i])-Doubt) {
					t.Fatalf("row %d: centroid %d is only %g farther, but the gap is %g", row, c, lead, b.Gaps[i])
				}
			}
			if want := centroids.Closest(x); b.Labels[i] != want {
				t.Fatalf("row %d: label %d, want %d", row, b.Labels[i], want)
			}
		}
	})
}

func TestNearestMatchesPortable(t *testing.T) {
	forEachForm(t, func(t *rapid.T, f *Form) {
		points, centroids := drawTables(t)
		b := searchAll(f, &points, &centroids)
		if err := Verify(&points, &centroids, b.Labels, b.Gaps); err != nil {
			t.Fatal(err)
		}
	})
}

func TestSelectDue(t *testing.T) {
	forEachForm(t, func(t *rapid.T, f *Form) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		clocks, rows := make([]float32, 1+rng.IntN(40)), rng.IntN(200)
		for c := range clocks {
			clocks[c] = float32(rng.IntN(5))
		}
		first, expiries, labels := rng.IntN(rows+1), make([]float32, rows), make([]int32, rows)
		var want []int32
		for i := range rows {
			expiries[i], labels[i] = float32(rng.IntN(5)), rng.Int32N(int32(len(clocks)))
			if i >= first && expiries[i] <= clocks[labels[i]] {
				want = append(want, int32(i))
			}
		}
		b := NewBatch(rows, 1)
		if f.SelectDue(b, first, rows, expiries, clocks, labels); !slices.Equal(b.Rows, want) {
			t.Fatalf("rows %v, want %v", b.Rows, want)
		}
	})
}

func TestRowwiseBitsMatchPortable(t *testing.T) {
	forEachForm(t, func(t *rapid.T, f *Form) {
		points, centroids := drawTables(t)
		labels := searchAll(Portable, &points, &centroids).Labels
		got, want := f.tryRowwise(&points, labels, centroids.Rows), Portable.tryRowwise(&points, labels, centroids.Rows)
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestAccumulateRoundsToEvenOverTheWholeRange(t *testing.T) {
	values := []float32{0.5, 1.5, -2.5, -0.75, 0x1p31 + 0x1p8, -0x1p31, 0x1.fffffep61, -0x1.fffffep61, 3.5}
	want := []int64{0, 2, -2, -1, 1<<31 + 1<<8, -1 << 31, 1<<62 - 1<<38, 1<<38 - 1<<62, 4}
	points := NewTable(1, len(values))
	copy(points.Row(0), values)
	for _, form := range append(vectorForms(), Portable) {
		sums, terms := make([]int64, len(values)), NewTerms(1)
		terms.Add(0, 0, 0.25)
		if form.Accumulate(sums, &points, slices.Repeat([]float64{4}, len(values)), &terms); !slices.Equal(sums, want) {
			t.Errorf("%s: %v, want %v", form.Name, sums, want)
		}
	}
}

func TestBestIsTheWidestForm(t *testing.T) {
	want := append(vectorForms(), Portable)[0].Name
	if got, err := Best(); err != nil || got.Name != want {
		t.Errorf("got %s and %v, want %s", got.Name, err, want)
	}
}

func TestABrokenFormIsPassedOver(t *testing.T) {
	for name, damage := range map[string]func(*Form){
		"labels": func(f *Form) {
			f.nearest = func(points, centroids, tile []float32, rows, labels []int32, gaps []float32, cols, k int, shrink float32) {
				nearestPortable(points, centroids, tile, rows, labels, gaps, cols, k, shrink)
				labels[len(labels)-1]++
			}
		},
		"gaps": func(f *Form) {
			f.nearest = func(points, centroids, tile []float32, rows, labels []int32, gaps []float32, cols, k int, _ float32) {
				nearestPortable(points, centroids, tile, rows, labels, gaps, cols, k, 1.001)
			}
		},
		"due":        func(f *Form) { f.due = func(_, _ []float32, _, _ []int32, _ int32) int { return 0 } },
		"accumulate": func(f *Form) { f.accumulate = func([]int64, []float32, []float64, []int, []int, []float64) {} },
	} {
		t.Run(name, func(t *testing.T) {
			broken := *Portable
			broken.Name = "broken"
			damage(&broken)
			got, err := choose([]*Form{&broken})
			if got != Portable || err == nil || !strings.Contains(err.Error(), "broken failed its self-check") {
				t.Errorf("got %s and %v", got.Name, err)
			}
		})
	}
}

func BenchmarkNearest(b *testing.B) {
	points, centroids := waves(2048, 16, 1), waves(26, 16, 2)
	for _, form := range append(vectorForms(), Portable) {
		b.Run(form.Name, func(b *testing.B) {
			batch := searchAll(form, &points, &centroids)
			for b.Loop() {
				form.Nearest(batch, &points, &centroids)
			}
		})
	}
}
