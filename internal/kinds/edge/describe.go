package edge

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/kmeans"
)

const (
	// digits is how many of a figure's digits mean anything, as the rows are held in float32.
	digits = 7
	// maxListedValues bounds the centroids in a status.
	maxListedValues = 8192

	centroidsSuffix = ".centroids.csv"
)

// partition is a finished clustering, of one node's rows or of a fleet's.
type partition struct {
	features []table.Field
	scales   []float64
	result   *kmeans.Result
	// groups are the result's clusters.
	groups []group
}

// describe returns the status fields that a model holds.
func (p partition) describe(growth kmeans.Growth, scores v1alpha1.ClusterScores, report v1alpha1.TableReport) v1alpha1.EdgeFindings {
	findings := v1alpha1.EdgeFindings{ClusterScores: scores, Centroids: p.centroids(), TableReport: report}
	for _, step := range p.result.Curve {
		findings.Curve = append(findings.Curve, v1alpha1.CurvePoint{Clusters: int32(step.Clusters), RMSSD: kinds.Round(step.RMSSD, digits)})
	}
	findings.Warnings = append(findings.Warnings, caveats(p.result, growth)...)
	if len(report.Features) < len(p.features) || len(p.groups)*len(p.features) > maxListedValues {
		findings.Warnings = append(findings.Warnings, "the centroids' values are too many to list; with spec.storage.pvc they are written beside the model")
		for c := range findings.Centroids {
			findings.Centroids[c].Values = nil
		}
	}
	return findings
}

// store makes the model file.
func (p partition) store(findings v1alpha1.EdgeFindings) (*kinds.Fitted, error) {
	centroids, err := kmeans.NewModel(p.result.Centroids)
	if err != nil {
		return nil, err
	}
	file, err := model.New(kindName, int(joined(p.groups).Size), findings, body{p.features, p.scales, centroids})
	return &kinds.Fitted{File: file, Beside: map[string]func(io.Writer) error{centroidsSuffix: p.writeCentroids}}, err
}

func caveats(result *kmeans.Result, growth kmeans.Growth) (warnings []string) {
	switch k := len(result.Sizes); {
	case k < growth.MinClusters:
		warnings = append(warnings, fmt.Sprintf("spec.clusters.min is %d, but there are only %d distinct points to cluster", growth.MinClusters, k))
	case k == growth.MaxClusters && k > growth.MinClusters && result.Inertia > 0:
		warnings = append(warnings, fmt.Sprintf("the RMSSD was still falling at spec.clusters.max, %d: raise that, or spec.clusters.minImprovement", k))
	}
	if !result.Converged {
		warnings = append(warnings, "a few rows were still changing cluster at the limit on passes")
	}
	return warnings
}

func scoresOf(result *kmeans.Result) v1alpha1.ClusterScores {
	return v1alpha1.ClusterScores{
		Clusters:         int32(len(result.Sizes)),
		RMSSD:            new(kinds.Round(result.RMSSD, digits)),
		Inertia:          new(kinds.Round(result.Inertia, digits)),
		CalinskiHarabasz: kinds.Round(result.CalinskiHarabasz(), digits),
	}
}

func (p partition) centroids() []v1alpha1.Centroid {
	all, centroids := joined(p.groups), make([]v1alpha1.Centroid, len(p.groups))
	for c, g := range p.groups {
		centroid := v1alpha1.Centroid{Cluster: int32(c), Size: g.Size}
		centroid.Deviation = kinds.Round(math.Sqrt(g.inertia(p.scales)/float64(max(1, g.Size-1))), digits)
		for j, mean := range g.Mean {
			centroid.Values = append(centroid.Values, roundWithin(mean, all.deviation(j)))
		}
		centroids[c] = centroid
	}
	return centroids
}

func (p partition) writeCentroids(w io.Writer) error {
	records := [][]string{{"cluster", "size", "deviation"}}
	for _, field := range p.features {
		records[0] = append(records[0], table.Escape(field.Name))
	}
	for _, centroid := range p.centroids() {
		var record []string
		for _, value := range append([]float64{float64(centroid.Cluster), float64(centroid.Size), centroid.Deviation}, centroid.Values...) {
			record = append(record, table.Spell(value))
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// roundWithin keeps more digits for a value that is far from zero beside its column's spread.
func roundWithin(value, spread float64) float64 {
	if math.Abs(value) <= spread {
		return kinds.Round(value, digits)
	}
	return kinds.Round(value, int(min(17, digits+math.Log10(math.Abs(value)/spread))))
}
