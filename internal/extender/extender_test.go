package extender

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	extenderv1 "k8s.io/kube-scheduler/extender/v1"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/placement"
)

// node returns a node of ten CPUs, each of which adds this many watts.
func node(name string, wattsPerCPU int, taints ...corev1.Taint) *leanNode {
	curve := "100"
	for cpus := range 10 {
		curve += fmt.Sprint(",", 100+(cpus+1)*wattsPerCPU)
	}
	lean, _ := shrink(&corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{v1alpha1.PowerCurveAnnotation: curve}},
		Spec:       corev1.NodeSpec{Taints: taints},
		Status:     corev1.NodeStatus{Capacity: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10")}},
	})
	return lean.(*leanNode)
}

func twoNodes() *fleet {
	f := newFleet()
	f.nodeChanged(nil, node("cheap", 1))
	f.nodeChanged(nil, node("dear", 2))
	return f
}

// winner asks at a given second where a pod of two CPUs should go.
func (f *fleet) winner(uid types.UID, second int64, tolerations ...corev1.Toleration) string {
	question := request{uid: uid, cpu: 2000, tolerations: tolerations, candidates: []string{"dear", "cheap"}}
	if answer := f.recommend(question, placement.Efficient, placement.DefaultCeiling, time.Unix(second, 0)); len(answer) > 0 {
		return answer[0].Host
	}
	return "none"
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: %v, want %v", what, got, want)
	}
}

func TestABurstStopsAtTheCeiling(t *testing.T) {
	f := twoNodes()
	var winners []string
	for pod := range 9 {
		winners = append(winners, f.winner(types.UID(fmt.Sprint(pod)), 0))
	}
	want(t, "before any binding is seen", strings.Join(winners, " "), "cheap cheap cheap cheap dear dear dear dear none")
	want(t, "a second try", f.winner("3", 1), "cheap")
	want(t, "once those pods were never bound", f.winner("late", 60), "cheap")
	want(t, "promises kept", len(f.promises)+len(f.byAge), 2)
}

func TestAPodCountsOnceWhereItIsBound(t *testing.T) {
	f := twoNodes()
	f.winner("a", 0)
	pod := &leanPod{uid: "a", node: "dear", cpu: 2000}
	f.podChanged(nil, pod)
	want(t, "on the recommended node", f.hosts["cheap"].Requested, 0)
	resized := &leanPod{uid: "a", node: "dear", cpu: 3000}
	f.podChanged(pod, resized)
	f.nodeChanged(node("dear", 2), node("dear", 5))
	want(t, "after a resize and a new curve", f.hosts["dear"].Requested, 3000)

	f.nodeChanged(node("dear", 5), nil)
	f.nodeChanged(node("cheap", 1), nil)
	f.podChanged(resized, nil)
	want(t, "nodes remembered", len(f.hosts), 0)
}

func TestSoftTaintsAreKept(t *testing.T) {
	f := twoNodes()
	f.nodeChanged(nil, node("cheap", 1, corev1.Taint{Key: "leaving", Effect: corev1.TaintEffectPreferNoSchedule}))
	want(t, "not tolerated", f.winner("a", 0), "dear")
	want(t, "tolerated", f.winner("b", 0, corev1.Toleration{Key: "leaving", Operator: corev1.TolerationOpExists}), "cheap")
}

func post(f *fleet, synced bool, body string) *httptest.ResponseRecorder {
	options := Options{Rules: map[string]placement.Rule{v1alpha1.PlacementEfficient: placement.Efficient}, Ceiling: placement.DefaultCeiling}
	response := httptest.NewRecorder()
	routes(f, options, func() bool { return synced }).ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/prioritize", strings.NewReader(body)))
	return response
}

// asked returns what a scheduler sends for a pod in YAML.
func asked(t testing.TB, manifest string) (string, *corev1.Pod) {
	var pod corev1.Pod
	if err := yaml.UnmarshalStrict([]byte(manifest), &pod); err != nil {
		t.Fatal(err)
	}
	body, err := json.Marshal(extenderv1.ExtenderArgs{Pod: &pod, NodeNames: &[]string{"cheap", "dear", "new"}})
	if err != nil {
		t.Fatal(err)
	}
	return string(body), &pod
}

const optedIn = "metadata: {uid: a, labels: {joulemap.dev/placement: efficient}}\n"

func TestAnswers(t *testing.T) {
	for manifest, scores := range map[string]map[string]int64{optedIn: {"cheap": 10, "new": 5, "dear": 4}, "metadata: {uid: a}": {}} {
		body, _ := asked(t, manifest)
		var answer extenderv1.HostPriorityList
		err := json.Unmarshal(post(twoNodes(), true, body).Body.Bytes(), &answer)
		got := map[string]int64{}
		for _, score := range answer {
			got[score.Host] = score.Score
		}
		if err != nil || !maps.Equal(got, scores) {
			t.Errorf("%s: %v, %v", manifest, answer, err)
		}
		want(t, "before the cluster is read", post(twoNodes(), false, body).Code, http.StatusServiceUnavailable)
	}
}

var specs = map[string]int64{
	"spec: {containers: [{name: a}, {name: b, resources: {requests: {cpu: 1.5}}}]}":                                        1600,
	"spec: {containers: [{name: a}], initContainers: [{name: b, resources: {requests: {cpu: 2}}}]}":                        2000,
	"spec: {containers: [{name: a}], initContainers: [{name: b, restartPolicy: Always, resources: {requests: {cpu: 2}}}]}": 2100,
	"spec: {containers: [{name: a}], resources: {requests: {cpu: 3}}, overhead: {cpu: 250m}}":                              3250,
}

// A pod must count the same when it is asked about and when it is seen bound.
func TestRequestsAreReadAsTheWatchReadsThem(t *testing.T) {
	for spec, cpu := range specs {
		body, pod := asked(t, spec)
		question, err := readRequest(strings.NewReader(body))
		if err != nil || question.cpu != cpu || placement.CPURequest(pod) != cpu {
			t.Errorf("%s: %d and %d, %v", spec, question.cpu, placement.CPURequest(pod), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	const withCPU = `{"Pod":{"spec":{"overhead":{"cpu":%q}}},"NodeNames":[]}`
	for body, cause := range map[string]string{
		"":                                     "reading the request",
		`{"NodeNames":[]}`:                     "no Pod",
		`{"Pod":{},"Nodes":{"items":[]}}`:      "nodeCacheCapable",
		strings.Repeat(" ", maxRequestBytes+1): "over 4 MiB",
		fmt.Sprintf(withCPU, "1e999999999"):    "cpu is",
		fmt.Sprintf(withCPU, "-1"):             "cpu is",
		fmt.Sprintf(withCPU, "9E"):             "cpu is",
	} {
		if response := post(twoNodes(), true, body); response.Code != http.StatusBadRequest || !strings.Contains(response.Body.String(), cause) {
			t.Errorf("%.60s: %d %s", body, response.Code, response.Body)
		}
	}
}

func FuzzReadRequest(f *testing.F) {
	for spec := range specs {
		body, _ := asked(f, optedIn+spec)
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		question, err := readRequest(strings.NewReader(body))
		if err != nil {
			return
		}
		if question.cpu < 0 {
			t.Errorf("the pod requests %d", question.cpu)
		}
		for _, score := range twoNodes().recommend(question, placement.Efficient, placement.DefaultCeiling, time.Time{}) {
			if score.Score < 1 || score.Score > extenderv1.MaxExtenderPriority {
				t.Errorf("%+v", score)
			}
		}
	})
}
