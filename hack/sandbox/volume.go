package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// prepare fills a volume, and returns its folder.
func (p *pod) prepare(volume corev1.Volume) (string, error) {
	var sources []corev1.VolumeProjection
	switch {
	case volume.HostPath != nil:
		return filepath.Join(p.node.root, volume.HostPath.Path), nil
	case volume.PersistentVolumeClaim != nil:
		return p.node.sandbox.ClaimDir(p.wanted, p.Namespace, volume.PersistentVolumeClaim.ClaimName)
	case volume.EmptyDir != nil:
	case volume.Projected != nil:
		sources = volume.Projected.Sources
	case volume.ConfigMap != nil:
		v := volume.ConfigMap
		sources = []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: v.LocalObjectReference, Items: v.Items, Optional: v.Optional,
		}}}
	case volume.Secret != nil:
		v := volume.Secret
		sources = []corev1.VolumeProjection{{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: v.SecretName}, Items: v.Items, Optional: v.Optional,
		}}}
	case volume.DownwardAPI != nil:
		sources = []corev1.VolumeProjection{{DownwardAPI: &corev1.DownwardAPIProjection{Items: volume.DownwardAPI.Items}}}
	default:
		return "", errors.New("the sandbox does not support this type of volume")
	}

	files := map[string][]byte{}
	for _, source := range sources {
		projected, err := p.project(source)
		if err != nil {
			return "", err
		}
		maps.Copy(files, projected)
	}
	dir := filepath.Join(p.dir, "volumes", volume.Name)
	return dir, writeFiles(dir, files)
}

// project returns the files of one source, by path.
func (p *pod) project(source corev1.VolumeProjection) (map[string][]byte, error) {
	switch {
	case source.ConfigMap != nil:
		data, err := p.configMap(source.ConfigMap.Name, source.ConfigMap.Optional)
		if err != nil {
			return nil, err
		}
		return pickItems(data, source.ConfigMap.Items, source.ConfigMap.Optional)
	case source.Secret != nil:
		data, err := p.secret(source.Secret.Name, source.Secret.Optional)
		if err != nil {
			return nil, err
		}
		return pickItems(data, source.Secret.Items, source.Secret.Optional)
	case source.DownwardAPI != nil:
		return p.downwardFiles(source.DownwardAPI.Items)
	case source.ServiceAccountToken != nil:
		token, err := p.token(source.ServiceAccountToken)
		return map[string][]byte{source.ServiceAccountToken.Path: []byte(token)}, err
	}
	return nil, errors.New("the sandbox does not support this type of projection")
}

func (p *pod) configMap(name string, optional *bool) (map[string][]byte, error) {
	configMap, err := p.node.sandbox.client.CoreV1().ConfigMaps(p.Namespace).Get(p.wanted, name, metav1.GetOptions{})
	if err != nil {
		return nil, unlessOptional(err, optional)
	}
	data := map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)
	for key, text := range configMap.Data {
		data[key] = []byte(text)
	}
	return data, nil
}

func (p *pod) secret(name string, optional *bool) (map[string][]byte, error) {
	secret, err := p.node.sandbox.client.CoreV1().Secrets(p.Namespace).Get(p.wanted, name, metav1.GetOptions{})
	if err != nil {
		return nil, unlessOptional(err, optional)
	}
	return secret.Data, nil
}

func (p *pod) downwardFiles(items []corev1.DownwardAPIVolumeFile) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, item := range items {
		if item.ResourceFieldRef != nil {
			files[item.Path] = []byte(p.resource(item.ResourceFieldRef, ""))
			continue
		}
		value, err := p.field(item.FieldRef.FieldPath)
		if err != nil {
			return nil, err
		}
		files[item.Path] = []byte(value)
	}
	return files, nil
}

// token returns a token of the pod's service account, valid while the pod exists.
func (p *pod) token(source *corev1.ServiceAccountTokenProjection) (string, error) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		ExpirationSeconds: source.ExpirationSeconds,
		BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: p.Name, UID: p.UID},
	}}
	if source.Audience != "" {
		request.Spec.Audiences = []string{source.Audience}
	}
	accounts := p.node.sandbox.client.CoreV1().ServiceAccounts(p.Namespace)
	issued, err := accounts.CreateToken(p.wanted, p.Spec.ServiceAccountName, request, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	return issued.Status.Token, nil
}

func unlessOptional(err error, optional *bool) error {
	if apierrors.IsNotFound(err) && ptr.Deref(optional, false) {
		return nil
	}
	return err
}

// pickItems returns the files that items name, or one for each key if there are no items.
func pickItems(data map[string][]byte, items []corev1.KeyToPath, optional *bool) (map[string][]byte, error) {
	if len(items) == 0 {
		return data, nil
	}
	files := map[string][]byte{}
	for _, item := range items {
		content, found, err := pick(data, item.Key, optional)
		if err != nil {
			return nil, err
		}
		if found {
			files[item.Path] = content
		}
	}
	return files, nil
}

func pick(data map[string][]byte, key string, optional *bool) (content []byte, found bool, err error) {
	if content, found = data[key]; !found && !ptr.Deref(optional, false) {
		err = fmt.Errorf("references non-existent key: %s", key)
	}
	return content, found, err
}
