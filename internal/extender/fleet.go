package extender

import (
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	extenderv1 "k8s.io/kube-scheduler/extender/v1"

	"github.com/joulemap/joulemap/internal/placement"
)

// promiseLifetime is how long a recommendation counts if its pod is never seen bound.
const promiseLifetime = 30 * time.Second

// fleet is the extender's view of the cluster. All of it is rebuilt on a restart
// but the promises, which matter only until the watch catches up.
type fleet struct {
	mu sync.Mutex
	// hosts has each node that exists, or that a pod still counts against.
	hosts    map[string]*host
	promises map[types.UID]*promise
	// byAge also has promises that are settled, until they would have expired.
	byAge []*promise
}

type host struct {
	placement.Node
	exists bool
	// reluctance is the node's PreferNoSchedule taints.
	reluctance []corev1.Taint
}

// promise counts a pod against the nodes that were recommended for it. In a burst,
// the scheduler asks about dozens of pods before the watch shows the first one bound.
type promise struct {
	uid     types.UID
	nodes   []string
	cpu     int64
	expires time.Time
}

func newFleet() *fleet {
	return &fleet{hosts: map[string]*host{}, promises: map[types.UID]*promise{}}
}

// recommend scores a request's candidates, and counts its pod against the winner.
func (f *fleet) recommend(question request, rule placement.Rule, ceiling float64, now time.Time) extenderv1.HostPriorityList {
	f.mu.Lock()
	defer f.mu.Unlock()
	for len(f.byAge) > 0 && now.After(f.byAge[0].expires) {
		f.settle(f.byAge[0])
		f.byAge = f.byAge[1:]
	}
	f.settle(f.promises[question.uid]) // the scheduler is trying again

	candidates := make([]*placement.Node, 0, len(question.candidates))
	for _, name := range question.candidates {
		// Our points would outweigh a soft taint, such as an autoscaler's on a node that it means to remove.
		if h := f.hosts[name]; h == nil {
			candidates = append(candidates, &placement.Node{Name: name})
		} else if placement.Tolerates(question.tolerations, h.reluctance) {
			candidates = append(candidates, &h.Node)
		}
	}
	scores := rule(candidates, question.cpu, ceiling)

	answer, top := make(extenderv1.HostPriorityList, len(scores)), int64(0)
	for i, score := range scores {
		answer[i], top = extenderv1.HostPriority{Host: score.Node.Name, Score: score.Points}, max(top, score.Points)
	}
	if top == placement.Neutral {
		return answer // the choice is the scheduler's
	}
	p := &promise{uid: question.uid, cpu: question.cpu, expires: now.Add(promiseLifetime)}
	for _, score := range scores {
		if score.Points == top {
			p.nodes = append(p.nodes, score.Node.Name)
			f.charge(score.Node.Name, p.cpu)
		}
	}
	f.promises[p.uid], f.byAge = p, append(f.byAge, p)
	return answer
}

// settle stops counting a promise, which may be nil or settled already.
func (f *fleet) settle(p *promise) {
	if p == nil || f.promises[p.uid] != p {
		return
	}
	delete(f.promises, p.uid)
	for _, node := range p.nodes {
		f.charge(node, -p.cpu)
	}
}

func (f *fleet) charge(node string, cpu int64) {
	f.edit(node, func(h *host) { h.Requested += cpu })
}

func (f *fleet) edit(name string, change func(*host)) {
	h := f.hosts[name]
	if h == nil {
		h = &host{Node: placement.Node{Name: name}}
		f.hosts[name] = h
	}
	if change(h); !h.exists && h.Requested == 0 {
		delete(f.hosts, name)
	}
}

// nodeChanged takes a node before and after. One is nil if it came or went.
func (f *fleet) nodeChanged(before, after *leanNode) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if after == nil {
		after = &leanNode{host: host{Node: placement.Node{Name: before.Name}}}
	}
	f.edit(after.Name, func(h *host) {
		requested := h.Requested
		*h = after.host
		h.Requested = requested
	})
}

// podChanged takes a bound pod before and after. One is nil if it came or went.
func (f *fleet) podChanged(before, after *leanPod) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if before != nil {
		f.charge(before.node, -before.cpu)
	}
	if after != nil {
		f.charge(after.node, after.cpu)
		f.settle(f.promises[after.uid])
	}
}
