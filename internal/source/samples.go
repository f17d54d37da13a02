package source

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/sensor"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// maxAge is how long a scrape stands for its node.
const maxAge = 150 * time.Second

// Features returns the names that a server supplies: the catalogue, and what its queries add.
func Features(spec *v1alpha1.PrometheusServer) []string {
	names := telemetry.Names()
	for _, name := range slices.Sorted(maps.Keys(spec.Queries)) {
		if name != telemetry.PowerColumn && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Live returns the present features of each node that has any, by node name,
// with its power of one scope where that is measured. It asks only for the named
// features, in a number of queries that does not depend on the nodes.
// The warnings say why nodes may be missing.
func (p *Prometheus) Live(ctx context.Context, nodes []telemetry.Node, features []string, scope v1alpha1.PowerScope) (map[string]telemetry.Sample, []string, error) {
	s := p.session(nodes)
	if _, err := s.fetch(ctx, present, query{promQL: s.promQL.HostNames()}); err != nil {
		return nil, nil, err
	}
	history, err := s.samples(ctx, s.promQL, present, features)
	if err != nil {
		return nil, nil, err
	}
	meters, err := s.meters(ctx, present, scope)
	if err != nil {
		return nil, nil, err
	}
	samples := make(map[string]telemetry.Sample, len(history))
	for node, steps := range history {
		if sample := steps[0]; len(sample) > 0 {
			if m, metered := meters[node]; metered {
				sample.SetPower(m.watts[0], m.Scope)
			}
			samples[node] = sample
		}
	}
	if len(nodes) > 0 && len(samples) == len(nodes) {
		clear(s.unmatched) // they are of nodes that were not asked about
	}
	return samples, s.report(), nil
}

// fresh reports whether a scrape of this age is recent, and new since the step before.
func (s steps) fresh(ageSeconds float64) bool {
	const halfTick = 0.0005 // Prometheus keeps milliseconds
	return ageSeconds <= maxAge.Seconds() && (s.step == 0 || ageSeconds < s.step.Seconds()-halfTick)
}

// samples returns each node's features at each step. A step has none if
// node_exporter has not been scraped since the one before.
func (s *session) samples(ctx context.Context, promQL telemetry.PromQL, when steps, features []string) (map[string][]telemetry.Sample, error) {
	var queries []query
	var builtIn []string
	for _, name := range features {
		if own, ok := s.spec.Queries[name]; ok {
			queries = append(queries, query{string(own), name})
		} else {
			builtIn = append(builtIn, name)
		}
	}
	own, exporter := len(queries), promQL.Exporter(builtIn)
	if len(exporter) > 0 {
		queries = append(queries, query{promQL: promQL.Age()})
	}
	for _, q := range exporter {
		queries = append(queries, query{promQL: q.PromQL})
	}
	replies, err := s.fetch(ctx, when, queries...)
	if err != nil {
		return nil, err
	}
	samples, exported := map[string][]telemetry.Sample{}, map[string]bool{}
	if len(exporter) > 0 {
		samples = exportedSamples(when, replies[own], exporter, replies[own+1:], builtIn)
		for node := range samples {
			exported[node] = true
		}
	}
	for i, q := range queries[:own] {
		byNode, err := s.merge(q.key, replies[i], func(one series) string { return one.node })
		if err != nil {
			return nil, err
		}
		for node, values := range byNode {
			if samples[node] == nil {
				samples[node] = make([]telemetry.Sample, when.count)
			}
			for step, value := range values {
				if samples[node][step] == nil && !exported[node] && !math.IsNaN(value) {
					samples[node][step] = telemetry.Sample{}
				}
				if sample := samples[node][step]; sample != nil && !math.IsNaN(value) {
					sample[q.key] = value
				}
			}
		}
	}
	return samples, nil
}

// exportedSamples takes each node's step from one node_exporter: the one scraped
// last, as a pod that has moved leaves its old series behind for a while.
func exportedSamples(when steps, ages []series, queries []telemetry.ExporterQuery, replies [][]series, features []string) map[string][]telemetry.Sample {
	type scrape struct {
		age    float64
		target string
		values *telemetry.Exported
	}
	scrapes := map[string][]scrape{}
	for _, one := range ages {
		if one.node == "" {
			continue
		}
		if scrapes[one.node] == nil {
			scrapes[one.node] = make([]scrape, when.count)
		}
		for step, age := range one.values {
			if best := &scrapes[one.node][step]; when.fresh(age) && (best.values == nil || age < best.age) {
				*best = scrape{age, one.target, telemetry.NewExported()}
			}
		}
	}
	for i, reply := range replies {
		for _, one := range reply {
			for step, best := range scrapes[one.node] {
				if best.target == one.target && !math.IsNaN(one.values[step]) {
					queries[i].Store(best.values, one.labels, one.values[step])
				}
			}
		}
	}
	samples := make(map[string][]telemetry.Sample, len(scrapes))
	for node, steps := range scrapes {
		samples[node] = make([]telemetry.Sample, when.count)
		for step, best := range steps {
			if best.values != nil {
				samples[node][step] = best.values.Sample(features)
			}
		}
	}
	return samples
}

// merge joins the series that have the same name, leaving out those of no node.
// Where two exporters of a node overlap, the first counts. key is that of a user's query.
func (s *session) merge(key string, reply []series, name func(series) string) (map[string][]float64, error) {
	merged, byTarget := map[string][]float64{}, map[[2]string][]float64{}
	for _, one := range reply {
		if one.node == "" {
			continue
		}
		id := [2]string{name(one), one.target}
		if byTarget[id] == nil {
			byTarget[id] = one.values
		} else if fill(byTarget[id], one.values) {
			return nil, fmt.Errorf("%s.queries.%s gives several series for %s: aggregate them, as with sum by (instance)", s.field, key, id[0])
		}
		if merged[id[0]] == nil {
			merged[id[0]] = gaps(len(one.values))
		}
		fill(merged[id[0]], one.values)
	}
	return merged, nil
}

// fill closes gaps, and reports whether the two disagree anywhere.
func fill(values, from []float64) (clash bool) {
	for i, value := range from {
		if math.IsNaN(values[i]) {
			values[i] = value
		} else if !math.IsNaN(value) && value != values[i] {
			clash = true
		}
	}
	return clash
}

// meter is one node's power from one source.
type meter struct {
	telemetry.PowerQuery
	watts []float64
	// readings counts the steps that have power.
	readings int
}

// meters returns the best source of each node that has one: the widest scope,
// or the one given, and in it the first that covers at least half as many steps as any later.
func (s *session) meters(ctx context.Context, when steps, scope v1alpha1.PowerScope) (map[string]meter, error) {
	sources := slices.DeleteFunc(s.promQL.Power(), func(q telemetry.PowerQuery) bool { return scope != "" && q.Scope != string(scope) })
	var queries []query
	for _, source := range sources {
		queries = append(queries, query{promQL: source.PromQL})
	}
	if own, ok := s.spec.Queries[telemetry.PowerColumn]; ok {
		queries = []query{{string(own), telemetry.PowerColumn}}
		sources = []telemetry.PowerQuery{{Source: "queries." + telemetry.PowerColumn, Scope: cmp.Or(string(scope), sensor.ScopeWall)}}
	}
	replies, err := s.fetch(ctx, when, queries...)
	if err != nil {
		return nil, err
	}
	meters := map[string]meter{}
	for i, source := range sources {
		// Unless they are asked for, GPUs count only where no node has anything else.
		if source.Scope == telemetry.ScopeGPU && len(meters) > 0 {
			continue
		}
		byNode, err := s.merge(queries[i].key, replies[i], func(one series) string { return one.node })
		if err != nil {
			return nil, err
		}
		for node, watts := range byNode {
			m := meter{PowerQuery: source, watts: watts}
			for _, value := range watts {
				if value > 0 {
					m.readings++
				}
			}
			if best, found := meters[node]; m.readings > 2*best.readings && (!found || best.Scope == m.Scope) {
				meters[node] = m
			}
		}
	}
	return meters, nil
}
