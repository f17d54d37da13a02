package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/hack/sandbox"
)

// SchedulerName is what pods call the second scheduler.
const SchedulerName = "joulemap"

// StartBare builds the program into dir, and starts a sandbox that is only an API
// server. Pods can be created in the namespace default. Call Sandbox.Stop when done.
func StartBare(ctx context.Context, dir string, log io.Writer) (*Cluster, error) {
	c := &Cluster{}
	err := c.build(ctx, dir)
	if err == nil {
		err = c.startSandbox(ctx, sandbox.Options{Bare: true, Log: log})
	}
	if err != nil {
		return nil, err
	}
	if err = c.connect(); err == nil {
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "default"}}
		err = Poll(ctx, func() error { return c.Create(ctx, account) }) // until the namespace is there
	}
	if err != nil {
		return nil, errors.Join(err, c.Sandbox.Stop())
	}
	return c, nil
}

// StartExtender runs `joulemap extender` beside a sandbox, and returns when it is ready.
func (c *Cluster) StartExtender(ctx context.Context) (url string, stop func(), err error) {
	host := c.Sandbox.Address()
	if stop, err = c.Sandbox.StartProgram(c.Binary, "extender", "--host="+host); err != nil {
		return "", nil, err
	}
	url = "http://" + net.JoinHostPort(host, "9748")
	return url, stop, AwaitExtender(ctx, url)
}

// AwaitExtender waits until the extender at url has read the cluster.
func AwaitExtender(ctx context.Context, url string) error {
	direct := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	return Poll(ctx, func() error {
		response, err := direct.Get(url + "/readyz")
		if err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK {
			err = fmt.Errorf("the extender answers %s", response.Status)
		}
		return errors.Join(err, response.Body.Close())
	})
}

func chartFile(name string) string { return filepath.Join(Root, "config", "chart", "files", name) }

// StartScheduler runs the chart's second scheduler beside a sandbox, with the extender
// at this URL. With "" it has no extender, and is the default scheduler by another name.
func (c *Cluster) StartScheduler(extenderURL string) (stop func(), err error) {
	return c.StartLimitedScheduler(extenderURL, 0)
}

// StartLimitedScheduler is StartScheduler with a limit on its API requests a second, or 0 for none.
func (c *Cluster) StartLimitedScheduler(extenderURL string, qps float32) (stop func(), err error) {
	content, err := os.ReadFile(chartFile("scheduler.yaml"))
	if err != nil {
		return nil, err
	}
	var config schedulerv1.KubeSchedulerConfiguration
	if err := yaml.UnmarshalStrict(content, &config); err != nil {
		return nil, err
	}
	if config.Extenders[0].URLPrefix = extenderURL; extenderURL == "" {
		config.Extenders = nil
	}
	config.ClientConnection.QPS = qps
	return c.Sandbox.StartScheduler(config)
}

// ApplyAffinityPolicy applies the chart's admission policy, and returns when it is in force.
func (c *Cluster) ApplyAffinityPolicy(ctx context.Context) error {
	if _, err := c.Run(ctx, "", "apply", "-f", chartFile("affinity-policy.yaml")); err != nil {
		return err
	}
	return Poll(ctx, func() error {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "probe", Labels: map[string]string{v1alpha1.PlacementLabel: v1alpha1.PlacementEfficient}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "probe", Image: "pause"}}},
		}
		if err := c.Create(ctx, pod, client.DryRunAll); err != nil || pod.Spec.Affinity != nil {
			return err
		}
		return errors.New("the policy adds no affinity")
	})
}
