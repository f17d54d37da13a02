package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
)

const storageClass = "sandbox"

// startProvisioner makes the default StorageClass, and a volume for each of its claims.
func (s *Sandbox) startProvisioner(ctx context.Context) error {
	if _, err := s.client.StorageV1().StorageClasses().Create(ctx, &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name:        storageClass,
			Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner: "joulemap.dev/sandbox",
	}, metav1.CreateOptions{}); err != nil {
		return err
	}
	s.watch("persistentvolumeclaims", &corev1.PersistentVolumeClaim{}, fields.Everything(), cache.ResourceEventHandlerFuncs{
		AddFunc: func(object any) {
			claim := object.(*corev1.PersistentVolumeClaim)
			if claim.Spec.VolumeName == "" && ptr.Deref(claim.Spec.StorageClassName, storageClass) == storageClass {
				s.report("provisioning claim "+claim.Name, s.provision(claim))
			}
		},
	})
	return nil
}

// provision reserves a new volume for the claim; the controller manager then binds the two.
func (s *Sandbox) provision(claim *corev1.PersistentVolumeClaim) error {
	name := "pvc-" + string(claim.UID)
	_, err := s.client.CoreV1().PersistentVolumes().Create(s.lifetime, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PersistentVolumeSpec{
			StorageClassName:       storageClass,
			Capacity:               claim.Spec.Resources.Requests,
			AccessModes:            claim.Spec.AccessModes,
			ClaimRef:               &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: s.volumeDir(name)}},
		},
	}, metav1.CreateOptions{})
	return err
}

// ClaimDir waits until a claim is bound, and returns the folder behind it.
func (s *Sandbox) ClaimDir(ctx context.Context, namespace, claim string) (string, error) {
	claims := s.client.CoreV1().PersistentVolumeClaims(namespace)
	found, err := claims.Get(ctx, claim, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	if err := s.await(ctx, fmt.Sprintf("claim %s/%s", namespace, claim), func(ctx context.Context) error {
		if found, err = claims.Get(ctx, claim, metav1.GetOptions{}); err == nil && found.Status.Phase != corev1.ClaimBound {
			return errors.New("it is not bound")
		}
		return err
	}); err != nil {
		return "", err
	}
	dir := s.volumeDir(found.Spec.VolumeName)
	return dir, os.MkdirAll(dir, 0o755)
}

// volumeDir is inside Dir even for a volume that someone else made with a path of its own.
func (s *Sandbox) volumeDir(volume string) string {
	return filepath.Join(s.Dir, "volumes", volume)
}
