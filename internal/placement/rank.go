package placement

import (
	"cmp"
	"slices"
	"sort"
)

// MaxRank is the energy-cost of the nodes that add the most watts.
const MaxRank = 5

const (
	// alike is the ratio within which two costs count as equal.
	alike = 1.05
	// A node keeps its rank while a cost this many times higher or lower, at a
	// position this much further along, would still earn it.
	costSlack, positionSlack = 1.03, 0.04
)

// Ranks returns the energy-cost of each node that has a curve, by name. Within
// a power scope, the cheapest nodes get 1 and the dearest [MaxRank]. The rest lie
// between by how many CPUs are clearly cheaper and how many clearly dearer.
//
// The cost is taken from idle, so load never moves a rank. Nor do a slightly
// different curve or a few more nodes: a node near a boundary keeps its [Node.Rank].
func Ranks(nodes []*Node) map[string]int {
	ranks := make(map[string]int, len(nodes))
	for _, group := range byScope(nodes) {
		line := lineUp(group)
		for _, entry := range line {
			lowest := rankAt(line.position(entry.cost/costSlack) - positionSlack)
			highest := rankAt(line.position(entry.cost*costSlack) + positionSlack)
			if ranks[entry.Name] = entry.Rank; entry.Rank < lowest || entry.Rank > highest {
				ranks[entry.Name] = rankAt(line.position(entry.cost))
			}
		}
	}
	return ranks
}

func rankAt(position float64) int {
	return min(max(1+int(position*MaxRank), 1), MaxRank)
}

// lineup is one scope's nodes, cheapest first.
type lineup []standing

type standing struct {
	*Node
	cost float64
	// before is the CPU of the nodes ahead of this one.
	before int64
}

func lineUp(nodes []*Node) lineup {
	line := make(lineup, len(nodes))
	for i, speed := range speeds(nodes) {
		line[i] = standing{Node: nodes[i], cost: nodes[i].cost(DefaultCeiling, speed)}
	}
	slices.SortFunc(line, func(a, b standing) int { return cmp.Compare(a.cost, b.cost) })
	for i := range len(line) - 1 {
		line[i+1].before = line[i].before + line[i].Capacity
	}
	return line
}

// position is 0 where no node is clearly cheaper than cost, and otherwise 1 where none is clearly dearer.
func (l lineup) position(cost float64) float64 {
	total := l[len(l)-1].before + l[len(l)-1].Capacity
	below := func(limit float64) int64 {
		if i := sort.Search(len(l), func(i int) bool { return l[i].cost >= limit }); i < len(l) {
			return l[i].before
		}
		return total
	}
	cheaper, dearer := below(cost/alike), total-below(cost*alike)
	return float64(cheaper) / float64(max(cheaper+dearer, 1))
}
