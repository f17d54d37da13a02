package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	"golang.org/x/sync/errgroup"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

const (
	// maxSteps is the most that one request asks for. Prometheus allows 11,000, but
	// in some releases the cost of timestamp() grows with their square.
	maxSteps = 1000
	// maxValues bounds the series times the steps of one query.
	maxValues   = 20_000_000
	maxWarnings = 10
)

// Prometheus is a server that knows about nodes. It is safe for concurrent use.
type Prometheus struct {
	// field is where the resource describes it.
	field  string
	spec   *v1alpha1.PrometheusServer
	client *promClient
	api    promv1.API
	promQL telemetry.PromQL
}

// NewPrometheus checks a spec without connecting. field, such as
// spec.publish.prometheus, begins every error.
func NewPrometheus(field string, spec *v1alpha1.PrometheusServer, credentials Credentials) (*Prometheus, error) {
	client, err := newPromClient(spec, credentials)
	if err != nil {
		return nil, fmt.Errorf("%s.%w", field, err)
	}
	promQL, err := telemetry.NewPromQL(spec.NodeLabel, spec.MatchLabels)
	if err != nil {
		return nil, fmt.Errorf("%s.%w", field, err)
	}
	for name := range spec.Queries {
		if !model.LegacyValidation.IsValidLabelName(name) || slices.Contains([]string{telemetry.TimeColumn, telemetry.NodeColumn, telemetry.ScopeColumn}, name) {
			return nil, fmt.Errorf("%s.queries: %q cannot be the name of a feature", field, table.Shorten(name))
		}
	}
	return &Prometheus{field: field, spec: spec, client: client, api: promv1.NewAPI(client), promQL: promQL}, nil
}

// steps are the times that a query is asked for. The zero step is the server's present.
type steps struct {
	start time.Time
	step  time.Duration
	count int
}

var present = steps{count: 1}

func (s steps) at(i int) time.Time { return s.start.Add(time.Duration(i) * s.step) }

func (s steps) slice(from, to int) steps { return steps{s.at(from), s.step, min(to, s.count) - from} }

// series has a value for each step, NaN where there is none.
type series struct {
	labels model.Metric
	values []float64
	// node is "" if it matches none, and target tells the exporters of one node apart.
	node, target string
}

// session is one reading of a server, for one list of nodes.
type session struct {
	*Prometheus
	matcher *telemetry.Matcher
	// adopt is set if a series that matches no node is a node of its own.
	adopt bool

	mutex               sync.Mutex
	warnings, unmatched map[string]bool
}

func (p *Prometheus) session(nodes []telemetry.Node) *session {
	return &session{Prometheus: p, matcher: telemetry.NewMatcher(p.spec.NodeLabel, nodes), adopt: len(nodes) == 0, warnings: map[string]bool{}, unmatched: map[string]bool{}}
}

func (s *session) warn(format string, args ...any) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.warnings[fmt.Sprintf(format, args...)] = true
}

// report returns the warnings so far, the unmatched series first.
func (s *session) report() []string {
	var warnings []string
	if len(s.unmatched) > 0 {
		warnings = append(warnings, fmt.Sprintf("series of %s match no node; set %s.nodeLabel to a label with the node's name or address", listKeys(s.unmatched), s.field))
	}
	warnings = append(warnings, slices.Sorted(maps.Keys(s.warnings))...)
	if over := len(warnings) - maxWarnings; over > 0 {
		warnings = append(warnings[:maxWarnings], fmt.Sprintf("%d more warnings", over))
	}
	return warnings
}

// empty is the error for a server that lacks what is needed, so far.
func (s *session) empty(format string, args ...any) error {
	return UnavailableError{errors.New(strings.Join(append([]string{s.field + ": " + fmt.Sprintf(format, args...)}, s.report()...), "; "))}
}

func listKeys[V any](set map[string]V) string { return table.List(slices.Sorted(maps.Keys(set))) }

// query is PromQL, with its key in spec.queries if it is the user's.
type query struct{ promQL, key string }

// fetch asks several queries, and matches the replies to nodes.
func (s *session) fetch(ctx context.Context, when steps, queries ...query) ([][]series, error) {
	replies := make([][]series, len(queries))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for i, q := range queries {
		group.Go(func() error {
			found := map[model.Fingerprint]series{}
			if err := s.ask(ctx, q.promQL, when, 0, when.count, found); err != nil {
				return s.failure(q.key, err)
			}
			for _, fingerprint := range slices.Sorted(maps.Keys(found)) {
				replies[i] = append(replies[i], found[fingerprint])
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, reply := range replies {
		for i := range reply {
			reply[i].node, reply[i].target = s.match(reply[i].labels), s.matcher.Target(reply[i].labels)
		}
	}
	return replies, nil
}

func (s *session) match(labels model.Metric) string {
	node := s.matcher.Match(labels)
	if node == "" && s.adopt {
		node = s.matcher.Adopt(labels)
	}
	if identity := s.matcher.Identity(labels); identity == "" {
		s.unmatched["a query without a node label"] = true
	} else if node == "" {
		s.unmatched[s.client.secrets.Replace(identity)] = true
	}
	return node
}

// ask fills in the steps from one index to another, in halves for as long as they are too many for the server.
func (s *session) ask(ctx context.Context, promQL string, when steps, from, to int, found map[model.Fingerprint]series) error {
	var matrix model.Matrix
	err := errTooLarge
	if to-from <= maxSteps {
		matrix, err = s.request(ctx, promQL, when.slice(from, to))
	}
	if middle := (from + to) / 2; middle > from && tooMuch(err) {
		if err := s.ask(ctx, promQL, when, from, middle, found); err != nil {
			return err
		}
		return s.ask(ctx, promQL, when, middle, to, found)
	}
	for _, stream := range matrix {
		fingerprint := stream.Metric.Fingerprint()
		if found[fingerprint].values == nil {
			if (len(found)+1)*when.count > maxValues {
				return fmt.Errorf("a query gives more than %d values: shorten range or lengthen step", maxValues)
			}
			found[fingerprint] = series{labels: stream.Metric, values: gaps(when.count)}
		}
		values := found[fingerprint].values
		for _, point := range stream.Values {
			i := 0
			if when.step > 0 {
				i = int(math.Round(float64(point.Timestamp.Time().Sub(when.start)) / float64(when.step)))
			}
			if value := float64(point.Value); i >= from && i < to && !math.IsInf(value, 0) {
				values[i] = value
			}
		}
	}
	return err
}

func gaps(count int) []float64 { return slices.Repeat([]float64{math.NaN()}, count) }

func tooMuch(err error) bool {
	refusal, ok := errors.AsType[*promv1.Error](err)
	return errors.Is(err, errTooLarge) || ok && (strings.Contains(refusal.Msg, "too many samples") || strings.Contains(refusal.Msg, "exceeded maximum resolution"))
}

func (s *session) request(ctx context.Context, promQL string, when steps) (matrix model.Matrix, err error) {
	var value model.Value
	var warnings promv1.Warnings
	if when.step == 0 {
		value, warnings, _, err = s.api.Query(ctx, promQL, time.Time{})
	} else {
		value, warnings, _, err = s.api.QueryRange(ctx, promQL, promv1.Range{Start: when.start, End: when.at(when.count - 1), Step: when.step})
	}
	if err != nil {
		return nil, err
	}
	s.pass(warnings)
	if vector, ok := value.(model.Vector); ok && when.step == 0 {
		for _, sample := range vector {
			if sample != nil && sample.Histogram == nil {
				matrix = append(matrix, &model.SampleStream{Metric: sample.Metric, Values: []model.SamplePair{{Value: sample.Value}}})
			}
		}
		return matrix, nil
	}
	if matrix, ok := value.(model.Matrix); ok && when.step > 0 && !slices.Contains(matrix, nil) {
		return matrix, nil
	}
	return nil, errors.New("the result is not an instant vector")
}

func (s *session) pass(warnings promv1.Warnings) {
	for _, warning := range warnings {
		s.warn("Prometheus warns: %s", s.client.clean(warning))
	}
}

// failure names the field, and keeps nothing of err that could hold a credential.
func (s *session) failure(key string, err error) error {
	field, text := s.field, err.Error()
	_, passing := errors.AsType[UnavailableError](err)
	if refusal, ok := errors.AsType[*promv1.Error](err); ok && refusal.Type == promv1.ErrBadResponse {
		text = "url does not answer as the Prometheus API does: " + refusal.Msg
	} else if key != "" && !passing {
		field += ".queries." + key
	}
	err = fmt.Errorf("%s: %s", field, s.client.clean(text))
	if passing {
		return UnavailableError{err}
	}
	return err
}
