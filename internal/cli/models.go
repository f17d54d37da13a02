package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/store"
)

const modelHelp = `MODEL is a file, or KIND/NAME for the model that a resource in the cluster serves.
One that lies only on a volume is read through a short-lived pod.`

// modelFinder resolves a MODEL argument.
type modelFinder struct{ cluster }

func (m *modelFinder) open(ctx context.Context, name string) (*model.File, []byte, error) {
	data, err := os.ReadFile(name)
	if _, _, unknown := splitReference(name); unknown == nil && errors.Is(err, fs.ErrNotExist) {
		var found *remote
		if found, err = m.served(ctx, name); err == nil {
			data, err = m.fetch(ctx, found)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	file, err := model.Decode(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, data, nil
}

// served finds a resource that has a model.
func (m *modelFinder) served(ctx context.Context, reference string) (*remote, error) {
	found, err := m.find(ctx, reference)
	if err == nil && found.object.State().Model == nil {
		err = fmt.Errorf("%s has no model yet: %s", reference, readyMessage(found.object))
	}
	return found, err
}

func (m *modelFinder) fetch(ctx context.Context, found *remote) ([]byte, error) {
	served := found.object.State().Model
	if found.kind.InConfigMaps(served) {
		return store.ConfigMaps{Reader: found.client, Owner: found.object}.Load(ctx, served)
	}
	var data bytes.Buffer
	if err := m.copyFromVolume(ctx, found, store.ModelSuffix, &data); err != nil {
		return nil, err
	}
	return data.Bytes(), model.Verify(data.Bytes(), served.Digest)
}
