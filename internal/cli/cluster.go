package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/registry"
)

// cluster connects as kubectl would.
type cluster struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
	// config is set by connect.
	config *rest.Config
}

// ClusterFlags gives a command kubectl's connection flags, and returns the way to connect by them.
func ClusterFlags(command *cobra.Command) func() (_ client.Client, namespace string, _ error) {
	c := &cluster{}
	c.addFlags(command)
	return c.connect
}

func (c *cluster) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&c.kubeconfig, "kubeconfig", "", "kubeconfig file to use")
	flags.StringVar(&c.overrides.CurrentContext, "context", "", "kubeconfig context to use")
	flags.StringVarP(&c.overrides.Context.Namespace, "namespace", "n", "", "namespace of the resource")
	if strings.Contains(command.Use, "MODEL") || strings.Contains(command.Use, "KIND/NAME") {
		command.ValidArgsFunction = c.complete
	}
}

func (c *cluster) connect() (_ client.Client, namespace string, err error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &c.overrides)
	if c.config, err = loader.ClientConfig(); err != nil {
		return nil, "", err
	}
	if namespace, _, err = loader.Namespace(); err != nil {
		return nil, "", err
	}
	c.config.QPS = -1 // the server's priority and fairness applies
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, "", err
	}
	connection, err := client.New(c.config, client.Options{Scheme: scheme})
	return connection, namespace, err
}

// remote is a resource in the cluster.
type remote struct {
	client client.Client
	kind   kinds.Kind
	object v1alpha1.Object
}

// splitReference reads KIND/NAME, with the kind as kubectl prints it too.
func splitReference(reference string) (kinds.Kind, string, error) {
	kindName, name, found := strings.Cut(reference, "/")
	if !found {
		return kinds.Kind{}, "", fmt.Errorf("%q is not KIND/NAME", reference)
	}
	kind, err := registry.Find(strings.TrimSuffix(kindName, "."+v1alpha1.GroupVersion.Group))
	return kind, name, err
}

func (c *cluster) find(ctx context.Context, reference string) (*remote, error) {
	kind, name, err := splitReference(reference)
	if err != nil {
		return nil, err
	}
	connection, namespace, err := c.connect()
	if err != nil {
		return nil, err
	}
	found := &remote{client: connection, kind: kind, object: kind.New().Object()}
	return found, connection.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, found.object)
}

func readyMessage(object v1alpha1.Object) string {
	if ready := meta.FindStatusCondition(object.State().Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Message
	}
	return "the manager has not seen it"
}

// complete offers the resources of a kind once that has been typed, and files until then.
func (c *cluster) complete(command *cobra.Command, args []string, typed string) (choices []string, _ cobra.ShellCompDirective) {
	kind, _, err := splitReference(typed)
	if len(args) > 0 || err != nil {
		for _, kind := range registry.All {
			if choice := strings.ToLower(kind.Name) + "/"; len(args) == 0 && strings.HasPrefix(choice, typed) && typed != "" {
				choices = append(choices, choice)
			}
		}
		return choices, cobra.ShellCompDirectiveNoSpace
	}
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind.Name + "List"))
	if connection, namespace, err := c.connect(); err == nil && connection.List(command.Context(), &list, client.InNamespace(namespace)) == nil {
		prefix, _, _ := strings.Cut(typed, "/")
		for _, item := range list.Items {
			choices = append(choices, prefix+"/"+item.Name)
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
