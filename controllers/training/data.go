package training

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/nodes"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/table"
)

// resolvedData is the content of a ConfigMap source. It is empty for other sources.
type resolvedData struct{ key, checksum string }

func (p *pass) resolveData(ctx context.Context) (resolvedData, error) {
	spec := p.object.Source().ConfigMap
	if spec == nil {
		return resolvedData{}, nil
	}
	var configMap corev1.ConfigMap
	err := p.live.Get(ctx, client.ObjectKey{Namespace: p.object.GetNamespace(), Name: string(spec.Name)}, &configMap)
	if apierrors.IsNotFound(err) {
		return resolvedData{}, waiting.because(v1alpha1.ReasonDataNotFound, "spec.data.configMap.name: there is no ConfigMap %s", spec.Name)
	} else if err != nil {
		return resolvedData{}, err
	}
	files := map[string][]byte{}
	maps.Copy(files, configMap.BinaryData)
	for key, text := range configMap.Data {
		files[key] = []byte(text)
	}
	key, keys := spec.Key, slices.Sorted(maps.Keys(files))
	if key == "" && len(keys) == 1 {
		key = keys[0]
	}
	content, found := files[key]
	if !found {
		return resolvedData{}, waiting.because(v1alpha1.ReasonDataNotFound,
			"spec.data.configMap.key: %q is not among the keys of ConfigMap %s: %s", key, spec.Name, table.List(keys))
	}
	return resolvedData{key, source.Checksum(content)}, nil
}

// checkCredential lets a Secret be sent to a URL only if its owner has labelled it for that.
func (p *pass) checkCredential(ctx context.Context) error {
	name := p.object.Source().SecretName()
	if name == "" {
		return nil
	}
	_, err := nodes.Credential(ctx, p.live, p.object.GetNamespace(), name)
	if refusal, ok := errors.AsType[*kinds.Refusal](err); ok {
		return p.poll(refusal.Reason, "spec.data: %s", refusal.Message)
	}
	return err
}

// poll waits for something that no watch reports.
func (p *pass) poll(reason, format string, args ...any) error {
	p.wakeAt(p.now.Add(pollInterval))
	return waiting.because(reason, format, args...)
}
