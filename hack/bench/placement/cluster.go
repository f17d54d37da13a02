package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/test/harness"
)

type cluster struct{ *harness.Cluster }

// each calls do for 0 to n-1, several at a time.
func each(n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(16)
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

// server is a type of machine.
type server struct {
	threads int64
	curve   placement.Curve
}

// node returns a Node with 4 GiB a thread, and the curve that Joulemap would publish.
func (s server) node(name string) *corev1.Node {
	capacity := corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewQuantity(s.threads, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(s.threads<<32, resource.BinarySI),
		corev1.ResourcePods:   resource.MustParse("110"),
	}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}, Annotations: map[string]string{
			v1alpha1.PowerCurveAnnotation: strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.1f", s.curve), "[]"), " ", ","),
			v1alpha1.PowerScopeAnnotation: string(v1alpha1.ScopeWall),
		}},
		Status: corev1.NodeStatus{Capacity: capacity, Allocatable: capacity},
	}
}

func (c *cluster) addNodes(ctx context.Context, nodes []*corev1.Node) error {
	return each(len(nodes), func(i int) error {
		if err := c.Create(ctx, nodes[i]); err != nil {
			return err
		}
		nodes[i].Spec.Taints = nil // admission marks a new node not ready
		return c.Update(ctx, nodes[i])
	})
}

// newPod returns a pod for the second scheduler, with 2 GiB a CPU.
func newPod(name string, milliCPU int64, wish string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name, Labels: map[string]string{v1alpha1.PlacementLabel: wish}},
		Spec: corev1.PodSpec{
			SchedulerName: harness.SchedulerName, AutomountServiceAccountToken: new(false), TerminationGracePeriodSeconds: new(int64(0)),
			Containers: []corev1.Container{{Name: "work", Image: "pause", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
				corev1.ResourceCPU:    *resource.NewMilliQuantity(milliCPU, resource.DecimalSI),
				corev1.ResourceMemory: *resource.NewQuantity(milliCPU<<31/1000, resource.BinarySI),
			}}}},
		},
	}
}

func (c *cluster) deletePod(ctx context.Context, name string) error {
	return c.Delete(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}}, client.GracePeriodSeconds(0))
}

// binding is a pod's arrival on a node.
type binding struct {
	pod, node string
	seen      time.Time
}

// bindings reports each pod with the placement label as it is bound, until ctx ends.
// Up to most of them wait to be read without delaying the next.
func (c *cluster) bindings(ctx context.Context, most int) (<-chan binding, error) {
	config := rest.CopyConfig(c.Config)
	config.ContentType = runtime.ContentTypeProtobuf
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	bound := make(chan binding, most)
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewFilteredListWatchFromClient(core.RESTClient(), "pods", metav1.NamespaceDefault, func(options *metav1.ListOptions) {
			options.LabelSelector, options.FieldSelector = v1alpha1.PlacementLabel, placement.BoundPods.String()
		}),
		ObjectType: &corev1.Pod{},
		Handler: cache.ResourceEventHandlerFuncs{AddFunc: func(object any) {
			pod := object.(*corev1.Pod)
			bound <- binding{pod.Name, pod.Spec.NodeName, time.Now()}
		}},
	})
	go informer.RunWithContext(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
		return nil, ctx.Err()
	}
	return bound, nil
}

// await returns the next n bindings.
func await(ctx context.Context, bound <-chan binding, n int) ([]binding, error) {
	all := make([]binding, 0, n)
	for len(all) < n {
		select {
		case b := <-bound:
			all = append(all, b)
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(5 * time.Minute):
			return nil, fmt.Errorf("the scheduler stopped at %d of %d pods", len(all), n)
		}
	}
	return all, nil
}
