package sandbox_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/joulemap/joulemap/hack/sandbox"
	"github.com/joulemap/joulemap/hack/simhost"
)

const namespace = "trial"

const fixtures = `
{apiVersion: v1, kind: Namespace, metadata: {name: trial}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: worker}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {text: plain}, binaryData: {blob: YmluYXJ5}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {word: secret}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
 spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
`

// cluster is a sandbox with the fixtures and the nodes "idle" and "busy".
type cluster struct {
	*sandbox.Sandbox
	client kubernetes.Interface
}

func newCluster(t *testing.T, s *sandbox.Sandbox) cluster {
	c := cluster{s, kubernetes.NewForConfigOrDie(s.Config)}
	for name, load := range map[string]simhost.Load{"idle": {}, "busy": {CPU: 1}} {
		node, err := s.AddNode(t.Context(), name, map[string]string{"mood": name})
		if err != nil {
			t.Fatal(err)
		}
		node.SetLoad(load)
	}
	c.apply(t, fixtures)
	c.kubectl(t, "", "wait", "--for=create", "serviceaccount/default", "configmap/kube-root-ca.crt")
	return c
}

func (c cluster) kubectl(t *testing.T, input string, args ...string) string {
	t.Helper()
	cmd := c.Kubectl(t.Context(), append(args, "--namespace="+namespace)...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("kubectl %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (c cluster) apply(t *testing.T, manifests string) {
	t.Helper()
	c.kubectl(t, "---\n"+manifests, "create", "--validate=false", "--filename=-")
}

func podManifest(name, spec, container string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %[1]s}}, spec: {containers: [{name: main, %s}], %s}}\n",
		name, container, spec)
}

func (c cluster) pods(t *testing.T, app string) []corev1.Pod {
	t.Helper()
	list, err := c.client.CoreV1().Pods(namespace).List(t.Context(), metav1.ListOptions{LabelSelector: "app=" + app})
	if err != nil {
		t.Fatal(err)
	}
	return list.Items
}

// awaitPods waits until a summary of an app's pods and their output contains want.
func (c cluster) awaitPods(t *testing.T, app, want string) {
	t.Helper()
	eventually(t, want, func() string {
		var summary strings.Builder
		for _, pod := range c.pods(t, app) {
			fmt.Fprintf(&summary, "%s%s", pod.Status.Phase, pod.Status.Reason)
			for _, status := range pod.Status.ContainerStatuses {
				switch state := status.State; {
				case state.Waiting != nil:
					fmt.Fprintf(&summary, " %s", state.Waiting.Reason)
				case state.Terminated != nil:
					fmt.Fprintf(&summary, " exit=%d restarts=%d message=%q", state.Terminated.ExitCode, status.RestartCount, state.Terminated.Message)
				default:
					fmt.Fprintf(&summary, " ready=%t", status.Ready)
				}
			}
			output, _ := c.PodLog(namespace, pod.Name) // there is none before it runs
			fmt.Fprintf(&summary, " [%s]", output)
		}
		return summary.String()
	})
}

func (c cluster) testControlPlane(t *testing.T) {
	if version := c.kubectl(t, "", "version"); strings.Count(version, " Version: v1.") != 2 {
		t.Errorf("client and server lack their versions:\n%s", version)
	}
	if leases, err := c.client.CoordinationV1().Leases(corev1.NamespaceNodeLease).List(t.Context(), metav1.ListOptions{}); err != nil || len(leases.Items) != 2 {
		t.Errorf("node leases = %v, %v; want two", leases, err)
	}
	c.kubectl(t, "", "label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted")
	eventually(t, "violates PodSecurity", func() string {
		output, _ := c.Kubectl(t.Context(), "run", "root", "--image=pause", "--dry-run=server").CombinedOutput()
		return string(output)
	})
}

func (c cluster) testPods(t *testing.T) {
	const (
		once      = "restartPolicy: Never, "
		succeeded = `Succeeded exit=0 restarts=0 message="" `
	)
	cases := map[string]struct{ spec, container, want string }{
		"variables": {
			once + "nodeSelector: {mood: busy}",
			`image: test, command: [/entry, echo], args: ["$(BOTH)", "$(CPUS)", "$(MEMORY)", "$(WORD)", "$(APP)", "$(ABSENT)", "$$(WORD)"],
			 resources: {limits: {cpu: 1500m}},
			 env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}},
			       {name: BOTH, value: "$(NODE)+$(NODE)"},
			       {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}},
			       {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}},
			       {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Gi}}},
			       {name: WORD, valueFrom: {secretKeyRef: {name: login, key: word}}},
			       {name: ABSENT, valueFrom: {secretKeyRef: {name: absent, key: word, optional: true}}}]`,
			succeeded + "[busy+busy 2 32 secret variables $(ABSENT) $(WORD)]",
		},
		"volumes": {
			once + `volumes: [{name: a, configMap: {name: settings}}, {name: b, secret: {secretName: login}},
			  {name: c, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}},
			  {name: d, projected: {sources: [{configMap: {name: settings, items: [{key: text, path: deep/renamed}]}},
			                                  {configMap: {name: absent, optional: true}}]}}]`,
			`image: test, args: [cat, /a/blob, --file=/a/inner/word, "${FILE}", /d/deep/renamed, /one], env: [{name: FILE, value: /c/name}],
			 volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /a/inner}, {name: c, mountPath: /c},
			                {name: d, mountPath: /d/}, {name: a, mountPath: /one, subPath: text}]`,
			succeeded + "[binary;secret;volumes;plain;plain;]",
		},
		"other-paths": {
			once + "volumes: [{name: a, emptyDir: {}}]",
			"image: test, args: [echo, /ab, --x=/b/a], volumeMounts: [{name: a, mountPath: /a}]",
			succeeded + "[/ab --x=/b/a]",
		},
		"account": {
			once + "serviceAccountName: worker", "image: test, args: [whoami]",
			"[system:serviceaccount:trial:worker in trial: configmaps is forbidden",
		},
		"no-token":       {once + "automountServiceAccountToken: false", "image: test, args: [whoami]", "no configuration has been provided"},
		"message":        {once, "image: test, args: [write, /dev/termination-log, done]", `Succeeded exit=0 restarts=0 message="done"`},
		"failure":        {once, "image: test, args: [fail]", `Failed exit=3 restarts=0 message="" [it broke`},
		"log-as-message": {once, "image: test, args: [fail], terminationMessagePolicy: FallbackToLogsOnError", `Failed exit=3 restarts=0 message="it broke\n"`},
		"restart": {
			"restartPolicy: OnFailure, volumes: [{name: a, emptyDir: {}}]",
			"image: test, args: [fail-once, /a/mark], volumeMounts: [{name: a, mountPath: /a}]",
			"Succeeded exit=0 restarts=1",
		},
		"crash-loop":     {"", "image: test, args: [echo, x]", "Running CrashLoopBackOff [xx"},
		"deadline":       {once + "activeDeadlineSeconds: 3", `image: test, args: [serve, "127.0.0.1:0", .]`, "FailedDeadlineExceeded exit=143"},
		"pause":          {"", "image: pause", "Running ready=true"},
		"unknown-image":  {"", "image: unknown", "Pending ErrImagePull"},
		"missing-secret": {"", "image: test, env: [{name: A, valueFrom: {secretKeyRef: {name: absent, key: a}}}]", "Pending CreateContainerConfigError"},
		"init-container": {"initContainers: [{name: init, image: pause}]", "image: pause", "Pending CreateContainerConfigError"},
	}
	var manifests strings.Builder
	for name, tc := range cases {
		manifests.WriteString(strings.ReplaceAll(podManifest(name, tc.spec, tc.container), "\t", " "))
	}
	c.apply(t, manifests.String())
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) { c.awaitPods(t, name, tc.want) })
	}
	eventually(t, `"username":"system:serviceaccount:trial:worker"`, func() string {
		audit, _ := os.ReadFile(c.AuditLog)
		return string(audit)
	})
}

func (c cluster) testMissingConfigMap(t *testing.T) {
	c.apply(t, podManifest("early", "restartPolicy: Never, volumes: [{name: a, configMap: {name: late}}]",
		"image: test, args: [cat, /a/key], volumeMounts: [{name: a, mountPath: /a}]"))
	eventually(t, `"late" not found`, func() string { return c.kubectl(t, "", "get", "events", "--field-selector=reason=FailedMount") })
	c.awaitPods(t, "early", "Pending ContainerCreating")
	c.apply(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: late}, data: {key: here}}")
	c.awaitPods(t, "early", "[here;]")
}

func (c cluster) testClaim(t *testing.T) {
	c.apply(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: writer}, spec: {template: {spec: {restartPolicy: Never,
  volumes: [{name: a, persistentVolumeClaim: {claimName: data}}],
  containers: [{name: main, image: test, args: [write, /out/model, kept], volumeMounts: [{name: a, mountPath: /out, subPath: models}]}]}}}}`)
	c.kubectl(t, "", "wait", "--for=condition=Complete", "job/writer", "--timeout=1m")
	dir, err := c.ClaimDir(t.Context(), namespace, "data")
	if err != nil {
		t.Fatal(err)
	}
	if content, err := os.ReadFile(filepath.Join(dir, "models", "model")); string(content) != "kept" {
		t.Errorf("the claim holds %q, %v; want what the Job wrote", content, err)
	}
}

// server is a container that serves the folder /served, and is ready while that has the file "stat".
const server = `{name: main, image: test, args: [serve, "$(POD_IP):18080", /served], volumeMounts: [{name: a, mountPath: /served}],
  env: [{name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}], ports: [{name: http, containerPort: 18080}],
  readinessProbe: {httpGet: {path: /stat, port: http}, periodSeconds: 1, failureThreshold: 1}}`

func workload(kind, name, volume string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {selector: {matchLabels: {app: %[2]s}},
  template: {metadata: {labels: {app: %[2]s}}, spec: {volumes: [{name: a, %s}], containers: [%s]}}}}`, kind, name, volume, server)
}

func (c cluster) testDaemonSet(t *testing.T) {
	c.apply(t, workload("DaemonSet", "agent", "hostPath: {path: /proc}"))
	c.awaitPods(t, "agent", "Running ready=true []Running ready=true []")
	for _, pod := range c.pods(t, "agent") {
		want := map[string]string{"idle": "procs_running 1\n", "busy": "procs_running 9\n"}[pod.Spec.NodeName]
		eventually(t, want, func() string {
			response, err := http.Get("http://" + pod.Status.PodIP + ":18080/stat")
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = response.Body.Close() }()
			stat, _ := io.ReadAll(response.Body)
			return string(stat)
		})
	}
}

func (c cluster) testReadiness(t *testing.T) {
	dir, err := c.ClaimDir(t.Context(), namespace, "data")
	if err != nil {
		t.Fatal(err)
	}
	c.apply(t, workload("Deployment", "web", "persistentVolumeClaim: {claimName: data}"))
	c.awaitPods(t, "web", "Running ready=false")
	if err := os.WriteFile(filepath.Join(dir, "stat"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c.kubectl(t, "", "rollout", "status", "deployment/web", "--timeout=1m")
	if err := os.Remove(filepath.Join(dir, "stat")); err != nil {
		t.Fatal(err)
	}
	c.awaitPods(t, "web", "Running ready=false")
}

func (c cluster) testDeletion(t *testing.T) {
	c.apply(t, podManifest("stubborn", "terminationGracePeriodSeconds: 2", "image: test, args: [ignore-sigterm]"))
	c.awaitPods(t, "stubborn", "[listening;]")
	c.kubectl(t, "", "delete", "pod", "stubborn", "--timeout=1m")
	if output, err := c.PodLog(namespace, "stubborn"); output != "listening;terminated" {
		t.Errorf("the pod printed %q, %v; want it to have seen SIGTERM", output, err)
	}
}
