package store

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
)

const (
	// Key is the one key of every ConfigMap made here.
	Key = "data"
	// MaxConfigMapBytes is the size of the largest model that ConfigMaps take.
	MaxConfigMapBytes = 16 << 20

	chunkBytes = 950 << 10
)

// ErrTooLarge marks a model of more than MaxConfigMapBytes.
var ErrTooLarge = fmt.Errorf("ConfigMaps hold at most %d MiB", MaxConfigMapBytes>>20)

// ConfigMaps holds one resource's models and results in immutable ConfigMaps
// that the resource owns. Writing needs no right but create.
type ConfigMaps struct {
	// Reader must not be a cache.
	Reader client.Reader
	Writer client.Writer
	Owner  v1alpha1.Object
}

// ChunkNames returns the ConfigMaps that hold a model, in order.
func ChunkNames(owner v1alpha1.Object, stored *v1alpha1.StoredModel) []string {
	names := make([]string, (min(max(stored.Bytes, 1), MaxConfigMapBytes)+chunkBytes-1)/chunkBytes)
	for i := range names {
		names[i] = run.Child(owner, "model", stored.Digest).Name + "-" + strconv.Itoa(i)
	}
	return names
}

// ResultName returns the ConfigMap that holds a task's result.
func ResultName(owner v1alpha1.Object, task string) string {
	return run.Child(owner, "result", task).Name
}

// Save stores a model and returns its location.
func (c ConfigMaps) Save(ctx context.Context, data []byte) (string, error) {
	if len(data) > MaxConfigMapBytes {
		return "", fmt.Errorf("the model takes %.1f MiB, but %w", float64(len(data))/(1<<20), ErrTooLarge)
	}
	names := ChunkNames(c.Owner, &v1alpha1.StoredModel{Digest: model.Digest(data), Bytes: int64(len(data))})
	for i, chunk := range slices.Collect(slices.Chunk(data, chunkBytes)) {
		if err := c.create(ctx, c.meta(names[i], ""), chunk); err != nil {
			return "", fmt.Errorf("storing the model: %w", err)
		}
	}
	return "configmap://" + c.Owner.GetNamespace() + "/" + names[0], nil
}

// Load returns a model's verified bytes, or an error that wraps [model.ErrDamaged].
func (c ConfigMaps) Load(ctx context.Context, stored *v1alpha1.StoredModel) ([]byte, error) {
	var data []byte
	for _, name := range ChunkNames(c.Owner, stored) {
		chunk, err := c.get(ctx, name)
		if apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("%w: ConfigMap %s is gone", model.ErrDamaged, name)
		} else if err != nil {
			return nil, err
		}
		data = append(data, chunk...)
	}
	return data, model.Verify(data, stored.Digest)
}

// SaveResult records that a task of a run is done.
func (c ConfigMaps) SaveResult(ctx context.Context, runID, task string, result *run.Result) error {
	if err := c.create(ctx, c.meta(ResultName(c.Owner, task), runID), run.JSON(result)); err != nil {
		return fmt.Errorf("storing the result: %w", err)
	}
	return nil
}

// ProgressPrefix begins the names of a task's progress reports, which sort by time.
func ProgressPrefix(owner v1alpha1.Object, task string) string {
	return run.Child(owner, "progress", task).Name + "-"
}

var progressName = regexp.MustCompile(`-progress-[0-9a-f]{12}-[0-9]+$`)

// IsProgress reports whether a ConfigMap is a progress report.
func IsProgress(name string) bool { return progressName.MatchString(name) }

// SaveProgress says how far a task is, where a cache of metadata can see it. A
// worker can only create, so each report is a new ConfigMap.
func (c ConfigMaps) SaveProgress(ctx context.Context, runID, task, progress string) error {
	meta := c.meta(ProgressPrefix(c.Owner, task)+strconv.FormatInt(time.Now().Unix(), 10), runID)
	meta.Annotations = map[string]string{v1alpha1.ProgressAnnotation: progress}
	return c.create(ctx, meta, nil)
}

// Result returns a task's result, or nil if there is none that can be read.
func (c ConfigMaps) Result(ctx context.Context, task string) (*run.Result, error) {
	data, err := c.get(ctx, ResultName(c.Owner, task))
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	var result run.Result
	if json.Unmarshal(data, &result) != nil {
		return nil, c.Delete(ctx, ResultName(c.Owner, task)) // so that the task can write it again
	}
	return &result, nil
}

// Delete removes ConfigMaps that may be gone already.
func (c ConfigMaps) Delete(ctx context.Context, names ...string) error {
	for _, name := range names {
		var configMap corev1.ConfigMap
		configMap.Namespace, configMap.Name = c.Owner.GetNamespace(), name
		if err := c.Writer.Delete(ctx, &configMap); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

func (c ConfigMaps) meta(name, runID string) metav1.ObjectMeta {
	meta := run.Child(c.Owner, "", "")
	meta.Name = name
	if runID != "" {
		meta.Labels[v1alpha1.RunLabel] = runID
	}
	return meta
}

// create accepts that the ConfigMap exists: a repeated task writes the same
// names, and the reader verifies the content.
func (c ConfigMaps) create(ctx context.Context, meta metav1.ObjectMeta, data []byte) error {
	return client.IgnoreAlreadyExists(c.Writer.Create(ctx,
		&corev1.ConfigMap{ObjectMeta: meta, Immutable: new(true), BinaryData: map[string][]byte{Key: data}}))
}

func (c ConfigMaps) get(ctx context.Context, name string) ([]byte, error) {
	var configMap corev1.ConfigMap
	err := c.Reader.Get(ctx, client.ObjectKey{Namespace: c.Owner.GetNamespace(), Name: name}, &configMap)
	return configMap.BinaryData[Key], err
}
