//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/test/harness"
)

// timeApply returns the seconds from the start of kubectl apply until an object passes a check, and then deletes it.
func timeApply(b *testing.B, manifest string, object client.Object, name string, done func() bool) float64 {
	b.Helper()
	// The Job controller and the kubelets tick once a second, and a run must not keep step with them.
	time.Sleep(2*time.Second + rand.N(time.Second))
	began := time.Now()
	cluster.Apply(b, manifest)
	harness.Must(b, wait.PollUntilContextTimeout(b.Context(), 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := cluster.Get(ctx, client.ObjectKey{Namespace: harness.Trusted, Name: name}, object)
		return done(), err
	}))
	seconds := time.Since(began).Seconds()
	harness.Must(b, cluster.Delete(b.Context(), object, client.PropagationPolicy("Background")))
	return seconds
}

// BenchmarkApplyToReady times each sample beside a Job of the same image that only prints its version.
func BenchmarkApplyToReady(b *testing.B) {
	b.Run("bare Job", func(b *testing.B) {
		manifest := fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: bare}, spec: {template: {spec: {restartPolicy: Never,
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}},
  containers: [{name: bare, image: %q, args: [version], securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}}}`, os.Getenv("E2E_IMAGE"))
		var times []float64
		for b.Loop() {
			var job batchv1.Job
			times = append(times, timeApply(b, "---\n"+manifest, &job, "bare", func() bool { return job.Status.CompletionTime != nil }))
		}
		reportSeconds(b, times)
	})
	for _, kind := range registry.All {
		for _, limit := range []string{"", "500m"} {
			manifest := harness.Sample(b, strings.ToLower(kind.Name)+".yaml")
			if limit != "" && kind.Name != "EnergyModel" {
				continue
			} else if limit != "" {
				manifest += "  training: {resources: {limits: {cpu: " + limit + "}}}\n"
			}
			b.Run(strings.TrimSpace(kind.Name+" "+limit), func(b *testing.B) {
				var times []float64
				fit := 0.0
				for b.Loop() {
					object := kind.New().Object()
					times = append(times, timeApply(b, manifest, object, "sample", func() bool { return isReady(object) }))
					fit += object.State().Model.FitSeconds
				}
				reportSeconds(b, times)
				b.ReportMetric(fit/float64(len(times)), "fit-s")
			})
		}
	}
}

func isReady(object v1alpha1.Object) bool {
	return meta.IsStatusConditionTrue(object.State().Conditions, v1alpha1.ConditionReady)
}

func reportSeconds(b *testing.B, times []float64) {
	b.Helper()
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "median-s")
	b.ReportMetric(times[len(times)-1], "worst-s")
}

// BenchmarkAHundredAtOnce applies 100 resources in one file. It fails if more Jobs run at
// once than the default cap, or if the manager goes on asking once all are Ready.
func BenchmarkAHundredAtOnce(b *testing.B) {
	const resources, limit = 100, 10
	var manifests []string
	for i := range resources {
		manifests = append(manifests, fmt.Sprintf("apiVersion: joulemap.dev/v1alpha1\nkind: EnergyModel\nmetadata: {name: m%d}\nspec: {data: {configMap: {name: joulemap-samples, key: energy.csv}}}\n", i))
	}
	for b.Loop() {
		began, most := time.Now(), 0
		cluster.Apply(b, strings.Join(manifests, "---\n"))
		harness.Must(b, wait.PollUntilContextTimeout(b.Context(), 500*time.Millisecond, 10*time.Minute, true, func(ctx context.Context) (bool, error) {
			var jobs batchv1.JobList
			var models v1alpha1.EnergyModelList
			err := errors.Join(cluster.List(ctx, &jobs, client.HasLabels{v1alpha1.OwnerLabel}), cluster.List(ctx, &models))
			most = max(most, len(slices.DeleteFunc(jobs.Items, func(job batchv1.Job) bool { return job.Status.CompletionTime != nil })))
			return !slices.ContainsFunc(models.Items, func(m v1alpha1.EnergyModel) bool { return !isReady(&m) }), err
		}))
		ready := time.Now()
		time.Sleep(40 * time.Second) // ten for the last Jobs to end
		busy, busyErr := cluster.ManagerRequests(began, ready.Add(10*time.Second))
		after, afterErr := cluster.ManagerRequests(ready.Add(10*time.Second), time.Now())
		if err := errors.Join(busyErr, afterErr); err != nil || most > limit || busy["create jobs"] != resources || len(after) > 0 {
			b.Errorf("%d Jobs at once, %d in all, and afterwards the requests %v; %v", most, busy["create jobs"], after, err)
		}
		b.Logf("requests until Ready: %v; in 30 s afterwards: %v", busy, after)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(ready.Sub(began).Seconds(), "s")
		b.ReportMetric(float64(most), "jobs-at-once")
		cluster.Kubectl(b, "delete", "energymodels", "--all")
	}
}
