package vmperf

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
)

const (
	maxFailures     = 10
	maxFailureBytes = 500
)

// collectedTable returns, as CSV, the table that data.benchmark collected for a model.
func collectedTable(file *model.File) ([]byte, error) {
	b, err := open(file)
	if err == nil && b.Collected == nil {
		err = errors.New("the model was trained on files, not on a table that data.benchmark collected")
	}
	return b.Collected, err
}

// assemble joins the steps' rows under one header, and counts the steps that gave none.
func (r resource) assemble(parts []run.Part) ([]byte, *v1alpha1.BenchmarkReport, error) {
	var collected []byte
	report, nodes := &v1alpha1.BenchmarkReport{Jobs: int32(len(parts))}, map[string]bool{}
	for _, part := range parts {
		if part.Failure != "" {
			if report.Failed++; report.Failed <= maxFailures {
				cause := strings.ToValidUTF8(part.Failure[:min(len(part.Failure), maxFailureBytes)], "")
				report.Failures = append(report.Failures, fmt.Sprintf("%s, %s: %s", part.Node, pointAt(r.Spec.Data.Benchmark, part.Step), cause))
			}
			continue
		}
		end := bytes.IndexByte(part.Data, '\n') + 1
		switch header := part.Data[:end]; {
		case collected == nil:
			collected = slices.Clone(header)
		case !bytes.HasPrefix(collected, header):
			return nil, nil, fmt.Errorf("the rows of node %s have other columns than those before: retrain", part.Node)
		}
		collected, nodes[part.Node] = append(collected, part.Data[end:]...), true
	}
	report.Nodes = int32(len(nodes))
	return collected, report, nil
}

// benchmarkSelection keeps the results from being features of one another. By
// default it lists all other columns, even constant ones, so that a machine
// that differs there is known to be unlike those measured.
func (d *dataset) benchmarkSelection(spec v1alpha1.ColumnSelection, roles map[*table.Column]string) v1alpha1.ColumnSelection {
	listed := spec.Features
	for _, column := range d.Columns {
		switch {
		case column.Name == scoreColumn || slices.ContainsFunc(suite, func(t test) bool { return t.column == column.Name }):
			roles[column] = "a benchmark result"
		case len(spec.Features) > 0 || column == d.target:
		case names(spec.Ignore, column):
			roles[column] = "in spec.ignore"
		case column.Name == nodeColumn || column.Name == repeatColumn:
			roles[column] = "says which run a row is from"
		case column.Gaps() == d.Rows():
			roles[column] = "empty"
		default:
			listed = append(listed, v1alpha1.ColumnName(column.Name))
		}
	}
	return v1alpha1.ColumnSelection{Features: listed, Ignore: spec.Ignore}
}
