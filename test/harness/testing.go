package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds/registry"
)

// patience bounds each wait, generously for a busy machine.
const patience = 2 * time.Minute

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Poll waits until check returns nil, and else returns its last error.
func Poll(ctx context.Context, check func() error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	})
	return errors.Join(last, err)
}

// Eventually is Poll for a test, or for its clean-up.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	Must(t, Poll(context.WithoutCancel(t.Context()), check))
}

// Sample returns a file of config/samples.
func Sample(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(Root, "config", "samples", name))
	Must(t, err)
	return string(content)
}

// Kubectl is Run for a command that must succeed.
func (c *Cluster) Kubectl(t testing.TB, args ...string) string {
	t.Helper()
	printed, err := c.Run(t.Context(), "", args...)
	Must(t, err)
	return printed
}

// Joulemap runs the command line against the cluster and returns its standard output.
func (c *Cluster) Joulemap(t testing.TB, args ...string) (string, error) {
	return c.RunJoulemap(t.Context(), args...)
}

// Apply applies a manifest of any objects, which stay after the test.
func (c *Cluster) Apply(t testing.TB, manifest string) {
	t.Helper()
	_, err := c.Run(t.Context(), manifest, "apply", "-f", "-")
	Must(t, err)
}

// Add creates a manifest's one Joulemap resource, in Trusted unless it names a
// namespace, and deletes it when the test ends.
func Add[T v1alpha1.Object](t testing.TB, c *Cluster, manifest string) T {
	t.Helper()
	asJSON, err := yaml.YAMLToJSONStrict([]byte(manifest))
	Must(t, err)
	_, resource, err := registry.Decode(asJSON)
	Must(t, err)
	object := resource.Object().(T)
	if object.GetNamespace() == "" {
		object.SetNamespace(Trusted)
	}
	c.Apply(t, manifest)
	Must(t, c.Get(t.Context(), client.ObjectKeyFromObject(object), object))
	t.Cleanup(func() { _ = c.Delete(context.Background(), object) })
	return object
}

// Edit applies a merge patch, in YAML, to an object.
func (c *Cluster) Edit(t testing.TB, object client.Object, patch string) {
	t.Helper()
	asJSON, err := yaml.YAMLToJSONStrict([]byte(patch))
	Must(t, err)
	Must(t, c.Patch(t.Context(), object, client.RawPatch("application/merge-patch+json", asJSON)))
}

// Await reads an object again and again until check returns nil.
func (c *Cluster) Await(t testing.TB, object client.Object, check func() error) {
	t.Helper()
	Eventually(t, func() error {
		if err := c.Get(t.Context(), client.ObjectKeyFromObject(object), object); err != nil {
			return err
		}
		return check()
	})
}

// AwaitCondition waits for a condition of the present generation to have this reason, and returns its message.
func (c *Cluster) AwaitCondition(t testing.TB, object v1alpha1.Object, conditionType, reason string) (message string) {
	t.Helper()
	c.Await(t, object, func() error {
		found := meta.FindStatusCondition(object.State().Conditions, conditionType)
		if found == nil || found.Reason != reason || found.ObservedGeneration != object.GetGeneration() {
			return fmt.Errorf("%s is not %s: %+v", conditionType, reason, object.State().Conditions)
		}
		message = found.Message
		return nil
	})
	return message
}

// AwaitReady waits until the present generation is Ready with no run under way. It fails at once if that stalls.
func (c *Cluster) AwaitReady(t testing.TB, object v1alpha1.Object) {
	t.Helper()
	c.Await(t, object, func() error {
		state := object.State()
		current := state.ObservedGeneration == object.GetGeneration()
		if stalled := meta.FindStatusCondition(state.Conditions, v1alpha1.ConditionStalled); current && stalled != nil {
			t.Fatalf("%s has stalled: %s: %s", object.GetName(), stalled.Reason, stalled.Message)
		}
		if !current || state.Run != nil || !meta.IsStatusConditionTrue(state.Conditions, v1alpha1.ConditionReady) {
			return fmt.Errorf("%s is not ready: %+v", object.GetName(), state.Conditions)
		}
		return nil
	})
}

// Retrain asks for a new run with this token, and waits for its model.
func (c *Cluster) Retrain(t testing.TB, object v1alpha1.Object, token string) {
	t.Helper()
	c.Edit(t, object, fmt.Sprintf("metadata: {annotations: {%s: %q}}", v1alpha1.RetrainAnnotation, token))
	c.Await(t, object, func() error {
		if history := object.State().History; len(history) == 0 || history[0].RetrainToken != token {
			return fmt.Errorf("no model for the token yet: %+v", object.State().Conditions)
		}
		return nil
	})
}

// Jobs returns the Jobs that a resource has now.
func (c *Cluster) Jobs(t testing.TB, owner v1alpha1.Object) []batchv1.Job {
	t.Helper()
	var jobs batchv1.JobList
	Must(t, c.List(t.Context(), &jobs, client.MatchingLabels{v1alpha1.OwnerLabel: string(owner.GetUID())}))
	return jobs.Items
}

// AwaitNode waits until a Node passes a check, and returns it.
func (c *Cluster) AwaitNode(t testing.TB, name string, check func(*corev1.Node) bool) *corev1.Node {
	t.Helper()
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
	c.Await(t, node, func() error {
		if !check(node) {
			return fmt.Errorf("node %s has labels %v and annotations %v", name, node.Labels, node.Annotations)
		}
		return nil
	})
	return node
}

// PutFiles creates or replaces a ConfigMap in Trusted.
func (c *Cluster) PutFiles(t testing.TB, name string, files map[string]string) {
	t.Helper()
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: Trusted, Name: name}, BinaryData: map[string][]byte{}}
	for key, content := range files {
		configMap.BinaryData[key] = []byte(content)
	}
	if c.Create(t.Context(), configMap) != nil {
		Must(t, c.Update(t.Context(), configMap))
	}
}

// Claim makes a claim in Trusted and returns the folder behind it. On a real cluster
// that is a local volume of this node, which must share the test's file system.
func (c *Cluster) Claim(t testing.TB, name, node string) string {
	t.Helper()
	const claim = "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s}, spec: {%s accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
	if c.Sandbox != nil {
		c.Apply(t, fmt.Sprintf(claim, name, ""))
		dir, err := c.Sandbox.ClaimDir(t.Context(), Trusted, name)
		Must(t, err)
		return dir
	}
	dir := t.TempDir()
	Must(t, os.Chmod(dir, 0o755))
	c.Apply(t, strings.Join([]string{
		fmt.Sprintf(`---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[1]s}, spec: {storageClassName: %[1]s, accessModes: [ReadWriteOnce],
  capacity: {storage: 1Gi}, local: {path: %[2]q},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%[3]s]}]}]}}}}`, name, dir, node),
		fmt.Sprintf(claim, name, "storageClassName: "+name+","),
	}, "\n"))
	return dir
}
