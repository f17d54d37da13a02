package kmeans

import (
	"sync/atomic"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
)

// assign gives each row to its nearest centroid and returns how many moved.
func (r *run) assign() (int, error) {
	var moved atomic.Int64
	if r.engine.device != nil {
		err := r.assignOnDevice(&moved)
		if err == nil || r.options.Accelerator != Auto {
			return int(moved.Load()), err
		}
		r.engine.abandonGPU(err)
		r.boundless = true
	}
	r.crew.For(r.pieces.count(), func(member, piece int) {
		m := r.members[member]
		if first, end := r.pieces.span(piece); r.boundless {
			m.batch.SelectAll(first, end)
		} else {
			r.engine.form.SelectDue(m.batch, first, end, r.expiries, r.late, r.labels)
		}
		r.engine.form.Nearest(m.batch, &r.table, &r.centroids)
		if n := r.settle(m, m.batch.Labels, m.batch.Gaps); n > 0 {
			moved.Add(int64(n))
		}
	})
	r.boundless = false
	return int(moved.Load()), nil
}

// assignOnDevice has the GPU measure every row, and the threads apply its answers.
func (r *run) assignOnDevice(moved *atomic.Int64) error {
	return r.engine.device.Nearest(&r.centroids, func(offset int, labels []int32, gaps []float32) {
		pieces := blocks{rows: len(labels), size: r.pieces.size}
		r.crew.For(pieces.count(), func(member, piece int) {
			m := r.members[member]
			first, end := pieces.span(piece)
			m.batch.SelectAll(offset+first, offset+end)
			moved.Add(int64(r.settle(m, labels[first:end], gaps[first:end])))
		})
	})
}

// settle applies a kernel's answers to the rows in the member's batch, and returns how many moved.
func (r *run) settle(m *member, labels []int32, gaps []float32) (moved int) {
	for _, i := range r.renew(m.picks, m.batch.Rows, labels, gaps) {
		row, label := int(m.batch.Rows[i]), labels[i]
		if gaps[i] <= kernel.Doubt {
			label, r.expiries[row] = r.centroids.Closest(r.table.Row(row)), 0
		}
		if label != r.labels[row] {
			r.move(m, row, label)
			moved++
		}
	}
	r.flush(m)
	return moved
}

// renew sets the expiries of rows, and returns the positions of those that may
// move. It is the hottest loop outside the kernel, so it has no branch to mispredict.
//
//go:noinline
func (r *run) renew(suspects, rows, labels []int32, gaps []float32) []int32 {
	labels, gaps = labels[:len(rows)], gaps[:len(rows)]
	current, expiries, early := r.labels, r.expiries[:len(r.labels)], r.early
	n := 0
	for i, row := range rows {
		label, gap := labels[i], gaps[i]
		expiries[row] = gap + early[label]
		suspects[n] = int32(i)
		n += count(label != current[row]) | count(gap <= kernel.Doubt)
	}
	return suspects[:n]
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// move relabels a row. The member's tally is up to date only after flush.
func (r *run) move(m *member, row int, to int32) {
	weight := r.weight(row)
	if from := r.labels[row]; from != unassigned {
		r.book(m, row, int(from), -1, -weight)
	}
	r.book(m, row, int(to), 1, weight)
	r.labels[row] = to
}

// book counts a row into cluster c, or out of it when size and weight are negative.
func (r *run) book(m *member, row, c int, size int64, weight float64) {
	at := c * (tallySums + r.table.Cols)
	entry := m.tally[at : at+tallySums]
	entry[tallySize] += size
	entry[tallyWeight] += int64(weight * r.scales.weight)
	entry[tallyVersion]++
	m.terms.Add(row, at+tallySums, weight)
}

func (r *run) flush(m *member) {
	r.engine.form.Accumulate(m.tally, &r.table, r.scales.columns, &m.terms)
}
