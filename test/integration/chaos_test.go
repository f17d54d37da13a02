package integration

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/store"
	"github.com/joulemap/joulemap/test/harness"
)

var (
	faultCount = flag.Int("faults", faultsPerRound, "how many faults TestRandomFaults injects")
	faultSeed  = flag.Uint64("seed", 1, "chooses those faults and the pauses between them")
)

const (
	faultsPerRound = 10
	chaosNode      = "chaos-1"
)

// harm is what a fault may cost the resource that it hits.
type harm int

const (
	nothing harm = iota
	aFit
	theModel
)

type fault struct {
	name   string
	harm   harm
	inject func(t *testing.T, m *harness.Member)
}

func randomFaults(flight *harness.Flight, rng *rand.Rand) []fault {
	deleteManager := func(t *testing.T, how string) {
		cluster.Kubectl(t, "-n", harness.System, "delete", "pods", how, "--ignore-not-found", "-l", v1alpha1.ComponentLabel+"=manager")
	}
	onWorkers := func(do func(*testing.T, *corev1.Pod)) func(*testing.T, *harness.Member) {
		return func(t *testing.T, m *harness.Member) {
			for _, pod := range cluster.Workers(t, m) {
				do(t, &pod)
			}
		}
	}
	deleteChildren := func(resources string) func(*testing.T, *harness.Member) {
		return func(t *testing.T, m *harness.Member) {
			cluster.Kubectl(t, "delete", resources, "--wait=false", "--ignore-not-found", "-l", v1alpha1.OwnerLabel+"="+string(m.GetUID()))
		}
	}
	spoil := func(alter bool, name func(v1alpha1.Object, *v1alpha1.StoredModel) string) func(*testing.T, *harness.Member) {
		return func(t *testing.T, m *harness.Member) {
			if served := m.State().Model; served != nil {
				cluster.Spoil(t, name(m.Object, served), alter)
			}
		}
	}
	chunk := func(owner v1alpha1.Object, served *v1alpha1.StoredModel) string {
		return store.ChunkNames(owner, served)[0]
	}
	result := func(owner v1alpha1.Object, served *v1alpha1.StoredModel) string {
		return store.ResultName(owner, served.Run)
	}
	return []fault{
		{"kill the manager", nothing, func(t *testing.T, _ *harness.Member) {
			deleteManager(t, "--force")
			cluster.EndLease(t)
		}},
		{"stop the manager", nothing, func(t *testing.T, _ *harness.Member) { deleteManager(t, "--wait=false") }},
		{"replace a node", nothing, func(t *testing.T, _ *harness.Member) { cluster.DeleteNode(t, chaosNode)() }},
		{"change a node's mark", nothing, func(t *testing.T, _ *harness.Member) {
			cluster.Kubectl(t, "annotate", "--overwrite", "node", chaosNode, v1alpha1.ModelAnnotation+"=other")
		}},
		{"kill a worker", aFit, onWorkers(func(t *testing.T, pod *corev1.Pod) {
			harness.Must(t, client.IgnoreNotFound(cluster.Delete(t.Context(), pod, client.GracePeriodSeconds(0))))
		})},
		{"evict a worker", aFit, onWorkers(func(t *testing.T, pod *corev1.Pod) { cluster.Evict(t, pod) })},
		{"delete the Jobs", aFit, deleteChildren("jobs")},
		{"delete the workers' account", aFit, deleteChildren("serviceaccounts,rolebindings")},
		{"ask for a new run", aFit, func(t *testing.T, m *harness.Member) {
			cluster.Edit(t, m.Object, "spec: {training: {seed: "+strconv.Itoa(1000+rng.IntN(1<<20))+"}}")
		}},
		{"delete a result", aFit, spoil(false, result)},
		{"alter a result", aFit, spoil(true, result)},
		{"delete a chunk", theModel, spoil(false, chunk)},
		{"alter a chunk", theModel, spoil(true, chunk)},
		{"delete and apply again", theModel, func(t *testing.T, m *harness.Member) { flight.Recreate(t, m) }},
	}
}

// Not parallel while it kills the manager. The seed fixes the faults, but not how they interleave with the cluster's work.
func TestRandomFaults(t *testing.T) {
	addPoolNode(t, chaosNode, "chaos", lightLoad)
	cluster.Kubectl(t, "label", "node", chaosNode, "flight=chaos")
	flight, rng := cluster.NewFlight(t, "chaos", cluster.Claim(t, "chaos", "")), rand.New(rand.NewPCG(*faultSeed, 0))
	faults, members := randomFaults(flight, rng), flight.Members()
	for done := 0; done < *faultCount && !t.Failed(); done += faultsPerRound {
		flight.Launch(t)
		excused, damaged, releaseAt := map[*harness.Member]int32{}, map[*harness.Member]bool{}, rng.IntN(faultsPerRound)
		for i := range faultsPerRound {
			if i == releaseAt {
				flight.Release()
			}
			time.Sleep(time.Duration(rng.IntN(200)) * time.Millisecond)
			f, m := faults[rng.IntN(len(faults))], members[rng.IntN(len(members))]
			t.Logf("fault %d, %T: %s", done+i+1, m.Object, f.name)
			f.inject(t, m)
			if f.harm > nothing {
				excused[m]++
			}
			damaged[m] = damaged[m] || f.harm == theModel
			for _, m := range members {
				if err := flight.Whole(t, m); err != nil && !damaged[m] {
					t.Fatal(err)
				}
			}
		}
		flight.Land(t)
		for _, m := range members {
			if fits := m.Fits.Load(); fits > 1+excused[m] {
				t.Errorf("the %T was fitted %d times for %d faults", m.Object, fits, excused[m])
			}
		}
	}
	t.Parallel() // the rest only waits for the garbage collector
	flight.Close(t)
}
