package placement

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// straight returns a node of ten CPUs, each of which adds this many watts.
func straight(name string, wattsPerCPU float64, changes ...func(*Node)) *Node {
	node := &Node{Name: name, Capacity: 10_000, Curve: &Curve{}, Scope: "Wall"}
	for i := range node.Curve {
		node.Curve[i] = 100 + wattsPerCPU*float64(i)
	}
	for _, change := range changes {
		change(node)
	}
	return node
}

func requested(cpus int64) func(*Node) { return func(n *Node) { n.Requested = 1000 * cpus } }
func level(level int) func(*Node)      { return func(n *Node) { n.Level = level } }
func packageScope(n *Node)             { n.Scope = "CPUPackage" }
func unmodelled(n *Node)               { n.Curve = nil }
func does(work float64, benchmark string) func(*Node) {
	return func(n *Node) { n.Work, n.Benchmark = work, benchmark }
}

func TestParseCurve(t *testing.T) {
	curve := ParseCurve("50, 60,70,80,90,100,110,120,130,140,250.5")
	for load, want := range map[float64]float64{-1: 50, 0: 50, 0.25: 75, 1: 250.5, 2: 250.5} {
		if got := curve.Watts(load); got != want {
			t.Errorf("at %v: %v W, want %v", load, got, want)
		}
	}
	for _, text := range []string{"", "1,2,3", "0,0,0,0,0,0,0,0,0,0,0", "1,2,3,4,5,4,7,8,9,10,11", "-1,2,3,4,5,6,7,8,9,10,11", "1,2,3,4,NaN,6,7,8,9,10,11", "1,2,3,4,5,6,7,8,9,10,Inf"} {
		if ParseCurve(text) != nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func marked(curve, performance string) *Node {
	node := &corev1.Node{Status: corev1.NodeStatus{Capacity: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4")}}}
	return NewNode(node, map[string]string{v1alpha1.PowerCurveAnnotation: curve, v1alpha1.PerformanceAnnotation: performance})
}

func TestPerformanceDirection(t *testing.T) {
	for text, want := range map[string]float64{`{"value":4,"better":"Higher"}`: 4, `{"value":4,"better":"Lower"}`: 0.25, `{"value":-4}`: 0, `fast`: 0} {
		if got := marked("", text).Work; got != want {
			t.Errorf("%s: work %v, want %v", text, got, want)
		}
	}
}

func FuzzNewNode(f *testing.F) {
	f.Add("1,2,3,4,5,6,7,8,9,10,11", `{"value":1e-99,"target":"ops","better":"Lower"}`)
	f.Fuzz(func(t *testing.T, curve, performance string) {
		nodes := []*Node{marked(curve, performance), straight("other", 1, does(1, "ops"))}
		if nodes[0].Scope = "Wall"; nodes[0].Curve == nil {
			return
		}
		if cost := nodes[0].cost(DefaultCeiling, speeds(nodes)[0]); cost < 0 || math.IsNaN(cost) || math.IsInf(cost, 0) {
			t.Errorf("cost %v", cost)
		}
	})
}

func TestRanks(t *testing.T) {
	for name, test := range map[string]struct {
		nodes []*Node
		want  map[string]int
	}{
		"two types":    {[]*Node{straight("a", 2), straight("b", 1), straight("c", 1, unmodelled)}, map[string]int{"a": 5, "b": 1}},
		"nearly alike": {[]*Node{straight("a", 1.02), straight("b", 1)}, map[string]int{"a": 1, "b": 1}},
		"an outlier":   {[]*Node{straight("a", 1), straight("b", 2), straight("c", 3), straight("d", 4), straight("e", 900)}, map[string]int{"a": 1, "b": 2, "c": 3, "d": 4, "e": 5}},
		"load":         {[]*Node{straight("a", 1, requested(10)), straight("b", 2)}, map[string]int{"a": 1, "b": 5}},
		"two scopes":   {[]*Node{straight("a", 9), straight("b", 1, packageScope), straight("c", 2, packageScope)}, map[string]int{"a": 1, "b": 1, "c": 5}},
		"performance":  {[]*Node{straight("a", 2, does(400, "ops")), straight("b", 1, does(100, "ops"))}, map[string]int{"a": 1, "b": 5}},
		"a rare benchmark is not compared": {
			[]*Node{straight("a", 1, does(1, "ops")), straight("b", 2, does(1, "ops")), straight("c", 3, does(1e6, "bytes"))}, map[string]int{"a": 1, "b": 3, "c": 5},
		},
	} {
		if got := Ranks(test.nodes); !maps.Equal(got, test.want) {
			t.Errorf("%s: %v, want %v", name, got, test.want)
		}
	}
}

// Curves that move by 1% at each retraining, and a node that comes and goes, relabel almost nothing.
func TestRanksDoNotFlap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	costs := make([]float64, 60)
	for i := range costs {
		costs[i] = 1 + 2*rng.Float64()
	}
	var ranks map[string]int
	changes := 0
	for pass := range 50 {
		var nodes []*Node
		for i, cost := range costs[:len(costs)-pass%2] {
			name := fmt.Sprint(i)
			nodes = append(nodes, straight(name, cost*(0.99+0.02*rng.Float64()), func(n *Node) { n.Rank = ranks[name] }))
		}
		ranks = Ranks(nodes)
		for _, node := range nodes {
			if node.Rank != 0 && node.Rank != ranks[node.Name] {
				changes++
			}
		}
	}
	if changes > 0 {
		t.Errorf("%d labels changed", changes)
	}
	if got := Ranks([]*Node{straight("a", 2, func(n *Node) { n.Rank = 1 }), straight("b", 1, func(n *Node) { n.Rank = 9 })}); got["a"] != 5 || got["b"] != 1 {
		t.Errorf("wrong ranks were kept: %v", got)
	}
}

func TestRules(t *testing.T) {
	// Its first CPU adds 10 W and each further one 0.1 W.
	concave := straight("concave", 0.1, func(n *Node) { n.Curve[0] -= 9.9 })
	// Its first four CPUs add 1 W each, and the others 10 W.
	convex := func(n *Node) { n.Curve = &Curve{100, 101, 102, 103, 104, 114, 124, 134, 144, 154, 164} }
	var many []*Node
	for i := range 20 {
		many = append(many, straight(fmt.Sprint(19-i), float64(20-i)))
	}
	for name, test := range map[string]struct {
		rule  Rule
		nodes []*Node
		want  map[string]int64
	}{
		"no model is neutral":    {Efficient, []*Node{straight("a", 2), straight("b", 1), straight("c", 1, unmodelled), {Name: "new"}}, map[string]int64{"b": 10, "c": 5, "new": 5, "a": 4}},
		"looks past the pod":     {Efficient, []*Node{straight("a", 2), concave}, map[string]int64{"concave": 10, "a": 4}},
		"before a steep end":     {Efficient, []*Node{straight("a", 2), straight("b", 0, convex, requested(3))}, map[string]int64{"b": 10, "a": 8}},
		"not into a steep end":   {Efficient, []*Node{straight("a", 2), straight("b", 0, convex, requested(4))}, map[string]int64{"a": 10, "b": 4}},
		"up to the ceiling":      {Efficient, []*Node{straight("a", 2), straight("b", 1, requested(7))}, map[string]int64{"b": 10, "a": 4}},
		"not over the ceiling":   {Efficient, []*Node{straight("a", 2), straight("b", 1, requested(8)), straight("c", 1, unmodelled, requested(8))}, map[string]int64{"a": 4}},
		"equals fill one by one": {Efficient, []*Node{straight("a", 1.1), straight("b", 1.1, requested(3)), straight("c", 1.1)}, map[string]int64{"b": 10, "a": 8, "c": 7}},
		"two scopes":             {Efficient, []*Node{straight("a", 9), straight("b", 1, packageScope)}, map[string]int64{"a": 10, "b": 10}},
		"performance":            {Efficient, []*Node{straight("a", 2, does(4, "ops")), straight("b", 1, does(1, "ops"))}, map[string]int64{"a": 10, "b": 4}},
		"a shortlist":            {Efficient, many, map[string]int64{"0": 10, "1": 8, "2": 7, "3": 6, "4": 4, "5": 3, "6": 2, "7": 1}},
		"coolest": {
			Coolest, []*Node{straight("a", 1, level(4)), straight("b", 9, level(1), requested(6)), straight("c", 9, level(1)), straight("d", 1), straight("e", 1, level(1), requested(8))},
			map[string]int64{"c": 10, "b": 8, "d": 5, "a": 4},
		},
	} {
		got := map[string]int64{}
		for _, score := range test.rule(test.nodes, 1000, DefaultCeiling) {
			got[score.Node.Name] = score.Points
		}
		if !maps.Equal(got, test.want) {
			t.Errorf("%s: %v, want %v", name, got, test.want)
		}
	}
}
