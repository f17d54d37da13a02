apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration

# Two kubelets share the machine, so each has its own address, folders and cgroup.
address: "@SUBNET@.1"
healthzPort: 0
containerRuntimeEndpoint: unix://@DIR@/containerd.sock
podLogsDir: "@DIR@/pod-logs"
volumePluginDir: "@DIR@/flex"
cgroupDriver: cgroupfs
cgroupRoot: "@CGROUP@"
enforceNodeAllocatable: []

# Only the cluster's own network reaches the kubelet.
authentication:
  anonymous:
    enabled: true
  webhook:
    enabled: false
authorization:
  mode: AlwaysAllow
resolvConf: ""

# The machine has other work. A full disk must not evict pods, or delete images that cannot be pulled again.
failSwapOn: false
imageGCHighThresholdPercent: 100
evictionHard:
  imagefs.available: 0%
  nodefs.available: 0%
