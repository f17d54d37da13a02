package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// queryTime bounds how long a server that hangs holds up a pass.
const queryTime = 20 * time.Second

// Identities returns what series are matched to nodes by, with each node's group unless groupBy is "".
func Identities(nodes []*corev1.Node, groupBy string) []telemetry.Node {
	identities := make([]telemetry.Node, len(nodes))
	for i, node := range nodes {
		identities[i] = telemetry.Node{Name: node.Name, Group: kinds.GroupOf(node, groupBy)}
		for _, address := range node.Status.Addresses {
			if address.Address != node.Name && !slices.Contains(identities[i].Addresses, address.Address) {
				identities[i].Addresses = append(identities[i].Addresses, address.Address)
			}
		}
	}
	return identities
}

// Credential returns a Secret that its owner has labelled for being sent to a URL, or a [*kinds.Refusal].
func Credential(ctx context.Context, live client.Reader, namespace string, name v1alpha1.ObjectName) (*corev1.Secret, error) {
	var secret corev1.Secret
	switch err := live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: string(name)}, &secret); {
	case apierrors.IsForbidden(err):
		return nil, kinds.Refuse(v1alpha1.ReasonCredentialRefused,
			"secretName: the manager may not check Secrets in namespace %s; add it to the chart's credentialNamespaces", namespace)
	case client.IgnoreNotFound(err) != nil:
		return nil, err
	case secret.Labels[v1alpha1.CredentialLabel] != "true":
		return nil, kinds.Refuse(v1alpha1.ReasonCredentialRefused, "secretName: there is no Secret %s with the label %s=true", name, v1alpha1.CredentialLabel)
	}
	return &secret, nil
}

// connection is a publication's Prometheus, as of one version of its spec and Secret.
type connection struct {
	*source.Prometheus
	version string
}

// query gives all of a publication's due targets their features from one round of queries.
func (w *Writer) query(ctx context.Context, p *publication, query *kinds.Query, fleet []*corev1.Node, now time.Time) {
	due := slices.DeleteFunc(slices.Clone(p.targets), func(t *target) bool { return t.yielded || !t.due })
	if len(due) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, min(queryTime, max(p.marker.Interval(), 2*time.Second)))
	defer cancel()
	var samples map[string]telemetry.Sample
	var warnings []string
	err := w.connect(ctx, p, query.Server)
	if err == nil {
		samples, warnings, err = p.prometheus.Live(ctx, Identities(fleet, ""), query.Features, query.Scope)
	}
	absent := cmp.Or(err, errors.New(strings.Join(append([]string{"Prometheus has no recent series for it"}, warnings...), "; ")))
	for _, t := range due {
		t.retry = false
		if live := samples[t.node.Name]; live != nil {
			t.hear(live, nil, now)
		} else {
			t.hear(nil, absent, now)
		}
	}
}

func (w *Writer) connect(ctx context.Context, p *publication, server *v1alpha1.PrometheusServer) (err error) {
	const field = "spec.publish.prometheus"
	version, credentials := fmt.Sprint(p.object.GetGeneration()), source.Credentials{}
	if server.SecretName != "" {
		secret, err := Credential(ctx, w.live, p.object.GetNamespace(), server.SecretName)
		if err != nil {
			return fmt.Errorf("%s: %w", field, err)
		}
		version += "/" + secret.ResourceVersion
		if credentials, err = source.NewCredentials(secret.Data); err != nil {
			return err
		}
	}
	if p.prometheus.version != version {
		if p.prometheus.Prometheus, err = source.NewPrometheus(field, server, credentials); err == nil {
			p.prometheus.version = version
		}
	}
	return err
}
