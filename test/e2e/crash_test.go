//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/store"
	"github.com/joulemap/joulemap/test/harness"
)

// needOwnCluster keeps a test that does harm away from a cluster that someone else runs.
func needOwnCluster(t *testing.T) {
	t.Helper()
	if os.Getenv("CLUSTER") == "" {
		t.Skip("this is only for the cluster of hack/cluster.sh")
	}
}

// machine runs hack/cluster.sh, for the faults that no API injects.
func machine(t *testing.T, args ...string) string {
	t.Helper()
	printed, err := exec.CommandContext(t.Context(), filepath.Join(harness.Root, "hack", "cluster.sh"), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("cluster.sh %s: %v: %s", args, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

func crash(t *testing.T, pod *corev1.Pod) {
	t.Helper()
	machine(t, "crash", pod.Spec.NodeName, strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://"))
}

// holdResult has the API server hang on a resource's next results, which a
// worker writes after its model. writing is set at the first.
func holdResult(t *testing.T, owner metav1.Object) (writing *atomic.Bool, stop func()) {
	t.Helper()
	writing = &atomic.Bool{}
	config, server := serveWebhook(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // until then, the server does not notice a hang-up
		writing.Store(true)
		<-r.Context().Done()
	})
	webhook := &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "hold"}, Webhooks: []admissionv1.ValidatingWebhook{{
		Name: "hold.example.org", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
		ClientConfig:    config,
		ObjectSelector:  &metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.OwnerLabel: string(owner.GetUID())}},
		MatchConditions: []admissionv1.MatchCondition{{Name: "result", Expression: "object.metadata.name.contains('-result-')"}},
		Rules:           onCreate("configmaps"),
	}}}
	harness.Must(t, cluster.Create(t.Context(), webhook))
	return writing, func() {
		harness.Must(t, cluster.Delete(t.Context(), webhook))
		server.CloseClientConnections()
	}
}

// crashes injects faults into a flight. Each of its methods is one round.
type crashes struct {
	*harness.Flight
	volume string
}

// refits are the fits that the faults of a round call for, beyond the one of each resource.
type refits map[*harness.Member]int32

// Not parallel: it takes away the manager, the API server and a node.
func TestCrashes(t *testing.T) {
	needOwnCluster(t)
	volume := machine(t, "disk", cluster.Claim(t, "crashes", cpuNode), "4m")
	cluster.Kubectl(t, "label", "node", edgeNode, "flight=crashes")
	c := crashes{cluster.NewFlight(t, "crashes", volume), volume}
	for _, round := range []struct {
		name   string
		inject func(*testing.T) refits
	}{
		{"the manager", c.manager},
		{"the leader of two", c.leader},
		{"a write, an eviction, a volume, a chunk and a node", c.workers},
		{"memory, a chunk and a name", c.resources},
		{"the API server", c.apiServer},
	} {
		if !t.Run(round.name, func(t *testing.T) {
			c.Launch(t)
			again := round.inject(t)
			c.Land(t)
			for _, m := range c.Members() {
				if fits := m.Fits.Load(); fits != again[m]+1 {
					t.Errorf("the %T was fitted %d times, want %d", m.Object, fits, again[m]+1)
				}
			}
		}) {
			return
		}
	}
	c.Close(t)
}

// serving checks that each of these resources has a whole model.
func (c crashes) serving(t *testing.T, members ...*harness.Member) {
	t.Helper()
	for _, m := range members {
		harness.Must(t, c.Whole(t, m))
	}
}

// named waits until a resource says why its run failed, and checks that the last model serves on.
func (c crashes) named(t *testing.T, m *harness.Member, reason, cause string) {
	t.Helper()
	if message := cluster.AwaitCondition(t, m.Object, v1alpha1.ConditionReady, reason); !strings.Contains(message, cause) {
		t.Errorf("%q does not mention %q", message, cause)
	}
	c.serving(t, m)
}

func (c crashes) manager(t *testing.T) refits {
	crash(t, cluster.Leader(t))
	c.Release()
	c.serving(t, c.Members()...)
	cluster.EndLease(t)
	cluster.Kubectl(t, "-n", harness.System, "scale", "deployment/joulemap-manager", "--replicas=2") // for the next round
	return nil
}

func (c crashes) leader(t *testing.T) refits {
	cluster.ScaleManager(t, 2)
	leader := cluster.Leader(t)
	crash(t, leader)
	harness.Must(t, cluster.Delete(t.Context(), leader)) // or its own restart might win the lease
	cluster.Kubectl(t, "-n", harness.System, "scale", "deployment/joulemap-manager", "--replicas=1")
	c.Release()
	c.serving(t, c.Members()...)
	return nil
}

func (c crashes) workers(t *testing.T) refits {
	writing, stop := holdResult(t, c.Performance)
	filler := filepath.Join(c.volume, "filler")
	if err := os.WriteFile(filler, make([]byte, 8<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the volume: %v", err)
	}
	cluster.Spoil(t, store.ChunkNames(c.Energy.Object, c.Energy.State().Model)[0], true)
	evicted := cluster.AwaitWorker(t, c.Edge)
	cluster.Evict(t, evicted)
	c.named(t, c.Edge, v1alpha1.ReasonRunFailed, "evicted")
	cluster.Kubectl(t, "wait", "--for=delete", "--timeout=2m", "pod/"+evicted.Name) // or it might yet finish
	worker := cluster.AwaitWorker(t, c.Performance)
	c.Release()

	harness.Eventually(t, func() error {
		if !writing.Load() {
			return errors.New("the worker has not come to its result")
		}
		return nil
	})
	crash(t, worker)
	c.named(t, c.Performance, v1alpha1.ReasonRunFailed, "killed")
	stop()
	c.named(t, c.Workload, v1alpha1.ReasonRunFailed, "no space left on device; make room")
	harness.Must(t, os.Remove(filler))

	restore := cluster.DeleteNode(t, edgeNode)
	cluster.AwaitCondition(t, c.Energy.Object, v1alpha1.ConditionPublished, v1alpha1.ReasonNoNodes)
	restore()
	return refits{c.Edge: 1, c.Performance: 1, c.Workload: 1}
}

func (c crashes) resources(t *testing.T) refits {
	cluster.Spoil(t, store.ChunkNames(c.Edge.Object, c.Edge.State().Model)[0], false)
	c.Recreate(t, c.Workload)
	const limit = "spec: {training: {resources: {limits: {memory: %s}}}}"
	cluster.Edit(t, c.Performance.Object, fmt.Sprintf(limit, "64Mi"))
	c.Performance.AwaitFits(t, 2)
	c.Performance.Endless.Store(true)
	c.Release()
	c.named(t, c.Performance, v1alpha1.ReasonOutOfMemory, "64Mi: raise spec.training.resources.limits.memory")
	c.Performance.Endless.Store(false)
	cluster.Edit(t, c.Performance.Object, fmt.Sprintf(limit, "1Gi"))
	return refits{c.Workload: 1, c.Performance: 2}
}

// The workers finish while it is away.
func (c crashes) apiServer(t *testing.T) refits {
	machine(t, "stop-api")
	c.Release()
	machine(t, "start-api")
	c.serving(t, c.Members()...)
	return nil
}
