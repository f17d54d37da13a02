package training

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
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
	spec := p.object.Source().HTTP
	if spec == nil || spec.SecretName == "" {
		return nil
	}
	secret := metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	err := p.live.Get(ctx, client.ObjectKey{Namespace: p.object.GetNamespace(), Name: string(spec.SecretName)}, &secret)
	switch {
	case apierrors.IsForbidden(err):
		return p.poll(v1alpha1.ReasonCredentialRefused,
			"spec.data.http.secretName: the manager may not check Secrets in namespace %s; add it to the chart's credentialNamespaces", p.object.GetNamespace())
	case client.IgnoreNotFound(err) != nil:
		return err
	case secret.Labels[v1alpha1.CredentialLabel] != "true":
		return p.poll(v1alpha1.ReasonCredentialRefused,
			"spec.data.http.secretName: there is no Secret %s with the label %s=true", spec.SecretName, v1alpha1.CredentialLabel)
	}
	return nil
}

// poll waits for something that no watch reports.
func (p *pass) poll(reason, format string, args ...any) error {
	p.wakeAt(p.now.Add(pollInterval))
	return waiting.because(reason, format, args...)
}
