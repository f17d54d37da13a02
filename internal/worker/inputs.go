package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/store"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// env gathers what is mounted.
func (t *task) env(ctx context.Context) (env kinds.Env, err error) {
	env = kinds.Env{Host: t.request.Hosts[run.Hash(t.Node)], Scratch: t.Scratch, Progress: func(phase string, done, total int) {
		t.progress.Store(new(fmt.Sprintf("%s, %d%%", phase, 100*done/max(total, 1))))
	}}
	if t.request.Model != nil {
		if env.Parent, _, err = t.model(); err != nil {
			return env, err
		}
	}
	switch data := t.resource.Object().Source(); {
	case t.Parts != "":
		env.Parts, err = t.parts()
	case data.ConfigMap != nil:
		env.Inputs, err = source.ConfigMap(t.Data, t.request.DataKey, t.request.DataSHA256)
	case data.PVC != nil:
		env.Inputs, err = t.volume(data.PVC.Path)
	default:
		err = t.download(ctx, &env)
	}
	return env, err
}

func (t *task) model() (*model.File, []byte, error) {
	data, err := store.ReadMounted(t.Model, t.request.Model.Digest)
	if err != nil {
		return nil, nil, err
	}
	file, err := model.Decode(data)
	return file, data, err
}

func (t *task) volume(pattern string) ([]table.Input, error) {
	root, err := os.OpenRoot(t.Data) // open until the process ends
	if err != nil {
		return nil, err
	}
	return source.Volume(root, pattern)
}

func (t *task) download(ctx context.Context, env *kinds.Env) (err error) {
	var credentials source.Credentials
	if t.Credentials != "" {
		if credentials, err = source.ReadCredentials(os.DirFS(t.Credentials)); err != nil {
			return err
		}
	}
	var fleet []telemetry.Node
	if t.Fleet != "" {
		result, err := readResult(t.Fleet)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(result.Fleet, &fleet); err != nil {
			return fmt.Errorf("reading the list of nodes: %w", err)
		}
	}
	return Download(ctx, t.resource, credentials, fleet, env)
}

// Download gives env the data of a resource that reads from a URL. It does nothing
// for one that makes its own data. Without a fleet, each instance is a node.
func Download(ctx context.Context, resource kinds.Resource, credentials source.Credentials, fleet []telemetry.Node, env *kinds.Env) (err error) {
	data := resource.Object().Source()
	if data.HTTP != nil {
		env.Inputs, err = source.HTTP(ctx, data.HTTP, credentials)
	}
	historian, ok := resource.(kinds.Historian)
	if data.Prometheus == nil || !ok {
		return err
	}
	request := historian.History()
	if request.End, request.Nodes = time.Now(), fleet; fleet != nil {
		request.GroupColumn = cmp.Or(request.GroupColumn, kinds.HardwareColumn)
	}
	history, err := source.ReadHistory(ctx, data.Prometheus, credentials, request)
	if err == nil {
		env.Inputs, env.Warnings, env.Origin = history.Inputs, history.Warnings, history.Source
	}
	return err
}

func readResult(name string) (result run.Result, err error) {
	data, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	return result, err
}

// parts reads the results of the collect tasks, and fails if none has data.
func (t *task) parts() ([]run.Part, error) {
	names, err := filepath.Glob(t.Parts)
	if err != nil {
		return nil, err
	}
	var parts []run.Part
	for _, name := range names {
		result, err := readResult(name)
		if err != nil || result.Part == nil {
			return nil, fmt.Errorf("%s is not the result of per-node work", filepath.Base(name))
		}
		parts = append(parts, *result.Part)
	}
	if len(parts) == 0 {
		return nil, errors.New("no per-node results are mounted")
	}
	slices.SortFunc(parts, func(a, b run.Part) int { return cmp.Or(cmp.Compare(a.Node, b.Node), a.Step-b.Step) })
	if !slices.ContainsFunc(parts, func(part run.Part) bool { return part.Failure == "" }) {
		return nil, fmt.Errorf("no node gave a result; %s: %s", parts[0].Node, parts[0].Failure)
	}
	return parts, nil
}
