package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"math/rand/v2"
	"net"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/internal/agent"
	"github.com/joulemap/joulemap/test/harness"
)

// hosts is how many agents serve the fleet. Their loads run evenly from idle to full, and jitter by 3%.
const hosts = 50

func (b *bench) populate(ctx context.Context) error {
	slog.SetLogLoggerLevel(slog.LevelError + 1) // the agents' own lines
	addresses := make([]string, hosts)
	for i := range addresses {
		addresses[i] = b.Sandbox.Address()
		if err := b.startAgent(ctx, i, addresses[i]); err != nil {
			return err
		}
	}
	var agents appsv1.DaemonSet
	if err := b.Get(ctx, client.ObjectKey{Namespace: harness.System, Name: "joulemap-agent"}, &agents); err != nil {
		return err
	}
	if _, err := b.Run(ctx, "", "-n", harness.System, "create", "serviceaccount", "default"); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(16)
	for i := range b.nodes {
		group.Go(func() error { return b.addNode(ctx, newNode(i), agents.Spec.Template.DeepCopy(), addresses[i%hosts]) })
	}
	for i := range b.configMaps {
		group.Go(func() error {
			return b.Create(ctx, &corev1.ConfigMap{
				ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "other-" + strconv.Itoa(i)}, BinaryData: map[string][]byte{"data": make([]byte, 900e3)},
			})
		})
	}
	log.Printf("creating %d nodes of %d bytes, each with an agent's pod", b.nodes, newNode(0).Size())
	return group.Wait()
}

func (b *bench) startAgent(ctx context.Context, i int, address string) error {
	procfs := filepath.Join(b.Sandbox.Dir, "hosts", strconv.Itoa(i))
	host, load := simhost.New(procfs, rand.New(rand.NewPCG(1, uint64(i)))), simhost.Load{CPU: float64(i) / (hosts - 1), Disk: 0.05, Network: 0.05}
	listener, err := net.Listen("tcp", net.JoinHostPort(address, "9747"))
	if err := errors.Join(err, host.Advance(0, load)); err != nil {
		return err
	}
	go wait.UntilWithContext(ctx, func(context.Context) { _ = host.Advance(time.Second, load) }, time.Second)
	go func() {
		_ = agent.Serve(ctx, listener, agent.Options{Procfs: procfs, Sysfs: procfs, Window: 10 * time.Second})
	}()
	return nil
}

func (b *bench) addNode(ctx context.Context, node *corev1.Node, template *corev1.PodTemplateSpec, address string) error {
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.GenerateName, pod.Spec.NodeName = harness.System, "joulemap-agent-", node.Name
	if err := b.Create(ctx, node); err != nil {
		return err
	}
	if err := b.Create(ctx, pod); err != nil {
		return err
	}
	pod.Status.Phase, pod.Status.PodIP = corev1.PodRunning, address
	for _, condition := range []corev1.PodConditionType{corev1.PodReadyToStartContainers, corev1.PodInitialized, corev1.PodReady, corev1.ContainersReady, corev1.PodScheduled} {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: condition, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()})
	}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "agent", Ready: true, Image: pod.Spec.Containers[0].Image, ImageID: fmt.Sprintf("joulemap@sha256:%064d", 0), ContainerID: fmt.Sprintf("containerd://%064d", 0),
		State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}},
	}}
	return b.Status().Update(ctx, pod)
}

// newNode returns a Node with what a cloud's has: 20 labels, annotations, conditions and the kubelet's 50 images.
func newNode(i int) *corev1.Node {
	name := fmt.Sprintf("pool-%d-worker-%05d.rack.example.internal", i%8, i)
	capacity := corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("251Gi"), corev1.ResourcePods: resource.MustParse("110"),
		corev1.ResourceEphemeralStorage: resource.MustParse("500Gi"), "hugepages-1Gi": {}, "hugepages-2Mi": {},
	}
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}, Annotations: map[string]string{}},
		Status: corev1.NodeStatus{
			Capacity: capacity, Allocatable: capacity,
			Addresses: []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: fmt.Sprintf("127.200.%d.%d", i/250, 1+i%250)}, {Type: corev1.NodeHostName, Address: name}},
			NodeInfo: corev1.NodeSystemInfo{
				MachineID: fmt.Sprintf("%032x", i), SystemUUID: fmt.Sprintf("%036x", i), BootID: fmt.Sprintf("%036x", i), KernelVersion: "6.12.0-cloud", OSImage: "Debian GNU/Linux 13",
				ContainerRuntimeVersion: "containerd://2.1.0", KubeletVersion: "v1.37.2", OperatingSystem: "linux", Architecture: "amd64",
			},
		},
	}
	for j := range 19 {
		node.Labels[fmt.Sprintf("topology.example.org/label-%02d", j)] = fmt.Sprintf("value-%d-of-pool-%d", j, i%8)
		node.Annotations[fmt.Sprintf("example.org/note-%d", j%6)] = fmt.Sprintf("%080d", i)
	}
	for _, condition := range []corev1.NodeConditionType{corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure, corev1.NodeReady} {
		node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{
			Type: condition, Status: corev1.ConditionTrue, Reason: "KubeletHasSufficient", Message: "kubelet is posting its status", LastHeartbeatTime: metav1.Now(), LastTransitionTime: metav1.Now(),
		})
	}
	for j := range 50 {
		repository := fmt.Sprintf("example.org/team-%d/service-%d", j%7, j)
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{Names: []string{fmt.Sprintf("%s@sha256:%064d", repository, j), repository + ":v1.2.3"}, SizeBytes: 1e8})
	}
	return node
}
