package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/remotecommand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/store"
)

const (
	volumeRoot = "/var/joulemap/storage"
	// readerLifetime ends a pod that its command line has left behind.
	readerLifetime = time.Hour
	readerPatience = 2 * time.Minute
)

// catCommand is both halves of what runs in a reader pod, whose image has no shell.
func catCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "cat [FILE]",
		Short:  "Print a file, or with none, wait to be stopped",
		Hidden: true,
		Args:   cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				<-command.Context().Done()
				return nil
			}
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			_, err = io.Copy(command.OutOrStdout(), file)
			return errors.Join(err, file.Close())
		},
	}
}

// copyFromVolume copies the served model's file with this suffix, through a pod that mounts its claim.
func (c *cluster) copyFromVolume(ctx context.Context, found *remote, suffix string, out io.Writer) (err error) {
	served := found.object.State().Model
	if store.Claim(served) == "" {
		return errors.New("the model is not on a volume: set spec.storage.pvc")
	}
	pod := readerPod(found.object)
	if err := found.client.Create(ctx, pod); err != nil {
		return fmt.Errorf("the model is at %s, and a pod to read it was refused: %w", served.Location, err)
	}
	defer func() { err = errors.Join(err, found.client.Delete(context.WithoutCancel(ctx), pod)) }()
	if err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, readerPatience, false, func(ctx context.Context) (bool, error) {
		return pod.Status.Phase != corev1.PodPending, found.client.Get(ctx, client.ObjectKeyFromObject(pod), pod)
	}); err != nil {
		return fmt.Errorf("the model is at %s, and pod %s did not start to read it; its events say why: %w", served.Location, pod.Name, err)
	}

	core, err := corev1client.NewForConfig(c.config)
	if err != nil {
		return err
	}
	url := core.RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("exec").VersionedParams(&corev1.PodExecOptions{
		Container: "reader", Command: []string{"/joulemap", "cat", path.Join(volumeRoot, store.Path(found.object, served.Digest, suffix))}, Stdout: true, Stderr: true,
	}, scheme.ParameterCodec).URL()
	exec, err := remotecommand.NewWebSocketExecutor(c.config, "GET", url.String())
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	if err := exec.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: out, Stderr: &complaint}); err != nil {
		return fmt.Errorf("reading %s: %w %s", served.Location, err, &complaint)
	}
	return nil
}

// readerPod runs as the workers do, which own the files.
func readerPod(object v1alpha1.Object) *corev1.Pod {
	served, training := object.State().Model, object.Lifecycle().Training
	meta := run.Child(object, "read", "")
	meta.GenerateName, meta.Name = meta.Name+"-", ""
	small := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("250m"), corev1.ResourceMemory: resource.MustParse("128Mi")}
	pod := &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{
		RestartPolicy:                corev1.RestartPolicyNever,
		ActiveDeadlineSeconds:        new(int64(readerLifetime.Seconds())),
		AutomountServiceAccountToken: new(false),
		NodeSelector:                 map[string]string{corev1.LabelOSStable: "linux"},
		Tolerations:                  training.Tolerations,
		SecurityContext:              run.PodSecurity(),
		Containers: []corev1.Container{{
			Name: "reader", Image: served.Image, Args: []string{"cat"},
			Resources:       corev1.ResourceRequirements{Requests: small, Limits: small},
			SecurityContext: run.ContainerSecurity(),
			VolumeMounts:    []corev1.VolumeMount{{Name: "storage", MountPath: volumeRoot, ReadOnly: true}},
		}},
		Volumes: []corev1.Volume{{Name: "storage", VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: store.Claim(served), ReadOnly: true},
		}}},
	}}
	if served.Node != "" { // it has the image, and has had the volume
		pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{Weight: 100, Preference: corev1.NodeSelectorTerm{
				MatchFields: []corev1.NodeSelectorRequirement{{Key: "metadata.name", Operator: corev1.NodeSelectorOpIn, Values: []string{served.Node}}},
			}}},
		}}
	}
	return pod
}
