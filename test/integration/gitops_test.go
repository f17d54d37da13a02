package integration

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/test/harness"
)

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	default:
		if number, ok := value.(int64); ok {
			return lua.LNumber(number)
		}
		text, _ := value.(string)
		return lua.LString(text)
	}
	return table
}

// checkHealth asks Flux's library and Argo CD's script about an object.
func checkHealth(t *testing.T, object *unstructured.Unstructured, flux kstatus.Status, argo string) {
	t.Helper()
	var patch corev1.ConfigMap
	content, err := os.ReadFile(filepath.Join(harness.Root, "config", "gitops", "argocd-cm.yaml"))
	harness.Must(t, errors.Join(err, yaml.Unmarshal(content, &patch)))
	state := lua.NewState(lua.Options{SkipOpenLibs: true}) // as Argo CD runs it by default
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, object.Object))
	harness.Must(t, state.DoString(patch.Data["resource.customizations.health.joulemap.dev_"+object.GetKind()]))
	result, err := kstatus.Compute(object)
	harness.Must(t, err)
	harness.Must(t, errors.Join(equal("Flux's status", result.Status, flux), equal("Argo CD's", state.GetField(state.Get(-1), "status").String(), argo)))
}

func TestHealthThroughEveryState(t *testing.T) {
	t.Parallel()
	for _, kind := range registry.All {
		t.Run(kind.Name, func(t *testing.T) {
			t.Parallel()
			name := "health-" + strings.ToLower(kind.Name)
			sample := harness.Sample(t, strings.ToLower(kind.Name)+".yaml")
			key := regexp.MustCompile(`key: ([\w.-]+)`).FindStringSubmatch(sample)[1]
			sample, _, _ = strings.Cut(sample, "  publish:")
			manifest := strings.NewReplacer("name: sample", "name: "+name, "joulemap-samples", name, "\nspec:", "\nspec:\n  suspend: true").Replace(sample)

			var fresh unstructured.Unstructured
			printed, err := cluster.Run(t.Context(), manifest, "apply", "-f", "-", "-o", "json")
			harness.Must(t, errors.Join(err, fresh.UnmarshalJSON([]byte(printed))))
			checkHealth(t, &fresh, kstatus.InProgressStatus, "Progressing") // as the manager has not seen it

			object := harness.Add[v1alpha1.Object](t, cluster, manifest)
			expect := func(flux kstatus.Status, argo string) {
				t.Helper()
				content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
				harness.Must(t, err)
				current := &unstructured.Unstructured{Object: content}
				current.SetKind(kind.Name)
				checkHealth(t, current, flux, argo)
			}
			cluster.AwaitCondition(t, object, v1alpha1.ConditionReady, v1alpha1.ReasonDataNotFound)
			expect(kstatus.InProgressStatus, "Progressing")
			cluster.PutFiles(t, name, map[string]string{key: ""})
			cluster.AwaitCondition(t, object, v1alpha1.ConditionReady, v1alpha1.ReasonSuspended)
			expect(kstatus.InProgressStatus, "Suspended")
			cluster.Edit(t, object, "spec: {suspend: false}")
			cluster.AwaitCondition(t, object, v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidInput)
			expect(kstatus.FailedStatus, "Degraded")
			cluster.PutFiles(t, name, map[string]string{key: harness.Sample(t, "data/"+key)})
			cluster.AwaitCondition(t, object, v1alpha1.ConditionReady, v1alpha1.ReasonTrained)
			expect(kstatus.CurrentStatus, "Healthy")
			cluster.Edit(t, object, "spec: {training: {seed: 2}}")
			expect(kstatus.InProgressStatus, "Progressing")
		})
	}
}

func TestGitOpsExampleTrains(t *testing.T) {
	t.Parallel()
	example := filepath.Join(harness.Root, "examples", "gitops")
	mention(t, cluster.Kubectl(t, "kustomize", filepath.Join(example, "joulemap")), "image: example.org/platform/joulemap:0.1.0")
	cluster.Apply(t, cluster.Kubectl(t, "kustomize", filepath.Join(example, "models")))
	cluster.Kubectl(t, "-n", harness.System, "wait", "--for=condition=Ready", "--timeout=2m", "energymodel/rack-a")
}

// A block of YAML in the manual is a whole manifest if it starts with apiVersion.
var manualManifest = regexp.MustCompile("(?s)```yaml\n((?:#[^\n]*\n)*apiVersion: .*?)```")

func TestEveryManifestOfTheManualAndSamplesIsAccepted(t *testing.T) {
	t.Parallel()
	manifests := map[string]string{"config/samples": cluster.Kubectl(t, "kustomize", filepath.Join(harness.Root, "config", "samples"))}
	for _, pattern := range []string{"README.md", "docs/*.md", "config/samples/*/*.yaml"} {
		names, _ := filepath.Glob(filepath.Join(harness.Root, pattern))
		for _, name := range names {
			content, err := os.ReadFile(name)
			harness.Must(t, err)
			if filepath.Ext(name) == ".yaml" {
				manifests[name] = string(content)
			}
			for _, block := range manualManifest.FindAllStringSubmatch(string(content), -1) {
				if !strings.Contains(block[1], ".config.k8s.io/") { // a program's own file
					manifests[name] += "---\n" + block[1]
				}
			}
		}
	}
	if len(manifests) < 6 {
		t.Errorf("found manifests in only %d places", len(manifests))
	}
	for name, manifest := range manifests {
		if _, err := cluster.Run(t.Context(), manifest, "apply", "--server-side", "--force-conflicts", "--dry-run=server", "-f", "-"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
