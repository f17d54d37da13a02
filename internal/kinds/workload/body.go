package workload

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/trace"
	"github.com/joulemap/joulemap/ml/hmm"
)

// body is what a WorkloadTrace's file holds.
type body struct {
	// Reading is how the files were read, with the bin filled in.
	Reading v1alpha1.TraceReading `json:"reading"`
	Model   *hmm.Model            `json:"model"`
	// Shapes has an entry for each trace of Model.
	Shapes []shape `json:"shapes"`
}

// shape is what a trace has besides its counts.
type shape struct {
	Columns []string    `json:"columns"`
	Sizes   trace.Sizes `json:"sizes"`
}

// member is one trace of a model.
type member struct {
	*hmm.Trace
	shape
	// index is its place in the model.
	index int
}

func open(file *model.File) (*body, error) {
	var b body
	return &b, file.Unpack(kindName, &b)
}

// Validate implements [model.Validator].
func (b *body) Validate() error {
	if b.Model == nil || len(b.Shapes) == 0 || len(b.Shapes) != len(b.Model.Traces()) || b.bin() <= 0 {
		return errors.New("it lacks its traces or the length of their bins")
	}
	for _, m := range b.members() {
		if _, columns := m.Dims(); columns != len(m.Columns) {
			return fmt.Errorf("trace %q has the wrong number of columns", m.Name())
		}
		if slices.ContainsFunc(slices.Concat(m.Sizes.Reads, m.Sizes.Writes), func(size trace.Size) bool {
			return size.Bytes < 1 || size.Bytes > trace.MaxRequestBytes || size.Requests < 1
		}) {
			return fmt.Errorf("trace %q has impossible request sizes", m.Name())
		}
	}
	return nil
}

func (b *body) bin() time.Duration { return b.Reading.Bin.Value() }

func (b *body) members() []member {
	var members []member
	for i, t := range b.Model.Traces() {
		members = append(members, member{t, b.Shapes[i], i})
	}
	return members
}

func (b *body) byName() map[string]member {
	named := map[string]member{}
	for _, m := range b.members() {
		named[m.Name()] = m
	}
	return named
}

// busiest returns the traces by falling mean load.
func (b *body) busiest() []member {
	members := b.members()
	means := make([]float64, len(members))
	for i, m := range members {
		means[i] = m.mean()
	}
	slices.SortStableFunc(members, func(p, q member) int { return cmp.Compare(means[q.index], means[p.index]) })
	return members
}

// mean returns the requests in an average bin.
func (m member) mean() float64 {
	bins, _ := m.Dims()
	return mat.Sum(m.Window()) / float64(bins)
}

// find returns the trace of this name, or the one that a file of this name makes.
func (b *body) find(name string) (member, error) {
	if m, found := trace.Find(b.byName(), name); found {
		return m, nil
	}
	return member{}, fmt.Errorf("there is no trace %q among %s", name, b.names())
}

func (b *body) names() string {
	var names []string
	for _, t := range b.Model.Traces() {
		names = append(names, t.Name())
	}
	return table.List(names)
}
