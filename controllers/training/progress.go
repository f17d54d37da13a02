package training

import (
	"context"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/store"
)

// latestProgress returns what a task's worker last said of how far it is, or "". It deletes the earlier reports.
func (p *pass) latestProgress(ctx context.Context, task string, job *batchv1.Job) (string, error) {
	reports, err := p.configMapsMetadata(ctx)
	reports = slices.DeleteFunc(reports, func(report metav1.PartialObjectMetadata) bool {
		return !strings.HasPrefix(report.Name, store.ProgressPrefix(p.object, task)) || report.CreationTimestamp.Before(&job.CreationTimestamp)
	})
	if len(reports) == 0 {
		return "", err
	}
	slices.SortFunc(reports, func(a, b metav1.PartialObjectMetadata) int { return strings.Compare(b.Name, a.Name) })
	for _, old := range reports[1:] {
		if err := p.configMaps.Delete(ctx, old.Name); err != nil {
			return "", err
		}
	}
	return reports[0].Annotations[v1alpha1.ProgressAnnotation], nil
}
