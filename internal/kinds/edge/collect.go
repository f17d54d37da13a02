package edge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
)

const (
	// leastGroup is the fewest rows behind anything that leaves a node. The mean of fewer gives them away.
	leastGroup = 5
	// maxPartBytes is what a collect task may return.
	maxPartBytes = 700 << 10
)

// summary is all that leaves a node. It travels in the form of a model file.
type summary struct {
	Features []table.Field        `json:"features"`
	Groups   []group              `json:"groups"`
	Node     v1alpha1.EdgeNode    `json:"node"`
	Report   v1alpha1.TableReport `json:"report"`
}

// Validate implements [model.Validator].
func (s *summary) Validate() error {
	if len(s.Features) == 0 || len(s.Groups) == 0 {
		return errors.New("it has no features or no centroids")
	}
	wild := func(value float64) bool { return !(math.Abs(value) <= 1e100) }
	for _, g := range s.Groups {
		if g.Size < 1 || g.Size > math.MaxInt32 || len(g.Mean) != len(s.Features) || len(g.Squares) != len(s.Features) ||
			slices.ContainsFunc(g.Mean, wild) || slices.ContainsFunc(g.Squares, wild) || slices.Min(g.Squares) < 0 {
			return errors.New("a centroid does not fit its features")
		}
	}
	return nil
}

func (r resource) Plan() *kinds.Plan {
	if !r.Spec.PerNode {
		return nil
	}
	return &kinds.Plan{Steps: 1}
}

// Collect clusters this node's rows. It keeps constant columns, which may vary over the fleet.
func (r resource) Collect(ctx context.Context, env kinds.Env, _ run.Step) ([]byte, error) {
	fit, err := r.fitHere(ctx, env, table.Needs{Constants: true})
	if err != nil {
		return nil, redactedError{err}
	}
	rows, _ := fit.points.Dims()
	if rows < leastGroup {
		return nil, fmt.Errorf("%d usable rows; with fewer than %d, a centroid would give them away", rows, leastGroup)
	}
	groups, err := fit.groups(fit.result)
	if err != nil {
		return nil, err
	}
	file, err := model.New(kindName, rows, struct{}{}, summary{
		Features: fit.features, Groups: foldSmall(groups, fit.scales), Report: redactReport(fit.report),
		Node: v1alpha1.EdgeNode{Rows: int64(rows), ClusterScores: fit.scores, Seconds: kinds.Round(fit.took.Seconds(), 4), Computation: fit.computation},
	})
	if err != nil {
		return nil, err
	}
	data, err := file.Encode()
	if len(data) > maxPartBytes {
		return nil, fmt.Errorf("%d centroids of %d features take more than the %d KiB that a node may send: lower spec.clusters.max, or list fewer features",
			len(groups), len(fit.features), maxPartBytes>>10)
	}
	return data, err
}

func openSummary(part run.Part) (*summary, error) {
	if part.Failure != "" {
		return nil, errors.New(part.Failure)
	}
	file, err := model.Decode(part.Data)
	if err != nil {
		return nil, err
	}
	var s summary
	return &s, file.Unpack(kindName, &s)
}

// foldSmall joins each group of fewer than leastGroup rows to its nearest, smallest first.
func foldSmall(groups []group, scales []float64) []group {
	for {
		slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.Size, b.Size) })
		small := groups[0]
		if small.Size >= leastGroup {
			return groups
		}
		groups = groups[1:]
		nearest, least := 0, math.Inf(1)
		for i, g := range groups {
			if apart := small.apart(g, scales); apart < least {
				nearest, least = i, apart
			}
		}
		groups[nearest].join(small)
	}
}

// quotedCell matches the places where package table shows a cell in a message.
var quotedCell = regexp.MustCompile(`(line \d+ has|the separator in) "(\\.|[^"\\])*"`)

// redact leaves the file and line in a message, and the cell's content on the node.
func redact(message string) string { return quotedCell.ReplaceAllString(message, `$1 "..."`) }

type redactedError struct{ error }

func (e redactedError) Error() string { return redact(e.error.Error()) }
func (e redactedError) Unwrap() error { return e.error }

func redactReport(report v1alpha1.TableReport) v1alpha1.TableReport {
	for i, unused := range report.UnusedColumns {
		report.UnusedColumns[i].Reason = redact(unused.Reason)
	}
	for i, warning := range report.Warnings {
		report.Warnings[i] = redact(warning)
	}
	return report
}
