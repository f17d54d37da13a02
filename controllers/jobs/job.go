// Package jobs builds the objects that run a task. Nothing here takes a client.
package jobs

import (
	"maps"
	"math"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

const (
	// WorkerContainer is the name of the container that does the task.
	WorkerContainer = "worker"

	// requestAnnotation carries the request on the pod, from where the downward
	// API makes it a file. An argument or variable would have $(NAME) expanded.
	requestAnnotation = "joulemap.dev/request"
	// A finished Job is kept this long for its logs.
	keepFinishedSeconds = 3600
)

// Settings are what an installation decides for all workers.
type Settings struct {
	Images      kinds.Images
	PullPolicy  corev1.PullPolicy
	PullSecrets []corev1.LocalObjectReference
	// ClusterRole is bound to each resource's workers, within its namespace.
	ClusterRole string
}

// Task is one Job's worth of work.
type Task struct {
	Kind     kinds.Kind
	Resource kinds.Resource
	Request  run.Request
	// Attempt tells a retry from the Job that failed.
	Attempt int32
	// Parts are the IDs of the collect tasks whose results a fit reads.
	Parts []string
	// Fleet is the ID under which the list of Nodes is stored for it, or "".
	Fleet string
}

// Name returns the name of a task's Job. It changes with whatever decides where
// and how the pod runs, so that an edit replaces a Job that is stuck.
func (s Settings) Name(task Task) string { return s.meta(task).Name }

func (s Settings) meta(task Task) metav1.ObjectMeta {
	object := task.Resource.Object()
	training := object.Lifecycle().Training
	training.Schedule = ""
	var mounted string // a pod that waits for a model which has been lost never starts
	if task.Request.Model != nil {
		mounted = task.Request.Model.Digest
	}
	meta := run.Child(object, string(task.Request.Stage), run.Hash(struct {
		Task     string
		Attempt  int32
		Images   kinds.Images
		Training v1alpha1.Training
		Data     *v1alpha1.Data
		Model    string
	}{task.Request.Task, task.Attempt, s.Images, training, object.Source(), mounted}))
	labels := map[string]string{}
	maps.Copy(labels, training.Labels)
	maps.Copy(labels, meta.Labels)
	labels["app.kubernetes.io/name"] = "joulemap"
	labels[v1alpha1.ComponentLabel] = v1alpha1.ComponentWorker
	labels[v1alpha1.RunLabel] = task.Request.Run
	labels[v1alpha1.StageLabel] = string(task.Request.Stage)
	meta.Labels = labels
	return meta
}

// Job returns the Job that does a task. Its pod passes the restricted Pod
// Security level. It is never restarted: the lifecycle decides on retries.
func (s Settings) Job(task Task) *batchv1.Job {
	object := task.Resource.Object()
	training := object.Lifecycle().Training
	pod := corev1.PodSpec{
		RestartPolicy:      corev1.RestartPolicyNever,
		ServiceAccountName: ServiceAccount(object).Name,
		// The Job's own deadline would count time spent Pending, and delete the evidence.
		ActiveDeadlineSeconds: new(int64(math.Ceil(training.Timeout.Value().Seconds()))),
		Affinity:              affinity(training, task.Request.Step),
		NodeSelector:          map[string]string{corev1.LabelOSStable: "linux"},
		Tolerations:           training.Tolerations,
		PriorityClassName:     string(training.PriorityClassName),
		ImagePullSecrets:      s.PullSecrets,
		EnableServiceLinks:    new(false),
		SecurityContext:       run.PodSecurity(),
		Containers:            []corev1.Container{s.container(training)},
	}
	if training.NodeClass != "" {
		pod.NodeSelector[v1alpha1.NodeClassLabel] = string(training.NodeClass)
	}
	if training.RuntimeClassName != "" {
		pod.RuntimeClassName = new(string(training.RuntimeClassName))
	}
	mountAll(&pod, task)
	if shaper, ok := task.Resource.(kinds.PodShaper); ok {
		shaper.ShapePod(&pod, &task.Request, s.Images)
	}
	meta := s.meta(task)
	return &batchv1.Job{ObjectMeta: meta, Spec: batchv1.JobSpec{
		BackoffLimit:            new(int32(0)),
		TTLSecondsAfterFinished: new(int32(keepFinishedSeconds)),
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: meta.Labels, Annotations: map[string]string{requestAnnotation: string(run.JSON(task.Request))}},
			Spec:       pod,
		},
	}}
}

func (s Settings) container(training v1alpha1.Training) corev1.Container {
	return corev1.Container{
		Name:            WorkerContainer,
		Image:           s.Images.Worker,
		ImagePullPolicy: s.PullPolicy,
		Args:            []string{"worker", "--node=$(NODE_NAME)", "--termination-log=" + corev1.TerminationMessagePathDefault},
		Env: []corev1.EnvVar{{Name: "NODE_NAME", ValueFrom: &corev1.EnvVarSource{
			FieldRef: &corev1.ObjectFieldSelector{FieldPath: "spec.nodeName"},
		}}},
		Resources:                resources(training.Resources),
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext:          run.ContainerSecurity(),
	}
}

// resources fills in CPU and memory, each only if the user says nothing of it.
func resources(set corev1.ResourceRequirements) corev1.ResourceRequirements {
	r := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}, Claims: set.Claims}
	maps.Copy(r.Requests, set.Requests)
	maps.Copy(r.Limits, set.Limits)
	unset := func(name corev1.ResourceName) bool {
		_, requested := set.Requests[name]
		_, limited := set.Limits[name]
		return !requested && !limited
	}
	if unset(corev1.ResourceCPU) {
		r.Requests[corev1.ResourceCPU] = resource.MustParse("250m")
	}
	if unset(corev1.ResourceMemory) {
		r.Requests[corev1.ResourceMemory] = resource.MustParse("256Mi")
		r.Limits[corev1.ResourceMemory] = resource.MustParse("2Gi")
	}
	return r
}

// affinity holds the pod to the user's selector, and a step to its node. The
// scheduler still checks taints and room, which it would not for spec.nodeName.
func affinity(training v1alpha1.Training, step *run.Step) *corev1.Affinity {
	var term corev1.NodeSelectorTerm
	if selector := training.Selector; selector != nil {
		for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
			term.MatchExpressions = append(term.MatchExpressions,
				corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{selector.MatchLabels[key]}})
		}
		for _, match := range selector.MatchExpressions {
			term.MatchExpressions = append(term.MatchExpressions,
				corev1.NodeSelectorRequirement{Key: match.Key, Operator: corev1.NodeSelectorOperator(match.Operator), Values: match.Values})
		}
	}
	if step != nil {
		term.MatchFields = []corev1.NodeSelectorRequirement{{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{step.Node.Name}}}
	}
	if term.MatchExpressions == nil && term.MatchFields == nil {
		return nil // an empty term would match no node
	}
	placed := &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}},
	}}
	if step != nil {
		// Steps measure their node, so they take turns on it. Each must say so itself: the
		// scheduler does not wake a pod that only another's rule held back.
		placed.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			LabelSelector:     &metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.StageLabel: string(run.Collect)}},
			NamespaceSelector: &metav1.LabelSelector{},
			TopologyKey:       corev1.LabelHostname,
		}}}
	}
	return placed
}

// ServiceAccount returns the account of one resource's workers.
func ServiceAccount(object v1alpha1.Object) *corev1.ServiceAccount {
	return &corev1.ServiceAccount{ObjectMeta: run.Child(object, "worker", "")}
}

// RoleBinding returns that account's only right.
func (s Settings) RoleBinding(object v1alpha1.Object) *rbacv1.RoleBinding {
	account := ServiceAccount(object)
	return &rbacv1.RoleBinding{
		ObjectMeta: account.ObjectMeta,
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: s.ClusterRole},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}},
	}
}
