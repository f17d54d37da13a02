package placement

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// Savings compares the present placement on one power scope's nodes with the
// one that [Efficient] tends to. Pods are taken to use the CPU that they request.
type Savings struct {
	Scope string `json:"scope"`
	Nodes int    `json:"nodes"`
	// Of the Pods, PinnedPods were left where they are, and MovedPods would run elsewhere.
	Pods       int `json:"pods"`
	PinnedPods int `json:"pinnedPods"`
	MovedPods  int `json:"movedPods"`
	// Now and Placed are the nodes' state as it is and as it would be.
	Now    Outcome `json:"now"`
	Placed Outcome `json:"placed"`
	// SavedWatts is negative where the present placement is the better one.
	SavedWatts   float64 `json:"savedWatts"`
	SavedPercent float64 `json:"savedPercent"`
}

// Outcome is the state of a set of nodes under one placement.
type Outcome struct {
	Watts float64 `json:"watts"`
	// FullestPercent is the largest share of any node's CPUs that is requested.
	FullestPercent float64 `json:"fullestPercent"`
}

// Survey gathers a cluster's pods, one at a time, for an estimate.
type Survey struct {
	sites map[string]*site
	// wishes holds each distinct rule on where a pod may run, and wishIDs its index.
	wishes  []wish
	wishIDs map[string]int
	// smallest is the least CPU that a movable pod requests, if any.
	smallest int64
}

// site is a node with a curve, and its pods.
type site struct {
	*Node
	object *corev1.Node
	// memory and slots are what is left for further pods.
	memory, slots int64
	movable       []tenant
	pinned        int
	speed         float64
	// keep is the load that the node is not to give away.
	keep int64
	// used is the CPU in use. It differs from Requested by work that came from faster or slower nodes.
	used float64
}

type tenant struct {
	cpu, memory int64
	wish        int
}

type wish struct {
	affinity    nodeaffinity.RequiredNodeAffinity
	tolerations []corev1.Toleration
}

// NewSurvey starts a survey of those nodes that have a curve.
func NewSurvey(nodes []corev1.Node) *Survey {
	s := &Survey{sites: map[string]*site{}, wishIDs: map[string]int{}, smallest: math.MaxInt64}
	for i := range nodes {
		object := &nodes[i]
		if node := NewNode(object, object.Annotations); node.Curve != nil {
			s.sites[node.Name] = &site{Node: node, object: object, memory: object.Status.Allocatable.Memory().Value(), slots: object.Status.Allocatable.Pods().Value()}
		}
	}
	return s
}

// Nodes returns how many nodes have a curve.
func (s *Survey) Nodes() int { return len(s.sites) }

// Add counts one of the [BoundPods].
func (s *Survey) Add(pod *corev1.Pod) {
	home := s.sites[pod.Spec.NodeName]
	if home == nil {
		return
	}
	requested := requests(pod)
	t := tenant{cpu: requested.Cpu().MilliValue(), memory: requested.Memory().Value()}
	home.take(t, float64(t.cpu))
	if pinned(pod, requested) {
		home.pinned++
		return
	}
	t.wish, s.smallest = s.wishOf(pod), min(s.smallest, max(t.cpu, 1))
	home.movable = append(home.movable, t)
}

func (s *Survey) wishOf(pod *corev1.Pod) int {
	key, _ := json.Marshal(corev1.PodSpec{NodeSelector: pod.Spec.NodeSelector, Affinity: pod.Spec.Affinity, Tolerations: pod.Spec.Tolerations}) // it was just decoded
	id, known := s.wishIDs[string(key)]
	if !known {
		id = len(s.wishes)
		s.wishIDs[string(key)] = id
		s.wishes = append(s.wishes, wish{nodeaffinity.GetRequiredNodeAffinity(pod), pod.Spec.Tolerations})
	}
	return id
}

func (s *site) take(t tenant, used float64) {
	s.Requested, s.memory, s.slots, s.used = s.Requested+t.cpu, s.memory-t.memory, s.slots-1, s.used+used
}

// Estimate ends the survey, and returns the savings of each power scope.
func (s *Survey) Estimate(ceiling float64) []Savings {
	var nodes []*Node
	for _, site := range s.sites {
		nodes = append(nodes, site.Node)
	}
	slices.SortFunc(nodes, func(a, b *Node) int { return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Name, b.Name)) })
	var all []Savings
	for _, group := range byScope(nodes) {
		savings, sites := Savings{Scope: group[0].Scope, Nodes: len(group)}, make([]*site, len(group))
		for i, speed := range speeds(group) {
			site := s.sites[group[i].Name]
			sites[i], site.speed = site, speed
			savings.Pods, savings.PinnedPods = savings.Pods+len(site.movable)+site.pinned, savings.PinnedPods+site.pinned
		}
		savings.Now = outcome(sites)
		savings.MovedPods = s.rearrange(sites, ceiling)
		savings.Placed = outcome(sites)
		savings.SavedWatts = tenths(savings.Now.Watts - savings.Placed.Watts)
		savings.SavedPercent = tenths(100 * savings.SavedWatts / max(savings.Now.Watts, 0.1))
		all = append(all, savings)
	}
	return all
}

// rearrange fills the stretches that the extender would choose, cheapest first,
// with pods from the dearest nodes. It returns how many pods it moved.
func (s *Survey) rearrange(sites []*site, ceiling float64) (moved int) {
	type stretch struct {
		entrant
		site *site
		end  int64
	}
	var stretches []stretch
	for _, site := range sites {
		site.keep = site.Requested
		for _, t := range site.movable {
			site.keep -= t.cpu
		}
		for load := site.keep; load < site.limit(ceiling); {
			slope, end := site.stretch(load, 0, ceiling)
			stretches, load = append(stretches, stretch{entrant{site.Node, slope / site.speed}, site, end}), end
		}
	}
	slices.SortStableFunc(stretches, func(a, b stretch) int { return a.compare(b.entrant) })
	donors := slices.SortedFunc(slices.Values(sites), func(a, b *site) int {
		return entrant{b.Node, b.cost(ceiling, b.speed)}.compare(entrant{a.Node, a.cost(ceiling, a.speed)})
	})
	for _, next := range stretches {
		next.site.keep = max(next.site.keep, next.end)
		moved += s.fill(next.site, donors)
		donors = slices.DeleteFunc(donors, func(donor *site) bool { return len(donor.movable) == 0 })
	}
	return moved
}

// fill moves pods that fit to a node, up to the load that it keeps, and returns how many.
func (s *Survey) fill(to *site, donors []*site) (moved int) {
	// The verdict on each wish: 0 until asked, then 1 or -1.
	verdicts := make([]int8, len(s.wishes))
	welcome := func(id int) bool {
		if verdicts[id] == 0 {
			matches, _ := s.wishes[id].affinity.Match(to.object) // a malformed term matches nothing
			if verdicts[id] = -1; matches && Tolerates(s.wishes[id].tolerations, to.object.Spec.Taints) {
				verdicts[id] = 1
			}
		}
		return verdicts[id] > 0
	}
	for _, from := range donors {
		if to.keep-to.Requested < s.smallest || to.slots <= 0 || to.object.Spec.Unschedulable {
			break
		}
		from.movable = slices.DeleteFunc(from.movable, func(t tenant) bool {
			if t.cpu == 0 || t.cpu > from.Requested-from.keep {
				return true // it stays for good
			}
			if t.cpu > to.keep-to.Requested || t.memory > to.memory || to.slots <= 0 || !welcome(t.wish) {
				return false
			}
			to.take(t, float64(t.cpu)*from.speed/to.speed)
			from.Requested, from.used = from.Requested-t.cpu, from.used-float64(t.cpu)
			from.memory, from.slots = from.memory+t.memory, from.slots+1
			moved++
			return true
		})
	}
	return moved
}

func outcome(sites []*site) Outcome {
	var watts, fullest float64
	for _, site := range sites {
		watts, fullest = watts+site.Watts(int64(site.used)), max(fullest, float64(site.Requested)/float64(site.Capacity))
	}
	return Outcome{Watts: tenths(watts), FullestPercent: tenths(100 * fullest)}
}

func tenths(value float64) float64 { return math.Round(10*value) / 10 }
