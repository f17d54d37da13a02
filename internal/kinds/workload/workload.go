// Package workload is the WorkloadTrace kind: a hidden Markov model of I/O,
// synthetic load from it, and how fast a disk must be to serve that.
package workload

import (
	"encoding/json"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/source"
)

const kindName = "WorkloadTrace"

// Kind is the WorkloadTrace kind.
var Kind = kinds.Kind{
	Name:    kindName,
	New:     func() kinds.Resource { return resource{&v1alpha1.WorkloadTrace{}} },
	Wrap:    func(object v1alpha1.Object) kinds.Resource { return resource{object.(*v1alpha1.WorkloadTrace)} },
	Predict: predict,
	Report:  draw,
}

// Random streams.
const (
	fitStream = iota
	fidelityStream
	replayStream
	sizingStream
	binStream
	requestStream
)

type resource struct{ *v1alpha1.WorkloadTrace }

var (
	_ kinds.Answerer  = resource{}
	_ kinds.Continuer = resource{}
	_ kinds.Historian = resource{}
)

func (r resource) Object() v1alpha1.Object { return r.WorkloadTrace }

func (r resource) FitInputs() string { return run.Hash(r.Spec.WorkloadFit) }

// Continues holds for update: Refit too, since the window may reach back further than the files do.
func (resource) Continues() bool { return true }

func (r resource) History() source.Request { return source.Request{Disks: true, Disk: r.Spec.Disk} }

func (r resource) SetFindings(documents ...json.RawMessage) error {
	return kinds.Overlay(&r.Status.WorkloadFindings, documents)
}
