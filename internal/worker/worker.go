// Package worker carries out one task of a run, inside its Job.
package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/store"
)

// Options say where the Job has mounted things. Those that a task does not need are empty.
type Options struct {
	// Request is the file with the [run.Request].
	Request string
	// Data, Credentials and Storage are the roots of spec.data, its Secret and spec.storage.pvc.
	Data, Credentials, Storage string
	// Model and Parts are globs for the request's model and the collected parts.
	Model, Parts string
	// Fleet is the file with the Nodes that series from Prometheus are matched to.
	Fleet   string
	Scratch string
	// Node is where this runs.
	Node string
}

// invalidError marks a failure that another try with the same input would repeat.
type invalidError struct{ error }

func (e invalidError) Unwrap() error { return e.error }

// blame takes an error from reading or fitting for bad input, unless it is known to be passing.
func blame(ctx context.Context, err error) error {
	if _, passing := errors.AsType[source.UnavailableError](err); passing || ctx.Err() != nil {
		return err
	}
	return invalidError{err}
}

// ExitCode tells the manager what sort of failure err is.
func ExitCode(err error) int {
	if errors.Is(err, model.ErrDamaged) {
		return run.ExitDamaged
	}
	if _, invalid := errors.AsType[invalidError](err); invalid {
		return run.ExitInvalid
	}
	return 1
}

const reportInterval = 5 * time.Second

type task struct {
	Options
	request    run.Request
	kind       kinds.Kind
	resource   kinds.Resource
	configMaps store.ConfigMaps
	// progress is the latest report of the kind.
	progress atomic.Pointer[string]
}

// Run does the task, and writes its result last.
func Run(ctx context.Context, writer client.Writer, options Options) error {
	t := &task{Options: options}
	data, err := os.ReadFile(options.Request)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &t.request); err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	if t.kind, t.resource, err = registry.Decode(t.request.Object); err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	t.configMaps = store.ConfigMaps{Writer: patient{writer}, Owner: t.resource.Object()}

	stage, known := map[run.Stage]func(context.Context) (*run.Result, error){
		run.Collect: t.collect, run.Fit: t.fit, run.Answer: t.answer,
	}[t.request.Stage]
	if !known {
		return fmt.Errorf("unknown stage %q", t.request.Stage)
	}
	stopReporting := t.report(ctx)
	result, err := stage(ctx)
	stopReporting()
	if err != nil {
		return err
	}
	return t.configMaps.SaveResult(ctx, t.request.Run, t.request.Task, result)
}

// report passes the kind's progress to the log and the manager every few seconds, until it is stopped.
func (t *task) report(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var reporting sync.WaitGroup
	reporting.Go(func() {
		var last string
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			if progress := t.progress.Load(); progress != nil && *progress != last {
				last = *progress
				slog.Info(last)
				_ = t.configMaps.SaveProgress(ctx, t.request.Run, t.request.Task, last) // the work matters more
			}
		}, reportInterval)
	})
	return func() {
		cancel()
		reporting.Wait()
	}
}

func (t *task) collect(ctx context.Context) (*run.Result, error) {
	collector, ok := t.resource.(kinds.Collector)
	if !ok || t.request.Step == nil {
		return nil, fmt.Errorf("%s has no per-node work", t.kind.Name)
	}
	env, err := t.env(ctx)
	if err != nil {
		return nil, blame(ctx, err)
	}
	step := *t.request.Step
	data, err := collector.Collect(ctx, env, step)
	if err != nil {
		return nil, blame(ctx, err)
	}
	return &run.Result{Part: &run.Part{Node: step.Node.Name, Step: step.Index, Data: data}}, nil
}

func (t *task) fit(ctx context.Context) (*run.Result, error) {
	env, err := t.env(ctx)
	if err != nil {
		return nil, blame(ctx, err)
	}
	trained, err := Train(ctx, t.resource, env, t.request.Questions)
	if err != nil {
		return nil, blame(ctx, err)
	}
	stored := trained.Result.Model
	stored.Node = t.Node
	if t.Storage == "" || t.kind.Served {
		if stored.Location, err = t.saveToConfigMaps(ctx, trained.Data); err != nil {
			return nil, err
		}
	}
	if t.Storage != "" {
		if err := t.saveToVolume(trained, stored); err != nil {
			return nil, fmt.Errorf("storing the model: %w", err)
		}
	}
	return trained.Result, nil
}

func (t *task) answer(ctx context.Context) (*run.Result, error) {
	file, data, err := t.model()
	if err != nil {
		return nil, err
	}
	result, err := describe(ctx, t.resource, file, data, t.request.Questions)
	if err != nil {
		return nil, err
	}
	result.Model.Location = t.request.Model.Location
	if t.kind.Served {
		// A pin may bring back a model that only its volume still has.
		_, err = t.saveToConfigMaps(ctx, data)
	}
	return result, err
}

func (t *task) saveToConfigMaps(ctx context.Context, data []byte) (string, error) {
	location, err := t.configMaps.Save(ctx, data)
	switch {
	case !errors.Is(err, store.ErrTooLarge):
		return location, err
	case t.kind.Served:
		return "", invalidError{fmt.Errorf("%w, and the manager reads it from there: split its groups over several resources", err)}
	default:
		return "", invalidError{fmt.Errorf("%w: set spec.storage.pvc", err)}
	}
}

func (t *task) saveToVolume(trained *Trained, stored *v1alpha1.StoredModel) error {
	object := t.resource.Object()
	storage := object.Lifecycle().Storage
	directory := store.Directory{Root: t.Storage, Owner: object}
	if err := directory.Tidy(); err != nil {
		return err
	}
	for suffix, content := range trained.Beside {
		if err := directory.Write(stored.Digest, suffix, content); err != nil {
			return err
		}
	}
	if err := directory.Write(stored.Digest, store.ModelSuffix, store.Bytes(trained.Data)); err != nil {
		return err
	}
	stored.Location = store.Location(object, storage.Claim(), stored.Digest)
	return directory.Prune(int(storage.Keep), append(t.request.Protected, stored.Digest)...)
}
