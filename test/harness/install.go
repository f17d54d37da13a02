package harness

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/joulemap/joulemap/hack/sandbox"
)

var imageName = regexp.MustCompile(`image: "(joulemap:.+)"`)

// StartSandbox builds the program into dir, and starts a sandbox with these nodes
// and their labels. Call Install next, and Sandbox.Stop when done.
func StartSandbox(ctx context.Context, dir string, log io.Writer, nodes map[string]map[string]string) (*Cluster, map[string]*sandbox.Node, error) {
	c := &Cluster{}
	manifest, err := installFile()
	if err == nil {
		err = c.build(ctx, dir)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := c.startSandbox(ctx, sandbox.Options{Images: map[string]string{imageName.FindStringSubmatch(manifest)[1]: c.Binary}, Log: log}); err != nil {
		return nil, nil, err
	}
	added := map[string]*sandbox.Node{}
	for name, labels := range nodes {
		if err == nil {
			added[name], err = c.Sandbox.AddNode(ctx, name, labels)
		}
	}
	if err = errors.Join(err, c.connect()); err != nil {
		return nil, nil, errors.Join(err, c.Sandbox.Stop())
	}
	return c, added, nil
}

func (c *Cluster) startSandbox(ctx context.Context, options sandbox.Options) (err error) {
	if c.Sandbox, err = sandbox.Start(ctx, options); err == nil {
		c.Config, c.AuditLog, c.kubeconfig, c.kubectl = c.Sandbox.Config, c.Sandbox.AuditLog, c.Sandbox.Kubeconfig, c.Sandbox.Kubectl
	}
	return err
}

func installFile() (string, error) {
	manifest, err := os.ReadFile(filepath.Join(Root, "config", "install.yaml"))
	return string(manifest), err
}

// Install applies config/install.yaml to a sandbox. It changes two settings: Trusted
// is trusted, and the agents average over a second.
func (c *Cluster) Install(ctx context.Context) error {
	manifest, err := installFile()
	if err != nil {
		return err
	}
	if err := c.createNamespaces(ctx); err != nil {
		return err
	}
	manifest = strings.NewReplacer("--trusted-namespaces=", "--trusted-namespaces="+Trusted+",", "--window=10s", "--window=1s").Replace(manifest)
	if _, err := c.Run(ctx, manifest, "apply", "-f", "-"); err != nil {
		return err
	}
	return c.finishInstall(ctx)
}

// InstallChart installs the chart with this image on the cluster of KUBECONFIG, with
// the same two settings and any further values. It builds the program into dir.
func InstallChart(ctx context.Context, dir, image string, values ...string) (*Cluster, error) {
	c := &Cluster{AuditLog: os.Getenv("AUDIT_LOG"), kubeconfig: os.Getenv("KUBECONFIG"), kubectl: func(ctx context.Context, args ...string) *exec.Cmd {
		return exec.CommandContext(ctx, "kubectl", args...)
	}}
	var err error
	if c.Config, err = config.GetConfig(); err != nil {
		return nil, err
	}
	if err := errors.Join(c.connect(), c.build(ctx, dir), c.createNamespaces(ctx)); err != nil {
		return nil, err
	}
	tag := strings.LastIndex(image, ":")
	if tag < 0 {
		return nil, errors.New("the image needs a tag")
	}
	args := []string{"upgrade", "--install", "joulemap", filepath.Join(Root, "config", "chart"), "--namespace", System}
	for _, value := range append([]string{"image.repository=" + image[:tag], "image.tag=" + image[tag+1:], "trustedNamespaces={" + Trusted + "}", "agent.window=1s"}, values...) {
		args = append(args, "--set", value)
	}
	if _, err := output(exec.CommandContext(ctx, "helm", args...)); err != nil {
		return nil, err
	}
	return c, c.finishInstall(ctx)
}
