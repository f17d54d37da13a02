package kmeans

import (
	"sync/atomic"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
)

// assign gives each row to its nearest centroid and returns how many moved.
func (r *run) assign() (int, error) {
	if r.engine.device != nil {
		return r.assignOnDevice()
	}
	var moved atomic.Int64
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
func (r *run) assignOnDevice() (int, error) {
	var moved atomic.Int64
	err := r.engine.device.Nearest(&r.centroids, func(offset int, labels []int32, gaps []float32) {
		pieces := blocks{rows: len(labels), size: r.pieces.size}
		r.crew.For(pieces.count(), func(member, piece int) {
			m := r.members[member]
			first, end := pieces.span(piece)
			m.batch.SelectAll(offset+first, offset+end)
			moved.Add(int64(r.settle(m, labels[first:end], gaps[first:end])))
		})
	})
	return int(moved.Load()), err
}

// settle applies a kernel's answers to the rows in the member's batch, and returns how many moved.
func (r *run) settle(m *member, labels []int32, gaps []float32) (moved int) {
	rows := m.batch.Rows
	labels, gaps = labels[:len(rows)], gaps[:len(rows)]
	for i := 0; ; i++ {
		if i += r.renew(rows[i:], labels[i:], gaps[i:]); i == len(rows) {
			return moved
		}
		row, label := int(rows[i]), labels[i]
		if gaps[i] <= kernel.Doubt {
			label, r.expiries[row] = r.centroids.Closest(r.table.Row(row)), 0
		}
		if label != r.labels[row] {
			r.move(m, row, label)
			moved++
		}
	}
}

// renew sets expiries up to the first row that may move, and returns its
// position. It is apart from settle because a loop without calls stays in registers.
func (r *run) renew(rows, labels []int32, gaps []float32) int {
	labels, gaps = labels[:len(rows)], gaps[:len(rows)]
	current, expiries, early := r.labels, r.expiries[:len(r.labels)], r.early
	for i, row := range rows {
		label, gap := labels[i], gaps[i]
		expiries[row] = gap + early[label]
		if label != current[row] || gap <= kernel.Doubt {
			return i
		}
	}
	return len(rows)
}

// move relabels a row and records that in the member's tally.
func (r *run) move(m *member, row int, to int32) {
	x, weight := r.table.Row(row), r.weight(row)
	if from := r.labels[row]; from != unassigned {
		r.scales.add(r.entry(m.tally, int(from)), x, weight, -1)
	}
	r.scales.add(r.entry(m.tally, int(to)), x, weight, 1)
	r.labels[row] = to
}
