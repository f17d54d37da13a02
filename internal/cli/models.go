package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/store"
)

const modelHelp = "MODEL is a file, or KIND/NAME for the model that a resource in the cluster serves."

// cluster connects as kubectl would.
type cluster struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
}

func (c *cluster) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&c.kubeconfig, "kubeconfig", "", "kubeconfig file to use")
	flags.StringVar(&c.overrides.CurrentContext, "context", "", "kubeconfig context to use")
	flags.StringVarP(&c.overrides.Context.Namespace, "namespace", "n", "", "namespace of the resource")
}

func (c *cluster) connect() (_ client.Client, namespace string, _ error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &c.overrides)
	config, err := loader.ClientConfig()
	if err != nil {
		return nil, "", err
	}
	if namespace, _, err = loader.Namespace(); err != nil {
		return nil, "", err
	}
	config.QPS = -1 // the server's priority and fairness applies
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, "", err
	}
	connection, err := client.New(config, client.Options{Scheme: scheme})
	return connection, namespace, err
}

// modelFinder resolves a MODEL argument.
type modelFinder struct{ cluster }

func (m *modelFinder) open(ctx context.Context, name string) (*model.File, []byte, error) {
	data, err := os.ReadFile(name)
	if kindName, resourceName, found := strings.Cut(name, "/"); found && errors.Is(err, fs.ErrNotExist) {
		if kind, unknown := registry.Find(strings.TrimSuffix(kindName, "."+v1alpha1.GroupVersion.Group)); unknown == nil {
			data, err = m.fetch(ctx, kind, resourceName)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	file, err := model.Decode(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, data, nil
}

func (m *modelFinder) fetch(ctx context.Context, kind kinds.Kind, name string) ([]byte, error) {
	connection, namespace, err := m.connect()
	if err != nil {
		return nil, err
	}
	object := kind.New().Object()
	if err := connection.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
		return nil, err
	}
	served := object.State().Model
	if served == nil {
		return nil, fmt.Errorf("%s %s has no model yet", kind.Name, name)
	}
	if !kind.InConfigMaps(served) {
		return nil, fmt.Errorf("the model is at %s: copy that file here and name it instead", served.Location)
	}
	return store.ConfigMaps{Reader: connection, Owner: object}.Load(ctx, served)
}
