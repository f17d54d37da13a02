package sandbox

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	coordinationv1ac "k8s.io/client-go/applyconfigurations/coordination/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/joulemap/joulemap/hack/simhost"
)

const (
	hostStep     = 100 * time.Millisecond
	leaseRenewal = 10 * time.Second
)

// Node is a simulated host and its kubelet.
type Node struct {
	sandbox  *Sandbox
	name, ip string
	// root stands for the host's file system: hostPath volumes resolve under it.
	root string
	load atomic.Pointer[simhost.Load]
}

// AddNode adds an idle node, and returns when pods can be scheduled on it.
func (s *Sandbox) AddNode(ctx context.Context, name string, labels map[string]string) (*Node, error) {
	n := &Node{sandbox: s, name: name, ip: s.addresses.next(), root: filepath.Join(s.Dir, "nodes", name)}
	n.SetLoad(simhost.Load{})
	nodes := s.client.CoreV1().Nodes()
	if _, err := nodes.Create(ctx, n.object(labels), metav1.CreateOptions{}); err != nil {
		return nil, fmt.Errorf("adding node %s: %w", name, err)
	}
	host := simhost.New(filepath.Join(n.root, "proc"), rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())))
	if err := host.Advance(0, simhost.Load{}); err != nil {
		return nil, fmt.Errorf("adding node %s: %w", name, err)
	}
	s.tasks.Go(func() { n.simulate(host) })
	s.tasks.Go(n.holdLease)
	n.watchPods()

	// A new node is tainted until the controller manager has seen it Ready.
	if err := s.await(ctx, "node "+name, func(ctx context.Context) error {
		node, err := nodes.Get(ctx, name, metav1.GetOptions{})
		if err == nil && len(node.Spec.Taints) > 0 {
			return fmt.Errorf("it has the taint %s", node.Spec.Taints[0].Key)
		}
		return err
	}); err != nil {
		return nil, err
	}
	return n, nil
}

// SetLoad sets the load that the node's /proc shows from now on.
func (n *Node) SetLoad(load simhost.Load) {
	n.load.Store(&load)
}

func capacity() corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:              *resource.NewQuantity(simhost.CPUs, resource.DecimalSI),
		corev1.ResourceMemory:           *resource.NewQuantity(simhost.MemoryBytes, resource.BinarySI),
		corev1.ResourceEphemeralStorage: resource.MustParse("100Gi"),
		corev1.ResourcePods:             resource.MustParse("110"),
	}
}

func (n *Node) object(labels map[string]string) *corev1.Node {
	all := map[string]string{corev1.LabelHostname: n.name, corev1.LabelOSStable: runtime.GOOS, corev1.LabelArchStable: runtime.GOARCH}
	maps.Copy(all, labels)
	now := metav1.Now()
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: n.name, Labels: all},
		Status: corev1.NodeStatus{
			Capacity:    capacity(),
			Allocatable: capacity(),
			Addresses:   []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: n.ip}},
			NodeInfo:    corev1.NodeSystemInfo{OperatingSystem: runtime.GOOS, Architecture: runtime.GOARCH, KubeletVersion: "simulated"},
			Conditions: []corev1.NodeCondition{{
				Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", LastHeartbeatTime: now, LastTransitionTime: now,
			}},
		},
	}
}

func (n *Node) simulate(host *simhost.Host) {
	for last := time.Now(); sleep(n.sandbox.lifetime, hostStep); {
		elapsed := time.Since(last)
		last = last.Add(elapsed)
		n.sandbox.report("simulating node "+n.name, host.Advance(elapsed, *n.load.Load()))
	}
}

func (n *Node) holdLease() {
	s := n.sandbox
	for wait := time.Duration(0); sleep(s.lifetime, wait); wait = leaseRenewal {
		lease := coordinationv1ac.Lease(n.name, corev1.NamespaceNodeLease).
			WithSpec(coordinationv1ac.LeaseSpec().WithHolderIdentity(n.name).WithRenewTime(metav1.NowMicro()))
		_, err := s.client.CoordinationV1().Leases(corev1.NamespaceNodeLease).Apply(s.lifetime, lease, metav1.ApplyOptions{FieldManager: "kubelet"})
		s.report("renewing the lease of node "+n.name, err)
	}
}

// watchPods runs each pod that is bound to the node.
func (n *Node) watchPods() {
	pods := map[string]*pod{}
	removed := func(object any) {
		key, _ := cache.DeletionHandlingMetaNamespaceKeyFunc(object) // fails only for what is not an object
		if p := pods[key]; p != nil {
			p.remove()
			delete(pods, key)
		}
	}
	changed := func(object any) {
		latest := object.(*corev1.Pod)
		key := cache.MetaObjectToName(latest).String()
		if p := pods[key]; p == nil || p.UID != latest.UID {
			removed(latest)
			pods[key] = n.startPod(latest)
		}
		if grace := latest.DeletionGracePeriodSeconds; grace != nil {
			pods[key].delete(*grace)
		}
	}
	n.sandbox.watch("pods", &corev1.Pod{}, fields.OneTermEqualSelector("spec.nodeName", n.name), cache.ResourceEventHandlerFuncs{
		AddFunc:    changed,
		UpdateFunc: func(_, object any) { changed(object) },
		DeleteFunc: removed,
	})
}
