package dpmmspfa

import (
	"github.com/joulemap/joulemap/ml/internal/lanes"
)

// batch is up to lanes.Width rows of one class.
type batch struct {
	live        int
	x           []lanes.Vec
	inverseNorm lanes.Vec   // 1/|x|, or zero for a zero row
	t           []lanes.Vec // [1; s], and zero in unused lanes
}

func newBatch(size dimensions) batch {
	return batch{x: make([]lanes.Vec, size.features), t: make([]lanes.Vec, 1+size.factors)}
}

// block is the lasting state of a batch of training rows.
type block struct {
	batch
	cluster    [lanes.Width]int
	similarity regressions
}

// queue collects rows that have chosen one cluster, since only those share the
// coefficients of a code's conditional.
type queue struct {
	batch
	from [lanes.Width]*block
	lane [lanes.Width]int
}

func (q *queue) push(b *block, lane int) {
	to := q.live
	copyLane(q.x, to, b.x, lane)
	copyLane(q.t, to, b.t, lane)
	q.inverseNorm[to], q.from[to], q.lane[to] = b.inverseNorm[lane], b, lane
	q.live++
}

func copyLane(dst []lanes.Vec, to int, src []lanes.Vec, from int) {
	dst, _, _ = dst[:len(src)], ones[to], ones[from] // Hoists the bounds checks.
	for i := range src {
		dst[i][to] = src[i][from]
	}
}

// drawShard samples z, r and s for each row of a shard, in that order, and sums
// what the next sweep needs of them. Unless move is set, z and s stay as they are.
func (s *sampler) drawShard(part *shard, w *scratch, move bool) {
	part.sums.reset()
	clear(part.unitCross)
	for _, b := range part.blocks {
		if move {
			s.clusterLogWeights(w.weights, &b.batch, part.class, w)
			lanes.Softmax(w.weights)
			for lane := range b.live {
				b.cluster[lane] = part.rng.category(w.weights, lane)
			}
		}
		for lane, c := range b.cluster[:b.live] {
			if w.queues[c].push(b, lane); w.queues[c].live == lanes.Width {
				s.drawQueue(c, part, w, move)
			}
		}
	}
	for c := range w.queues {
		if w.queues[c].live > 0 {
			s.drawQueue(c, part, w, move)
		}
	}
}

// clusterLogWeights sets dst to log p(z | s, y) up to a constant, with lambda
// integrated out.
func (s *sampler) clusterLogWeights(dst []lanes.Vec, b *batch, of *class, w *scratch) {
	for c := range s.components {
		// The sum is doubled until the last step halves it.
		sum := &dst[c]
		*sum = lanes.Fill(2 * s.terms[c].logScale)
		lanes.Mul(w.outputs, s.components[c].machines, b.t)
		// max(0, zeta) = 1 + max(-y eta't, -1), and y = -1 but for the class's own machine.
		if of.label < s.machines {
			own := w.outputs[of.label : of.label+1]
			lanes.Scale(own, own, &minusOnes)
		}
		lanes.Max(w.outputs, w.outputs, &minusOnes)
		lanes.MulAdd(dst[c:c+1], s.hingeCosts, w.outputs)
		for k := range w.cross { // Row by row, to skip the triangle of zeros.
			lanes.Mul(w.cross[k:k+1], s.components[c].whiten[k*len(b.t):], b.t[:k+2])
		}
		lanes.Eliminate(sum, w.cross, w.cross, &halves)
	}
}

// drawQueue samples r and s for the rows waiting at cluster c.
func (s *sampler) drawQueue(c int, part *shard, w *scratch, move bool) {
	q, penalty := &w.queues[c], s.cfg.MarginPenalty
	live, codes := &q.t[0], q.t[1:]
	clear(live[q.live:])
	lanes.Mul(w.outputs, s.components[c].machines, q.t)
	for l := range w.outputs {
		r, signs := w.outputs[l][:q.live], &part.class.signs[l]
		slacks(r, penalty, signs, 1e-8)
		part.rng.inverseGaussians(r)
		w.hinges.set(l, penalty, signs, r)
	}
	if move {
		s.codeConditional(w.code, &q.batch, c, part.class, w)
		part.rng.noise(codes, q.live)
		w.code.Solve(codes)
		for i, b := range q.from[:q.live] {
			copyLane(b.t[1:], q.lane[i], codes, i)
		}
	}
	lanes.Scale(codes, codes, live)
	part.sums.clusters[c].add(q.t, w.hinges, w)
	lanes.AddDots(part.sums.cross, codes, q.x)
	if s.similarityWeight > 0 {
		lanes.Scale(codes, codes, &q.inverseNorm)
		lanes.AddDots(part.unitCross, codes, q.x)
	}
	q.live = 0
}

// codeConditional sets g to the distribution of s for rows of cluster c, given
// w.hinges.
func (s *sampler) codeConditional(g lanes.Gaussian, b *batch, c int, of *class, w *scratch) {
	lanes.Mul(g.Precision, s.terms[c].precision, w.hinges.weights())
	lanes.Mul(g.Shift, s.terms[c].shift, w.hinges)
	lanes.MulAdd(g.Shift, s.projection, b.x)
	if s.similarityWeight > 0 {
		lanes.Mul(w.cross, of.pull.shift, b.x)
		lanes.Scale(w.cross, w.cross, &b.inverseNorm)
		lanes.AddScaled(g.Shift, s.similarityWeight, w.cross)
	}
}

// clusterTerms are what the rows of one cluster share in a sweep. Apart from the
// terms in x, the conditional of a code is linear in its hinges:
//
//	Q = D'Gamma D + rho Qsp + Lambda + sum_l weight_l w_l w_l'
//	h = Lambda mu - sum_l weight_l b_l w_l + sum_l pull_l w_l
type clusterTerms struct {
	logScale  float64
	precision []float64 // a row for each element of the packed Q
	shift     []float64 // a row for each element of h
}

// prepareTerms derives the projection and each cluster's terms from the parameters.
func (s *sampler) prepareTerms() {
	shared := s.project(s.projection)
	for _, class := range s.classes {
		for i, value := range class.pull.precision {
			shared[i] += s.similarityWeight * value
		}
	}
	for c := range s.components {
		from, to := &s.components[c], &s.terms[c]
		to.logScale = from.logScale(s.factors)
		to.precision, to.shift = to.precision[:0], to.shift[:0]
		width := s.factors + 1
		for i := 1; i <= s.factors; i++ {
			for j := 1; j <= i; j++ {
				to.precision = append(to.precision, shared[lanes.Triangle(i-1)+j-1]+columnDot(from.whiten, width, i, j))
				for eta := from.machines; len(eta) > 0; eta = eta[width:] {
					to.precision = append(to.precision, eta[i]*eta[j])
				}
			}
			to.shift = append(to.shift, -columnDot(from.whiten, width, i, 0))
			for eta := from.machines; len(eta) > 0; eta = eta[width:] {
				to.shift = append(to.shift, -eta[0]*eta[i])
			}
			for eta := from.machines; len(eta) > 0; eta = eta[width:] {
				to.shift = append(to.shift, eta[i])
			}
		}
	}
}

// columnDot returns the inner product of columns i and j of a matrix. Of a whiten
// matrix, those are the elements of Lambda and, against column 0, of -Lambda mu.
func columnDot(matrix []float64, width, i, j int) float64 {
	var sum float64
	for row := 0; row < len(matrix); row += width {
		sum += matrix[row+i] * matrix[row+j]
	}
	return sum
}
