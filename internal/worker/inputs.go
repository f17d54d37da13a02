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

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/store"
	"github.com/joulemap/joulemap/internal/table"
)

// env gathers what is mounted.
func (t *task) env(ctx context.Context) (env kinds.Env, err error) {
	env = kinds.Env{Host: t.request.Hosts[run.Hash(t.Node)], Scratch: t.Scratch, Progress: t.Progress}
	if t.request.Model != nil {
		if env.Parent, _, err = t.model(); err != nil {
			return env, err
		}
	}
	if t.Parts != "" {
		env.Parts, err = t.parts()
	} else {
		env.Inputs, err = t.inputs(ctx)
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

func (t *task) inputs(ctx context.Context) ([]table.Input, error) {
	switch data := t.resource.Object().Source(); {
	case data.ConfigMap != nil:
		return source.ConfigMap(t.Data, t.request.DataKey, t.request.DataSHA256)
	case data.PVC != nil:
		root, err := os.OpenRoot(t.Data) // open until the process ends
		if err != nil {
			return nil, err
		}
		return source.Volume(root, data.PVC.Path)
	case data.HTTP != nil:
		var credentials source.Credentials
		if t.Credentials != "" {
			var err error
			if credentials, err = source.ReadCredentials(os.DirFS(t.Credentials)); err != nil {
				return nil, err
			}
		}
		return source.HTTP(ctx, data.HTTP, credentials)
	}
	return nil, nil // the kind makes its own data
}

// parts reads the results of the collect tasks, and fails if none has data.
func (t *task) parts() ([]run.Part, error) {
	names, err := filepath.Glob(t.Parts)
	if err != nil {
		return nil, err
	}
	var parts []run.Part
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var result run.Result
		if json.Unmarshal(data, &result) != nil || result.Part == nil {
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
