package harness

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/store"
)

// Flight is one resource of each kind, all of one name. They read from a server that
// can hold its replies, which keeps their workers running while faults are injected.
type Flight struct {
	Energy, Workload, Performance, Edge *Member

	cluster *Cluster
	// volume is the folder of the claim that holds Workload's models.
	volume string
	held   atomic.Bool
	seed   int
	// deleted are the resources whose children must all be gone.
	deleted []v1alpha1.Object
}

// Member is a resource of a Flight.
type Member struct {
	v1alpha1.Object
	// Fits counts the workers that have asked for data since the last Launch.
	Fits atomic.Int32
	// Endless has the server send the rows over and over.
	Endless atomic.Bool

	manifest string
}

// Members returns all four.
func (f *Flight) Members() []*Member { return []*Member{f.Energy, f.Workload, f.Performance, f.Edge} }

// NewFlight trains the resources once. Energy marks the nodes that have the label
// flight=name. Workload stores its models on the claim of that name, seen at volume.
func (c *Cluster) NewFlight(t testing.TB, name, volume string) *Flight {
	t.Helper()
	f := &Flight{cluster: c, volume: volume, seed: 1}
	// The API server's address is one of this machine's that pods can reach.
	api, err := url.Parse(c.Config.Host)
	Must(t, err)
	listener, err := net.Listen("tcp", net.JoinHostPort(api.Hostname(), "0"))
	Must(t, err)
	files := http.NewServeMux()
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: files, ReadHeaderTimeout: patience}}
	server.Start()
	t.Cleanup(func() { f.Release(); server.CloseClientConnections(); server.Close() })

	add := func(kind, file, spec string) *Member {
		m := &Member{manifest: fmt.Sprintf("apiVersion: joulemap.dev/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {data: {http: {url: %q}}, %s}\n",
			kind, name, server.URL+"/"+file, spec)}
		files.Handle("/"+file, f.serve(m, Sample(t, "data/"+file)))
		m.Object = Add[v1alpha1.Object](t, c, m.manifest)
		return m
	}
	f.Energy = add("EnergyModel", "energy.csv", "algorithm: Forest, publish: {selector: {matchLabels: {flight: "+name+"}}, interval: 1s}")
	f.Workload = add("WorkloadTrace", "workload.csv", "storage: {pvc: {claimName: "+name+"}}")
	f.Performance = add("VMPerformanceModel", "machines.csv", "target: ops_s, forest: {trees: 10}")
	f.Edge = add("EdgeClusterJob", "pumps.csv", "accelerator: CPU")
	f.Land(t)
	return f
}

func (f *Flight) serve(m *Member, content string) http.HandlerFunc {
	_, rows, _ := strings.Cut(content, "\n")
	return func(w http.ResponseWriter, r *http.Request) {
		m.Fits.Add(1)
		for f.held.Load() && r.Context().Err() == nil {
			time.Sleep(20 * time.Millisecond)
		}
		_, err := io.WriteString(w, content)
		for err == nil && m.Endless.Load() {
			_, err = io.WriteString(w, rows)
		}
	}
}

// Launch gives each resource a new seed, and returns when all four workers wait for their data.
func (f *Flight) Launch(t testing.TB) {
	t.Helper()
	f.held.Store(true)
	f.seed++
	for _, m := range f.Members() {
		m.Fits.Store(0)
		f.cluster.Edit(t, m.Object, fmt.Sprintf("spec: {training: {seed: %d}}", f.seed))
	}
	for _, m := range f.Members() {
		m.AwaitFits(t, 1)
	}
}

// AwaitFits waits until at least this many workers have asked for data.
func (m *Member) AwaitFits(t testing.TB, count int32) {
	t.Helper()
	Eventually(t, func() error {
		if fits := m.Fits.Load(); fits < count {
			return fmt.Errorf("%d workers of the %T have asked for data, want %d", fits, m.Object, count)
		}
		return nil
	})
}

// Release lets the workers have their data.
func (f *Flight) Release() { f.held.Store(false) }

// Whole returns an error unless a resource serves a model whose bytes have its digest.
func (f *Flight) Whole(t testing.TB, m *Member) error {
	if err := f.cluster.Get(t.Context(), client.ObjectKeyFromObject(m), m.Object); err != nil {
		return err
	}
	var err error
	switch served := m.State().Model; {
	case served == nil:
		err = errors.New("no model is served")
	case store.Claim(served) != "":
		_, err = store.ReadMounted(filepath.Join(f.volume, store.Path(m.Object, served.Digest, store.ModelSuffix)), served.Digest)
	default:
		_, err = store.ConfigMaps{Reader: f.cluster, Owner: m.Object}.Load(t.Context(), served)
	}
	if err != nil {
		return fmt.Errorf("%T: %w: %+v", m.Object, err, m.State().Conditions)
	}
	return nil
}

// Land releases the workers, and waits until each resource is Ready with a whole model and nothing is left over.
func (f *Flight) Land(t testing.TB) {
	t.Helper()
	f.Release()
	for _, m := range f.Members() {
		Eventually(t, func() error {
			f.cluster.AwaitReady(t, m.Object)
			return errors.Join(f.Whole(t, m), f.leftOver(t, m))
		})
	}
	var nodes corev1.NodeList
	Must(t, f.cluster.List(t.Context(), &nodes, client.MatchingLabels{"flight": f.Energy.GetName()}))
	for _, node := range nodes.Items {
		f.cluster.AwaitNode(t, node.Name, func(node *corev1.Node) bool {
			return strings.HasSuffix(node.Annotations[v1alpha1.ModelAnnotation], f.Energy.State().Model.Digest)
		})
	}
}

// leftOver names the children that a resource at rest has no use for.
func (f *Flight) leftOver(t testing.TB, m *Member) error {
	var errs []error
	var wanted []string
	for _, stored := range m.State().History {
		wanted = append(append(wanted, store.ChunkNames(m.Object, &stored)...), store.ResultName(m.Object, stored.Run))
	}
	extra := slices.DeleteFunc(f.cluster.ConfigMaps(t, m), func(configMap corev1.ConfigMap) bool { return slices.Contains(wanted, configMap.Name) })
	// The served model is described again if the result of its fit is lost.
	if len(extra) > 1 || len(extra) == 1 && !strings.Contains(extra[0].Name, "-result-") {
		errs = append(errs, fmt.Errorf("%d ConfigMaps are left, such as %s", len(extra), extra[0].Name))
	}
	jobs := f.cluster.Jobs(t, m.Object)
	if len(jobs) > 1 || slices.ContainsFunc(jobs, func(job batchv1.Job) bool { return job.Labels[v1alpha1.RunLabel] != m.State().Model.Run }) {
		errs = append(errs, fmt.Errorf("%d Jobs are left, such as %s", len(jobs), jobs[0].Name))
	}
	if unfinished, _ := filepath.Glob(filepath.Join(f.volume, "*", "*", "*", ".*")); len(unfinished) > 0 {
		errs = append(errs, fmt.Errorf("the volume holds %s", unfinished))
	}
	return errors.Join(errs...)
}

// Recreate deletes a resource and at once applies it again.
func (f *Flight) Recreate(t testing.TB, m *Member) {
	t.Helper()
	f.deleted = append(f.deleted, m.DeepCopyObject().(v1alpha1.Object))
	Must(t, f.cluster.Delete(t.Context(), m.Object))
	f.cluster.Apply(t, m.manifest)
	Must(t, f.cluster.Get(t.Context(), client.ObjectKeyFromObject(m), m.Object))
}

// Close deletes the resources, and waits until nothing of theirs is left in the namespace or on a Node.
func (f *Flight) Close(t testing.TB) {
	t.Helper()
	for _, m := range f.Members() {
		Must(t, f.cluster.Delete(t.Context(), m.Object))
		f.deleted = append(f.deleted, m.Object)
	}
	for _, gone := range f.deleted {
		f.cluster.AwaitNoChildren(t, gone)
	}
	Eventually(t, func() error {
		marks := f.cluster.Kubectl(t, "get", "nodes", "-l", "flight="+f.Energy.GetName(), "-o", "jsonpath={..labels} {..annotations}")
		if strings.Contains(marks, v1alpha1.EnergyLevelKey) || strings.Contains(marks, v1alpha1.ModelAnnotation) {
			return fmt.Errorf("the nodes still have %s", marks)
		}
		return nil
	})
}

func ownedBy(owner metav1.Object) client.MatchingLabels {
	return client.MatchingLabels{v1alpha1.OwnerLabel: string(owner.GetUID())}
}

// AwaitNoChildren waits until all that a deleted resource made is gone.
func (c *Cluster) AwaitNoChildren(t testing.TB, owner metav1.Object) {
	t.Helper()
	Eventually(t, func() error {
		if left := c.Kubectl(t, "get", "jobs,pods,configmaps,serviceaccounts,rolebindings", "-o", "name", "-l", v1alpha1.OwnerLabel+"="+string(owner.GetUID())); left != "" {
			return fmt.Errorf("left behind: %s", left)
		}
		return nil
	})
}

// ConfigMaps returns those that a resource has now.
func (c *Cluster) ConfigMaps(t testing.TB, owner metav1.Object) []corev1.ConfigMap {
	t.Helper()
	var list corev1.ConfigMapList
	Must(t, c.List(t.Context(), &list, ownedBy(owner)))
	return list.Items
}

// Workers returns a resource's pods that are running and not being deleted.
func (c *Cluster) Workers(t testing.TB, owner metav1.Object) []corev1.Pod {
	t.Helper()
	var list corev1.PodList
	Must(t, c.List(t.Context(), &list, ownedBy(owner), client.MatchingFields{"status.phase": string(corev1.PodRunning)}))
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// AwaitWorker returns the one running pod of a resource.
func (c *Cluster) AwaitWorker(t testing.TB, owner metav1.Object) *corev1.Pod {
	t.Helper()
	var pods []corev1.Pod
	Eventually(t, func() error {
		if pods = c.Workers(t, owner); len(pods) != 1 {
			return fmt.Errorf("%s has %d workers", owner.GetName(), len(pods))
		}
		return nil
	})
	return &pods[0]
}
