package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// tokenPath is where the API server's admission mounts a pod's token, unless automount is off.
const tokenPath = "/var/run/secrets/kubernetes.io/serviceaccount/token"

// command prepares one run of the container. The executable stands for the image's
// entry point, and for the first word of the container's command if it has one.
func (c *container) command(executable string) (*exec.Cmd, error) {
	if len(c.pod.Spec.InitContainers) > 0 || len(c.EnvFrom) > 0 {
		return nil, errors.New("the sandbox supports neither init containers nor envFrom")
	}
	if err := writeFiles(c.dir, map[string][]byte{messageFile: nil}); err != nil {
		return nil, err
	}
	paths, err := c.paths()
	if err != nil {
		return nil, err
	}

	// A HOME of its own keeps the container from finding the user's ~/.kube/config.
	cmd := exec.Command(executable)
	cmd.Dir, cmd.Env = c.dir, []string{"HOME=" + c.dir, "TMPDIR=" + c.dir, "HOSTNAME=" + c.pod.Name}
	if local := paths.resolve(tokenPath); local != tokenPath {
		token, err := os.ReadFile(local)
		if err != nil {
			return nil, err
		}
		kubeconfig := filepath.Join(c.dir, "kubeconfig")
		if err := c.pod.node.sandbox.writeKubeconfig(kubeconfig, c.pod.Namespace, string(token)); err != nil {
			return nil, err
		}
		cmd.Env = append(cmd.Env, "KUBECONFIG="+kubeconfig)
	}

	vars := variables{}
	for _, env := range c.Env {
		value, set := vars.expand(env.Value), true
		if env.ValueFrom != nil {
			if value, set, err = c.lookUp(env.ValueFrom); err != nil {
				return nil, err
			}
		}
		if set {
			vars[env.Name] = value
			cmd.Env = append(cmd.Env, env.Name+"="+paths.resolve(value))
		}
	}
	for _, arg := range slices.Concat(c.Command[min(1, len(c.Command)):], c.Args) {
		cmd.Args = append(cmd.Args, paths.resolveArg(vars.expand(arg)))
	}
	return cmd, nil
}

// lookUp returns the value of an environment variable, which is not set if it is optional and missing.
func (c *container) lookUp(source *corev1.EnvVarSource) (value string, set bool, err error) {
	p := c.pod
	var (
		data     map[string][]byte
		key      string
		optional *bool
	)
	switch {
	case source.FieldRef != nil:
		value, err = p.field(source.FieldRef.FieldPath)
		return value, true, err
	case source.ResourceFieldRef != nil:
		return p.resource(source.ResourceFieldRef, c.Name), true, nil
	case source.SecretKeyRef != nil:
		key, optional = source.SecretKeyRef.Key, source.SecretKeyRef.Optional
		data, err = p.secret(source.SecretKeyRef.Name, optional)
	case source.ConfigMapKeyRef != nil:
		key, optional = source.ConfigMapKeyRef.Key, source.ConfigMapKeyRef.Optional
		data, err = p.configMap(source.ConfigMapKeyRef.Name, optional)
	default:
		err = fmt.Errorf("the sandbox does not support the variable source %v", source)
	}
	if err != nil {
		return "", false, err
	}
	content, set, err := pick(data, key, optional)
	return string(content), set, err
}

// paths returns where the container's mounts really are.
func (c *container) paths() (paths, error) {
	found := paths{c.TerminationMessagePath: filepath.Join(c.dir, messageFile)}
	for _, mount := range c.VolumeMounts {
		local := filepath.Join(c.pod.volumes[mount.Name], mount.SubPath)
		if _, err := os.Stat(local); errors.Is(err, fs.ErrNotExist) {
			if err := os.MkdirAll(local, 0o755); err != nil {
				return nil, err
			}
		}
		found[path.Clean(mount.MountPath)] = local
	}
	return found, nil
}

// paths maps paths in a container to those on this machine.
type paths map[string]string

// resolve rewrites a value that is a path in a mount, by the innermost one.
func (p paths) resolve(value string) string {
	for end := len(value); end > 0; end = strings.LastIndex(value[:end], "/") {
		if local, mounted := p[value[:end]]; mounted {
			return local + value[end:]
		}
	}
	return value
}

// resolveArg rewrites a bare path, or the value in --flag=value.
func (p paths) resolveArg(arg string) string {
	if flag, value, found := strings.Cut(arg, "="); found && strings.HasPrefix(flag, "-") {
		return flag + "=" + p.resolve(value)
	}
	return p.resolve(arg)
}

// variables are the environment variables defined so far.
type variables map[string]string

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand replaces $(NAME) by its value and $$ by $. Unknown names stay as they are.
func (v variables) expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, known := v[match[2:len(match)-1]]; known {
			return value
		}
		return match
	})
}
