package placement

import (
	"cmp"
	"slices"
)

// Points on the scale of a scheduler extender.
const (
	// Best goes to one node, or one of each power scope.
	Best = 10
	// Neutral goes to a node with no model.
	Neutral = 5
	// lead is how far the first node stands above the second. The scheduler's own
	// wish to spread then rarely overturns the choice, so the choice can be counted on.
	lead = 2
	// shortlist is how many nodes the scale has room for.
	shortlist = Best - lead
)

// Score is the points that a node gets for a pod.
type Score struct {
	Node   *Node
	Points int64
}

// Rule scores the candidates for a pod that requests this much CPU. Those that it
// leaves out score 0, which includes all that the pod would take over the ceiling.
type Rule func(candidates []*Node, request int64, ceiling float64) []Score

// Efficient is the [Rule] that prefers the fewest watts per unit of work, over
// the cheapest stretch from a node's present load up to the ceiling.
func Efficient(candidates []*Node, request int64, ceiling float64) []Score {
	scores := neutral(candidates, request, ceiling, func(node *Node) bool { return node.Curve == nil })
	for _, group := range byScope(candidates) {
		var cheapest contest
		fromIdle := make([]float64, len(group))
		for i, speed := range speeds(group) {
			node := group[i]
			fromIdle[i] = node.cost(ceiling, speed)
			if request <= node.Room(ceiling) {
				slope, _ := node.stretch(node.Requested, request, ceiling)
				cheapest.enter(node, slope/speed)
			}
		}
		scores = cheapest.award(scores, median(fromIdle))
	}
	return scores
}

// Coolest is the [Rule] that prefers the lowest energy level. A level follows
// new pods only later, so among equals it prefers the least requested node.
func Coolest(candidates []*Node, request int64, ceiling float64) []Score {
	unknown := func(node *Node) bool { return node.Level == 0 || node.Capacity == 0 }
	var coolest contest
	levels := make([]float64, 0, len(candidates))
	for _, node := range candidates {
		if unknown(node) {
			continue
		}
		levels = append(levels, float64(node.Level))
		if request <= node.Room(ceiling) {
			coolest.enter(node, float64(node.Level-1)+float64(node.Requested+1)/float64(node.Capacity+1))
		}
	}
	return coolest.award(neutral(candidates, request, ceiling, unknown), median(levels))
}

func neutral(candidates []*Node, request int64, ceiling float64, unknown func(*Node) bool) (scores []Score) {
	for _, node := range candidates {
		if unknown(node) && (node.Capacity == 0 || request <= node.Room(ceiling)) {
			scores = append(scores, Score{node, Neutral})
		}
	}
	return scores
}

// contest keeps the cheapest nodes that were entered, in order.
type contest []entrant

type entrant struct {
	node *Node
	cost float64
}

// compare puts the cheaper first, and of equals the fuller, so that they fill one by one.
func (e entrant) compare(other entrant) int {
	if order := cmp.Compare(coarse(e.cost), coarse(other.cost)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(other.node.Requested, e.node.Requested), cmp.Compare(e.node.Name, other.node.Name))
}

func (c *contest) enter(node *Node, cost float64) {
	if at, _ := slices.BinarySearchFunc(*c, entrant{node, cost}, entrant.compare); at < shortlist {
		*c = slices.Insert((*c)[:min(len(*c), shortlist-1)], at, entrant{node, cost})
	}
}

// award appends falling points. A node with no model is taken to be typical, so
// only nodes that cost no more than that stand above [Neutral].
func (c contest) award(scores []Score, typical float64) []Score {
	points, step := int64(Best), int64(lead)
	for _, entrant := range c {
		if points == Neutral || coarse(entrant.cost) > coarse(typical) {
			points = min(points, Neutral-1)
		}
		if points <= 0 {
			break
		}
		scores = append(scores, Score{entrant.node, points})
		points, step = points-step, 1
	}
	return scores
}
