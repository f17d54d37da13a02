# The second scheduler's configuration. The chart fills in the namespace, the
# extender's address and its weight. A cluster's own scheduler needs only `extenders`.
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
leaderElection:
  resourceName: joulemap-scheduler
  resourceNamespace: joulemap-system
profiles:
  - schedulerName: joulemap
extenders:
  - urlPrefix: http://joulemap-extender.joulemap-system.svc:9748
    prioritizeVerb: prioritize
    # Send the nodes' names, not the nodes.
    nodeCacheCapable: true
    weight: 20
    # A hung extender costs each pod this long, one after another.
    httpTimeout: 200ms
    ignorable: true
