// Package kinds is what the lifecycle needs from a kind of resource. A kind has
// no Kubernetes client: it fits data into a model and predicts from one.
// Everything else is an optional interface of its [Resource].
package kinds

import (
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/store"
	"github.com/joulemap/joulemap/internal/table"
)

// Kind is one kind of resource.
type Kind struct {
	// Name is the kind as manifests spell it.
	Name string
	// New returns an empty resource to decode into.
	New func() Resource
	// Wrap gives an object of this kind its behaviour.
	Wrap func(object v1alpha1.Object) Resource
	// Predict answers each row of a stream from a stored model.
	Predict func(ctx context.Context, file *model.File, rows table.Stream) error
	// Report returns the figures and pictures of a stored model.
	Report func(ctx context.Context, request report.Request) (*report.Page, error)
	// Collected, if set, returns as CSV the table that a model's per-node work gathered.
	Collected func(file *model.File) ([]byte, error)
	// Served is set if the manager reads the models, which are then always in ConfigMaps.
	Served bool
	// NodeKeys are the labels and annotations that its resources may put on Nodes.
	NodeKeys []string
}

// InConfigMaps reports whether ConfigMaps hold a model, alone or beside a volume.
func (k Kind) InConfigMaps(stored *v1alpha1.StoredModel) bool {
	return k.Served || store.Claim(stored) == ""
}

// Resource is one object, with the behaviour of its kind.
type Resource interface {
	Object() v1alpha1.Object
	// FitInputs is the [run.Hash] of the kind's own fields that shape the model.
	// The lifecycle adds the data source and the seed.
	FitInputs() string
	// Fit learns a model. Its errors count as bad input, and so name a file, row or field.
	Fit(ctx context.Context, env Env) (*Fitted, error)
	// SetFindings replaces the kind's own status fields with those in the documents.
	SetFindings(documents ...json.RawMessage) error
}

// Env is what a worker gives a kind to work with.
type Env struct {
	// Inputs are the files of spec.data. There are none when parts were collected instead.
	Inputs []table.Input
	// Origin names the exporters behind data from Prometheus.
	Origin string
	// Warnings come from the source of Inputs. The worker adds them to the status.
	Warnings []string
	// Parts are the results of a [Collector]'s steps, by node and step. At least one has data.
	Parts []run.Part
	// Parent is the model that a [Continuer] goes on from, or nil.
	Parent *model.File
	// Host describes the node, in collect steps and in the fits of a [Metered] resource.
	Host run.Host
	// Scratch is an empty directory on the node's disk.
	Scratch string
	// Progress hears how far a named phase of the work has come.
	Progress func(phase string, done, total int)
}

// Fitted is the outcome of a fit.
type Fitted struct {
	File *model.File
	// Took is the time from parsed data to the finished model.
	Took time.Duration
	// Measured are status fields that describe this fit, such as times and node
	// names, which the model must not hold.
	Measured json.RawMessage
	// NotPromoted says why the model should not take the place of [Env.Parent].
	NotPromoted string
	// Beside are files to write next to a model on a volume, by their suffix.
	Beside map[string]func(io.Writer) error
}

// Answerer is a resource that puts questions to its model. Changing them never refits.
type Answerer interface {
	// Questions returns what the spec asks, or nil. nodes are those that the resource publishes to.
	Questions(nodes []*corev1.Node) json.RawMessage
	// Answer returns status fields. Its errors count as bad questions.
	Answer(ctx context.Context, file *model.File, questions json.RawMessage) (json.RawMessage, error)
}

// Continuer is a resource whose fits go on from, or are judged against, the last
// promoted model with the same inputs.
type Continuer interface {
	Continues() bool
}

// Historian is a resource that can learn from spec.data.prometheus.
type Historian interface {
	// History says what to read, but for the end of the range and the nodes.
	History() source.Request
}

// Collector is a resource that can do work on each of several nodes before the fit.
type Collector interface {
	// Plan returns the per-node work, or nil if this spec has none.
	Plan() *Plan
	// Collect does one step on its node and returns [run.Part.Data].
	Collect(ctx context.Context, env Env, step run.Step) ([]byte, error)
}

// Plan is per-node work. Steps run one at a time on a node, each as its own Job.
type Plan struct {
	// Selector chooses the nodes, among those that spec.training allows.
	Selector *metav1.LabelSelector
	Steps    int
	// MeteredBy, if set, keeps one node with a meter from each group, as [GroupOf] names them.
	MeteredBy string
}

// PodShaper is a resource that adjusts its workers' pods.
type PodShaper interface {
	// ShapePod gets the finished pod, whose first container is the worker.
	ShapePod(pod *corev1.PodSpec, request *run.Request, images Images)
}

// Images are the installation's builds of Joulemap.
type Images struct {
	Worker string
	// CUDA is the build that can use a GPU, or "" if the installation has none.
	CUDA string
}

// Metered is a resource whose fits need [Env.Host].
type Metered interface {
	Metered() bool
}

// Privileged is a resource whose spec can ask for more than a tenant may do.
type Privileged interface {
	// Privilege names what this spec may do only in a trusted namespace, such as "run its own image", or returns "".
	Privilege() string
}

// Rand returns the random source that spec.training.seed and a stream number
// determine. Give each use its own stream, so that one does not shift another.
func Rand(object v1alpha1.Object, stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(ptr.Deref(object.Lifecycle().Training.Seed, 1)), stream))
}

// Round keeps so many significant digits of a figure that people will read.
func Round(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // it reads its own output
	return rounded
}

// Overlay sets findings to its zero value, then to the fields of each document.
func Overlay[T any](findings *T, documents []json.RawMessage) error {
	// Decoding one after another into findings would mix the entries of their lists.
	fields := map[string]json.RawMessage{}
	for _, document := range documents {
		if len(document) == 0 {
			continue
		}
		if err := json.Unmarshal(document, &fields); err != nil {
			return err
		}
	}
	*findings = *new(T)
	return json.Unmarshal(run.JSON(fields), findings)
}

// FitHash names everything that shapes a resource's model. checksum is that of
// the content of a ConfigMap source, which stands in for its name.
func FitHash(resource Resource, checksum string) string {
	object := resource.Object()
	data := object.Source().DeepCopy()
	data.ConfigMap = nil
	if data.HTTP != nil {
		data.HTTP.SecretName = ""
	}
	if data.Prometheus != nil {
		data.Prometheus.SecretName, data.Prometheus.Timeout = "", ""
	}
	return run.Hash(struct {
		Fields   string         `json:"fields"`
		Data     *v1alpha1.Data `json:"data"`
		Checksum string         `json:"checksum,omitempty"`
		Seed     *int64         `json:"seed"`
	}{resource.FitInputs(), data, checksum, object.Lifecycle().Training.Seed})
}
