package integration

import (
	"encoding/json"
	"fmt"
	"math"
	"net"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/test/harness"
)

const thrifty, thirsty = "placement-thrifty", "placement-thirsty"

// placedPod asks for this many sixteenths of a node of the placement pool.
func placedPod(scheduler string, sixteenths int64) corev1.PodSpec {
	return corev1.PodSpec{
		SchedulerName: scheduler,
		NodeSelector:  map[string]string{"pool": "placement"},
		Tolerations:   []corev1.Toleration{{Key: "placement", Operator: corev1.TolerationOpExists}},
		Containers: []corev1.Container{{Name: "work", Image: "pause", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
			corev1.ResourceCPU: *resource.NewMilliQuantity(sixteenths*1000*simhost.CPUs/16, resource.DecimalSI),
		}}}},
	}
}

func TestPlacement(t *testing.T) {
	t.Parallel()
	for node, wattsPerPercent := range map[string]float64{thrifty: 0.2, thirsty: 20} {
		addPoolNode(t, node, "placement", lightLoad)
		cluster.Kubectl(t, "taint", "node", node, "placement:NoSchedule") // keeps other tests' Jobs off
		cluster.PublishCurve(t, node, wattsPerPercent)
	}
	cluster.AwaitNode(t, thirsty, func(n *corev1.Node) bool { return n.Labels[v1alpha1.EnergyCostLabel] == "5" })
	harness.Eventually(t, func() error {
		return equal("the Jobs here", cluster.Kubectl(t, "get", "pods", "-A", "-o", "name", "-l", v1alpha1.ComponentLabel+"=worker",
			"--field-selector", placement.BoundPods.String()+",spec.nodeName="+thrifty), "")
	})
	t.Run("top", testTop)
	t.Run("savings", testSavings)
	t.Run("extender", testExtender)
	t.Run("hung extender", testHungExtender)
	t.Run("affinity policy", testAffinityPolicy)
}

func testTop(t *testing.T) {
	for format, parts := range map[string][]string{
		"wide": {"LEVEL", "IDLE-FULL", thirsty, "predicted", "Wall", "curve-" + thrifty},
		"yaml": {"cost: 5", "level: 1", "source: predicted", "watts: ", "powerCurve:"},
	} {
		printed, err := cluster.Joulemap(t, "top", "-l", "pool=placement", "-o", format)
		harness.Must(t, err)
		mention(t, printed, parts...)
	}
	_, err := cluster.Joulemap(t, "top", "-l", "pool=nowhere")
	mention(t, fmt.Sprint(err), "no nodes found")
}

func testSavings(t *testing.T) {
	spec := placedPod("", 4)
	spec.NodeName = thirsty
	_, remove := cluster.Deploy(t, 2, "none", spec)
	defer remove()
	printed, err := cluster.Joulemap(t, "savings", "-l", "pool=placement", "-o", "json")
	harness.Must(t, err)
	var scopes []placement.Savings
	harness.Must(t, json.Unmarshal([]byte(printed), &scopes))
	// Half a node's work goes from 20 W a percent to 0.2 W.
	if len(scopes) != 1 || scopes[0].MovedPods != 2 || math.Abs(scopes[0].SavedWatts-990) > 50 {
		t.Errorf("savings are %s", printed)
	}
	_, err = cluster.Joulemap(t, "savings", "-l", corev1.LabelHostname+"=cpu-1")
	mention(t, fmt.Sprint(err), "no node has a power curve")
}

func testExtender(t *testing.T) {
	url, stopExtender, err := cluster.StartExtender(t.Context())
	harness.Must(t, err)
	defer stopExtender()
	stop, err := cluster.StartScheduler(url)
	harness.Must(t, err)
	defer stop()

	if got := cluster.Place(t, 4, "none", placedPod(harness.SchedulerName, 1)); got[thirsty] == 0 {
		t.Errorf("pods that did not opt in went to %v", got)
	}
	// Twelve sixteenths are all that fit under the ceiling.
	if got := cluster.Place(t, 18, v1alpha1.PlacementEfficient, placedPod(harness.SchedulerName, 1)); got[thrifty] != 12 {
		t.Errorf("a burst went to %v", got)
	}
}

func testHungExtender(t *testing.T) {
	silent, err := net.Listen("tcp", net.JoinHostPort(cluster.Sandbox.Address(), "0"))
	harness.Must(t, err)
	defer func() { harness.Must(t, silent.Close()) }()
	stop, err := cluster.StartScheduler("http://" + silent.Addr().String())
	harness.Must(t, err)
	defer stop()
	if got := cluster.Place(t, 4, v1alpha1.PlacementEfficient, placedPod(harness.SchedulerName, 1)); got[thirsty] == 0 || got[thrifty] == 0 {
		t.Errorf("the pods went to %v", got)
	}
}

func testAffinityPolicy(t *testing.T) {
	harness.Must(t, cluster.ApplyAffinityPolicy(t.Context()))
	if got := cluster.Place(t, 4, v1alpha1.PlacementEfficient, placedPod("", 1)); got[thrifty] != 4 {
		t.Errorf("the pods went to %v", got)
	}

	const prefers = "{nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 7, preference: {matchExpressions: [{key: %s, operator: Exists}]}}]}}"
	for name, test := range map[string]struct {
		wish, affinity string
		terms          int
		lastKey        string
	}{
		"no affinity":         {"efficient", "null", 5, v1alpha1.EnergyCostLabel},
		"coolest":             {"coolest", "{podAntiAffinity: {}}", 5, v1alpha1.EnergyLevelKey},
		"no terms":            {"efficient", "{nodeAffinity: {}}", 5, v1alpha1.EnergyCostLabel},
		"other terms stay":    {"efficient", fmt.Sprintf(prefers, "zone"), 6, v1alpha1.EnergyCostLabel},
		"its own energy term": {"efficient", fmt.Sprintf(prefers, v1alpha1.EnergyLevelKey), 1, v1alpha1.EnergyLevelKey},
		"not opted in":        {"none", fmt.Sprintf(prefers, "zone"), 1, "zone"},
	} {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "dry", Labels: map[string]string{v1alpha1.PlacementLabel: test.wish}}, Spec: placedPod("", 1)}
		harness.Must(t, yaml.UnmarshalStrict([]byte(test.affinity), &pod.Spec.Affinity))
		harness.Must(t, cluster.Create(t.Context(), pod, client.DryRunAll))
		if pod.Spec.Affinity == nil || pod.Spec.Affinity.NodeAffinity == nil {
			t.Fatalf("%s: no affinity was added", name)
		}
		terms := pod.Spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution
		if len(terms) != test.terms || terms[len(terms)-1].Preference.MatchExpressions[0].Key != test.lastKey {
			t.Errorf("%s: the terms are %v", name, terms)
		}
	}
}
