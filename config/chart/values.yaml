image:
  # No image is published: build and push one with `make image-push IMG=...`.
  repository: joulemap
  # The chart's appVersion by default.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of pull Secrets. Jobs look for them in their own namespace.
  pullSecrets: []
  # Tag of the CUDA build in the same repository. Without it, no Job uses a GPU.
  cudaTag: ""

# Namespaces, besides the release's own, whose resources may mark Nodes, run Jobs
# on each node or make the manager call a URL. They must exist.
trustedNamespaces: []

# Further namespaces whose resources may send a labelled Secret to a URL. The
# manager gets the right to read Secrets there, in order to check the label.
credentialNamespaces: []

# Render the namespace too, with the Pod Security level that the agent needs.
# For `helm template`; `helm install` needs the namespace to exist beforehand.
createNamespace: false

# An admission policy that confines the manager's Node patches to joulemap.dev/ keys.
nodePolicy: true

# A Job that clears Joulemap's marks from the Nodes after `helm uninstall`.
cleanOnUninstall: true

monitoring:
  # Objects for the Prometheus Operator, whose CRDs must be installed.
  serviceMonitor: false
  rules: false
  # Labels for those two, by which your Prometheus selects them.
  labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false

# NetworkPolicies that let only Joulemap, and the peers below, reach its pods.
networkPolicy:
  enabled: true
  # NetworkPolicyPeers that may scrape the agents and the extender, such as Prometheus.
  scrapers: []

manager:
  replicas: 1
  # The most training Jobs at work in one namespace.
  maxJobs: 10
  resources:
    requests: {cpu: 50m, memory: 96Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

agent:
  enabled: true
  # Time that rates are averaged over. Match the training data's sampling interval.
  window: 10s
  # Only user 0 can read RAPL meters. It holds no capability and mounts the host read-only.
  runAsUser: 0
  resources:
    requests: {cpu: 5m, memory: 32Mi}
    limits: {memory: 128Mi}
  nodeSelector: {}
  tolerations:
    - operator: Exists
  priorityClassName: ""

# Ways to steer the pods that are labelled joulemap.dev/placement. See docs/placement.md.
placement:
  # An admission policy gives them node affinity. Needs Kubernetes 1.36.
  affinityPolicy: false
  # A stock kube-scheduler named joulemap runs with the extender. Needs scheduler.image.
  secondScheduler: false
  # The extender runs for the cluster's own scheduler, which you configure.
  # Needs extender.clusterIP and extender.schedulerCIDRs.
  clusterScheduler: false

# Runs with either scheduler.
extender:
  replicas: 2
  # The share of a node's CPUs that it fills with requests.
  ceiling: 0.8
  # Its weight among the scheduler's scores, 20 by default. Below that, the
  # scheduler spreads replicas more and saves less.
  weight: null
  # A fixed address for its Service, which schedulers then call instead of its name.
  clusterIP: ""
  # Where the cluster's own scheduler calls from, for the NetworkPolicy.
  schedulerCIDRs: []
  resources:
    requests: {cpu: 50m, memory: 96Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

# The second scheduler.
scheduler:
  # A kube-scheduler image of the cluster's minor version, as repository:tag.
  image: ""
  replicas: 2
  # No memory limit: a scheduler holds every pod and node.
  resources:
    requests: {cpu: 100m, memory: 128Mi}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
