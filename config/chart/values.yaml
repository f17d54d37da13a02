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

# NetworkPolicies that let only Joulemap, and the peers below, reach its pods.
networkPolicy:
  enabled: true
  # NetworkPolicyPeers that may scrape the agents, such as Prometheus.
  scrapers: []

manager:
  replicas: 1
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
