package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/jobs"
	"github.com/joulemap/joulemap/controllers/nodes"
	"github.com/joulemap/joulemap/controllers/training"
	"github.com/joulemap/joulemap/internal/cli"
	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/internal/resident"
)

// gcPercent trades a little CPU for memory: most of the heap is a cache that seldom changes.
const gcPercent = 20

type managerOptions struct {
	namespace, pod         string
	trusted                []string
	workers                jobs.Settings
	gate                   training.Gate
	host                   string
	metricsPort, probePort int
	leaderElect            bool
	log                    zap.Options
}

func managerCommand() *cobra.Command {
	var o managerOptions
	command := &cobra.Command{
		Use:     "manager",
		Short:   "Run the controllers",
		GroupID: cli.ClusterGroup,
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return o.run(command.Context()) },
	}
	flags := command.Flags()
	flags.StringVar(&o.namespace, "namespace", "joulemap-system", "namespace of the installation, which holds the agents and the leader's lease")
	flags.StringSliceVar(&o.trusted, "trusted-namespaces", nil, "namespaces whose resources may publish to Nodes or run Jobs on each node (default: --namespace)")
	flags.StringVar(&o.pod, "pod", "", "this pod's name: Jobs get its image, pull policy and pull Secrets")
	flags.StringVar(&o.workers.Images.Worker, "worker-image", "", "image of the Jobs, for a manager outside the cluster")
	flags.StringVar(&o.workers.Images.CUDA, "worker-cuda-image", "", "image of the Jobs that use a GPU")
	flags.StringVar(&o.workers.ClusterRole, "worker-cluster-role", "joulemap-worker", "ClusterRole that workers get in their own namespace")
	flags.IntVar(&o.gate.Limit, "max-jobs", 10, "most training Jobs at work in one namespace; per-node work is not counted")
	flags.StringVar(&o.host, "host", "127.0.0.1", "address to serve metrics and probes on")
	flags.IntVar(&o.metricsPort, "metrics-port", 8443, "port of /metrics, over HTTPS for callers that RBAC allows")
	flags.IntVar(&o.probePort, "probe-port", 8081, "port of /healthz and /readyz")
	flags.BoolVar(&o.leaderElect, "leader-elect", true, "hold a lease, so that one replica works at a time")
	logFlags := flag.NewFlagSet("log", flag.ContinueOnError)
	o.log.BindFlags(logFlags)
	flags.AddGoFlagSet(logFlags)
	command.MarkFlagsOneRequired("pod", "worker-image")
	command.MarkFlagsMutuallyExclusive("pod", "worker-image")
	return command
}

func (o *managerOptions) run(ctx context.Context) error {
	logger := zap.New(zap.UseFlagOptions(&o.log))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if len(o.trusted) == 0 {
		o.trusted = []string{o.namespace}
	}
	manager, err := o.newManager()
	if err == nil && o.pod != "" {
		err = o.copyImage(ctx, manager.GetAPIReader())
	}
	if err != nil {
		return err
	}
	reports := &nodes.Reports{}
	errs := []error{
		training.Prepare(ctx, manager, &o.gate),
		(&nodes.Writer{Namespace: o.namespace, Trusted: o.trusted, Reports: reports}).SetupWithManager(manager),
		manager.AddHealthzCheck("ping", healthz.Ping),
		manager.AddReadyzCheck("cache", func(request *http.Request) error {
			if !manager.GetCache().WaitForCacheSync(request.Context()) {
				return errors.New("the caches are not filled yet")
			}
			return nil
		}),
	}
	for _, kind := range registry.All {
		errs = append(errs, (&training.Reconciler{Kind: kind, Jobs: o.workers, Namespace: o.namespace, Trusted: o.trusted, Reports: reports, Gate: &o.gate}).SetupWithManager(ctx, manager))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if err := resident.ShedStartUp(); err != nil {
		logger.Error(err, "Cannot give back the memory of start-up")
	}
	return manager.Start(ctx)
}

// copyImage has workers run what this pod does. Kustomize and registry mirrors
// rewrite a pod's image, and would miss one in an argument.
func (o *managerOptions) copyImage(ctx context.Context, live client.Reader) error {
	var pods corev1.PodList
	if err := live.List(ctx, &pods, client.InNamespace(o.namespace), client.MatchingFields{metav1.ObjectNameField: o.pod}); err != nil {
		return err
	}
	for _, pod := range pods.Items {
		for _, container := range pod.Spec.Containers {
			if container.Name == "manager" {
				o.workers.Images.Worker, o.workers.PullPolicy, o.workers.PullSecrets = container.Image, container.ImagePullPolicy, pod.Spec.ImagePullSecrets
				return nil
			}
		}
	}
	return fmt.Errorf("--pod: there is no pod %s/%s with a container named manager", o.namespace, o.pod)
}

func (o *managerOptions) newManager() (ctrl.Manager, error) {
	config, err := ctrl.GetConfig()
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	return ctrl.NewManager(config, ctrl.Options{
		Metrics: metricsserver.Options{
			BindAddress:    net.JoinHostPort(o.host, strconv.Itoa(o.metricsPort)),
			SecureServing:  true,
			FilterProvider: filters.WithAuthenticationAndAuthorization,
		},
		Scheme:                        scheme,
		Cache:                         leanCache(),
		Client:                        client.Options{FieldOwner: "joulemap"},
		HealthProbeBindAddress:        net.JoinHostPort(o.host, strconv.Itoa(o.probePort)),
		LeaderElection:                o.leaderElect,
		LeaderElectionID:              "joulemap",
		LeaderElectionNamespace:       o.namespace,
		LeaderElectionReleaseOnCancel: true,
	})
}
