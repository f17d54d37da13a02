package source

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

const (
	dataField = "spec.data.prometheus"
	// maxRows bounds the metered nodes times the steps.
	maxRows = 2_000_000
	// batchRows is how many of them are asked for at once. It keeps a query over
	// every CPU's modes under the server's default of 50 million samples.
	batchRows = 20_000
)

// Request says what history to read.
type Request struct {
	// End is where the range ends.
	End time.Time
	// Nodes are those to read. If there are none, each instance is a node.
	Nodes []telemetry.Node

	// Disks asks for a trace of each disk, or of Disk alone, in place of features and power.
	Disks bool
	Disk  string

	// GroupColumn is the column for each node's group, or "" for none.
	GroupColumn string
	// Scope is the only power to look for. If it is "", each node has its widest, and they must agree.
	Scope v1alpha1.PowerScope
}

// History is training data from Prometheus.
type History struct {
	// Inputs are CSV: the rows of [telemetry.RowWriter] for each metered node, or
	// timestamp, reads and writes for each disk, named node/device.
	Inputs   []table.Input
	Warnings []string
	// Scope is what the power covers, and Source the exporters that it came from.
	Scope  v1alpha1.PowerScope
	Source string
}

// ReadHistory reads spec.data.prometheus. An [UnavailableError] is for a server
// that is down, or that has nothing yet.
func ReadHistory(ctx context.Context, spec *v1alpha1.PrometheusSource, credentials Credentials, request Request) (*History, error) {
	p, err := NewPrometheus(dataField, &spec.PrometheusServer, credentials)
	if err != nil {
		return nil, err
	}
	step := spec.Step.Value().Truncate(time.Millisecond)
	if step <= 0 || spec.Range.Value() < step || spec.Range.Value()/step > maxRows {
		return nil, fmt.Errorf("%s.range must be between 1 and %d times step", dataField, maxRows)
	}
	// Steps are whole multiples, so that runs agree on them and a query cache can serve them.
	when := steps{step: step, count: int(spec.Range.Value() / step)}
	when.start = time.UnixMilli(request.End.UnixMilli() / step.Milliseconds() * step.Milliseconds()).Add(-time.Duration(when.count-1) * step)

	s := p.session(request.Nodes)
	instances, err := s.exporters(ctx, when)
	if err != nil {
		return nil, err
	}
	history := &History{}
	if request.Disks {
		history.Inputs, err = s.disks(ctx, when, strings.TrimPrefix(request.Disk, "/dev/"))
	} else {
		err = s.energy(ctx, when, request, instances, history)
	}
	if err != nil {
		return nil, err
	}
	history.Warnings = s.report()
	return history, nil
}

// exporters returns the instances of each node's node_exporter, from the server's index alone.
func (s *session) exporters(ctx context.Context, when steps) (map[string][]string, error) {
	found, warnings, _, err := s.api.Series(ctx, s.promQL.Exporters(), when.at(-1), when.at(when.count-1))
	if err != nil {
		return nil, s.failure("", err)
	}
	s.pass(warnings)
	for _, labels := range found {
		if s.adopt {
			s.matcher.Adopt(model.Metric(labels))
		} else {
			s.matcher.Match(model.Metric(labels))
		}
	}
	s.adopt = s.adopt && len(found) == 0
	instances := map[string][]string{}
	for _, labels := range found {
		node := s.match(model.Metric(labels))
		instances[node] = append(instances[node], string(labels[model.InstanceLabel]))
	}
	return instances, nil
}

// energy finds the metered nodes first, and reads the features of those alone.
func (s *session) energy(ctx context.Context, when steps, request Request, instances map[string][]string, history *History) error {
	meters, err := s.meters(ctx, when, request.Scope)
	if err != nil {
		return err
	}
	if len(meters) == 0 {
		if s.spec.Queries[telemetry.PowerColumn] != "" {
			return s.empty("queries.%s gives no watts for any node in this range", telemetry.PowerColumn)
		}
		return s.empty("no node has %s from a known exporter in this range; set queries.%s", strings.TrimSpace(string(request.Scope)+" power"), telemetry.PowerColumn)
	}
	if history.Scope, history.Source, err = describe(meters); err != nil {
		return err
	}
	if len(meters)*when.count > maxRows {
		return fmt.Errorf("%s: %d metered nodes at %d steps are more than %d rows: shorten range or lengthen step", s.field, len(meters), when.count, maxRows)
	}
	promQL := s.promQL
	if len(instances) > 0 {
		var metered []string
		for node := range meters {
			metered = append(metered, instances[node]...)
		}
		promQL = promQL.Only(model.InstanceLabel, slices.Compact(slices.Sorted(slices.Values(metered)))...)
	}
	history.Inputs, err = s.rows(ctx, promQL, when, request, meters)
	return err
}

// describe returns the one scope of the meters, and their sources.
func describe(meters map[string]meter) (v1alpha1.PowerScope, string, error) {
	nodes, sources := map[string][]string{}, map[string]bool{}
	for _, node := range slices.Sorted(maps.Keys(meters)) {
		m := meters[node]
		nodes[m.Scope], sources[m.Source] = append(nodes[m.Scope], node), true
	}
	scopes := slices.Sorted(maps.Keys(nodes))
	if len(scopes) == 1 {
		return v1alpha1.PowerScope(scopes[0]), listKeys(sources), nil
	}
	for i, scope := range scopes {
		scopes[i] = scope + " power on " + table.List(nodes[scope])
	}
	return "", "", fmt.Errorf("%s: one model cannot learn %s: choose one with spec.powerScope", dataField, strings.Join(scopes, " and "))
}

func (s *session) rows(ctx context.Context, promQL telemetry.PromQL, when steps, request Request, meters map[string]meter) ([]table.Input, error) {
	type file struct {
		bytes.Buffer
		write func(telemetry.Row) error
	}
	features, files, supplied := Features(s.spec), map[string]*file{}, map[string]bool{}
	column, groups := s.groups(request, meters)
	for node := range meters {
		f := &file{}
		f.write, files[node] = telemetry.RowWriter(f, column, features), f
	}
	for from, batch := 0, max(1, batchRows/len(meters)); from < when.count; from += batch {
		samples, err := s.samples(ctx, promQL, when.slice(from, from+batch), features)
		if err != nil {
			return nil, err
		}
		for node, m := range meters {
			for i, sample := range samples[node] {
				if len(sample) == 0 {
					continue
				}
				for name := range s.spec.Queries {
					if _, ok := sample[name]; ok {
						supplied[name] = true
					}
				}
				sample.SetPower(m.watts[from+i], m.Scope)
				if err := files[node].write(telemetry.Row{Time: when.at(from + i), Node: node, Group: groups[node], Sample: sample}); err != nil {
					return nil, err
				}
			}
		}
	}
	var inputs []table.Input
	var silent []string
	for _, node := range slices.Sorted(maps.Keys(files)) {
		if f := files[node]; f.Len() > 0 {
			inputs = append(inputs, table.InMemory(node, f.Bytes()))
		} else {
			silent = append(silent, node)
		}
	}
	if len(silent) > 0 {
		s.warn("there is power but no load from node_exporter for %s", table.List(silent))
	}
	if len(inputs) == 0 {
		return nil, s.empty("no node has both load and power in this range")
	}
	for _, name := range features {
		if s.spec.Queries[name] != "" && !supplied[name] {
			return nil, s.empty("queries.%s gives nothing for any metered node in this range", name)
		}
	}
	return inputs, nil
}

// groups returns the group column, and each node's value in it.
func (s *session) groups(request Request, meters map[string]meter) (column string, groups map[string]string) {
	if request.GroupColumn == "" || table.Key(request.GroupColumn) == telemetry.NodeColumn {
		return "", nil
	}
	groups = map[string]string{}
	for _, node := range request.Nodes {
		groups[node.Name] = node.Group
	}
	if len(request.Nodes) == 0 {
		s.warn("without a cluster, no node's %s is known, so each node is a group of its own", request.GroupColumn)
		for node := range meters {
			groups[node] = node
		}
	}
	return request.GroupColumn, groups
}
