---
# Source: joulemap/templates/namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: joulemap-system
  labels:
    # The agent mounts the host's /proc and /sys.
    pod-security.kubernetes.io/enforce: privileged

---
# Source: joulemap/templates/agent.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: joulemap-agent
  namespace: joulemap-system
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: joulemap
      joulemap.dev/component: agent
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: metrics
      from:
        - podSelector:
            matchLabels: {joulemap.dev/component: manager}
        # Workers ask their node's agent for power.
        - podSelector:
            matchLabels: {joulemap.dev/component: worker}
          namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: ["joulemap-system"]

---
# Source: joulemap/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: joulemap-manager
  namespace: joulemap-system
---
# Source: joulemap/templates/crds/joulemap.dev_edgeclusterjobs.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  name: edgeclusterjobs.joulemap.dev
spec:
  group: joulemap.dev
  names:
    categories:
    - joulemap
    kind: EdgeClusterJob
    listKind: EdgeClusterJobList
    plural: edgeclusterjobs
    singular: edgeclusterjob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.clusters
      name: Clusters
      type: integer
    - jsonPath: .status.energyJoules
      name: Joules
      type: number
    - jsonPath: .status.energySource
      name: Energy Source
      priority: 1
      type: string
    - jsonPath: .status.accelerator
      name: Accelerator
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          EdgeClusterJob groups the rows of a table by adaptive k-means, on one node or
          on each of many, and reports the energy that this took.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec says what to cluster, and where.
            properties:
              accelerator:
                default: Auto
                description: |-
                  accelerator computes the distances. Auto uses a GPU only where one is present,
                  passes a self-check and is faster; CUDA fails without one. The model is the same.
                enum:
                - Auto
                - CPU
                - CUDA
                type: string
              clusters:
                default: {}
                description: clusters says how the number of clusters is found.
                properties:
                  max:
                    description: 'max is the most clusters: by default 64, or min
                      if that is more.'
                    format: int32
                    maximum: 1024
                    minimum: 1
                    type: integer
                  min:
                    description: min is the fewest clusters, 2 by default. Equal to
                      max, it gives exactly that many.
                    format: int32
                    maximum: 1024
                    minimum: 1
                    type: integer
                  minImprovement:
                    description: |-
                      minImprovement is the fraction by which a split must lower the RMSSD. Unset,
                      it is 0.01 until a split gains 0.15 or more, and then a third of that gain.
                    maximum: 0.9
                    minimum: 0
                    type: number
                  split:
                    default: SumOfSquares
                    description: |-
                      split chooses the cluster to split next: the one with the largest sum of
                      squares, or with the largest standard deviation, which favours outliers.
                    enum:
                    - SumOfSquares
                    - StdDev
                    type: string
                type: object
                x-kubernetes-validations:
                - message: min must not be above max
                  rule: '!has(self.min) || !has(self.max) || self.min <= self.max'
              data:
                description: |-
                  data is a table with one row for each thing to cluster. With perNode,
                  $(NODE) in pvc.claimName stands for each node's name.
                properties:
                  configMap:
                    description: configMap reads one key of a ConfigMap. A change
                      to its content starts a run.
                    properties:
                      key:
                        description: key in data or binaryData. It may be left out
                          if the ConfigMap has only one.
                        maxLength: 253
                        type: string
                      name:
                        description: name of the ConfigMap.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  decimalMark:
                    description: decimalMark settles numbers such as 1,234 in a file
                      that gives no other hint.
                    enum:
                    - Point
                    - Comma
                    type: string
                  http:
                    description: http downloads one file.
                    properties:
                      secretName:
                        description: |-
                          secretName is a Secret with the key token, or username and password, and
                          optionally ca.crt. It must be labelled joulemap.dev/credential=true.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      sha256:
                        description: sha256 is the checksum of the file as served.
                          Other content is refused.
                        pattern: ^[0-9a-fA-F]{64}$
                        type: string
                      url:
                        description: url of the file.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL without user name
                            or password; use secretName for those
                          rule: self.matches('^https?://[^/?#@ ]+([/?#].*)?$')
                    required:
                    - url
                    type: object
                  prometheus:
                    description: prometheus reads the nodes' recent history.
                    properties:
                      headers:
                        additionalProperties:
                          type: string
                        description: headers are sent with each request, such as X-Scope-OrgID
                          for a tenant.
                        maxProperties: 16
                        type: object
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels confine the built-in queries to series with these labels, such
                          as one cluster of the several that a server holds.
                        maxProperties: 16
                        type: object
                      nodeLabel:
                        description: |-
                          nodeLabel is the label of a series to look at first for its node's name or
                          address. After it come node, instance and others that exporters use.
                        maxLength: 128
                        pattern: ^[a-zA-Z_][a-zA-Z0-9_]*$
                        type: string
                      queries:
                        additionalProperties:
                          description: PromQL is a Prometheus query.
                          maxLength: 8192
                          minLength: 1
                          type: string
                        description: |-
                          queries replace built-in ones, by the name of a feature or power_w, and any
                          other name adds a feature. Each gives one series for each node. A
                          WorkloadTrace takes reads and writes: rates per second, with a device label.
                        maxProperties: 64
                        type: object
                      range:
                        default: 24h
                        description: range is how far back from the start of a run
                          to read.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      secretName:
                        description: |-
                          secretName is a Secret with the key token, or username and password, and
                          optionally ca.crt. It must be labelled joulemap.dev/credential=true.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      step:
                        default: 30s
                        description: step is the time between rows. For a WorkloadTrace,
                          make it a multiple of the scrape interval.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be at least 1s
                          rule: self.contains('d') || duration(self) >= duration('1s')
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      timeout:
                        description: timeout for each request, 2m by default.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      url:
                        description: url of the server, without /api/v1.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL without a query, user
                            name or password; use secretName for credentials
                          rule: self.matches('^https?://[^/?#@ ]+(/[^?#]*)?$')
                    required:
                    - url
                    type: object
                  pvc:
                    description: pvc reads files from a PersistentVolumeClaim.
                    properties:
                      claimName:
                        description: claimName is the claim to mount.
                        maxLength: 253
                        minLength: 1
                        type: string
                      path:
                        description: |-
                          path is a file or a glob such as rack-a/*.csv, relative to the volume's
                          root. Matching files are read in name order.
                        maxLength: 1024
                        minLength: 1
                        type: string
                        x-kubernetes-validations:
                        - message: must stay inside the volume
                          rule: '!self.matches(''(^|/)[.][.](/|$)'')'
                    required:
                    - claimName
                    - path
                    type: object
                type: object
                x-kubernetes-validations:
                - message: only EnergyModel and WorkloadTrace read Prometheus
                  rule: '!has(self.prometheus)'
                - message: set exactly one of configMap, pvc and http
                  rule: '[has(self.configMap), has(self.pvc), has(self.http)].exists_one(set,
                    set)'
                - message: $(NODE) belongs in pvc.claimName, not in pvc.path
                  rule: '!has(self.pvc) || !self.pvc.path.contains(''$(NODE)'')'
              features:
                description: features lists the only columns to learn from.
                items:
                  description: |-
                    ColumnName is a column of a table. Letter case, spaces and punctuation do
                    not have to match the file's header.
                  maxLength: 317
                  minLength: 1
                  type: string
                maxItems: 1024
                type: array
                x-kubernetes-list-type: atomic
              gpu:
                description: gpu says how a pod gets its GPU. With it, Auto looks
                  for one on any node, not only on Jetsons.
                properties:
                  resourceName:
                    description: |-
                      resourceName is the resource to ask for one of, nvidia.com/gpu by default. "" is for nodes without
                      a device plugin: the pod takes the GPU unasked, which only a trusted namespace may do.
                    maxLength: 317
                    pattern: ^([-.a-z0-9]+/[-._A-Za-z0-9]+)?$
                    type: string
                  runtimeClassName:
                    description: |-
                      runtimeClassName of those pods: by default nvidia on Jetsons and none
                      elsewhere. "" is none. spec.training.runtimeClassName comes first.
                    maxLength: 253
                    pattern: ^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$
                    type: string
                type: object
              ignore:
                description: ignore lists columns not to learn from.
                items:
                  description: |-
                    ColumnName is a column of a table. Letter case, spaces and punctuation do
                    not have to match the file's header.
                  maxLength: 317
                  minLength: 1
                  type: string
                maxItems: 1024
                type: array
                x-kubernetes-list-type: atomic
              image:
                description: image of the workers, in place of the installation's.
                  Only a trusted namespace may set it.
                maxLength: 512
                pattern: ^\S+$
                type: string
              perNode:
                description: |-
                  perNode clusters on each node that spec.training allows, and merges their
                  centroids into one model. Only a trusted namespace may set it.
                type: boolean
              pin:
                description: pin serves the stored model with this digest instead
                  of the newest.
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              standardize:
                default: true
                description: |-
                  standardize divides each feature by its standard deviation, so that all
                  count alike whatever their units.
                type: boolean
              storage:
                default: {}
                description: storage says where models are kept.
                properties:
                  keep:
                    default: 3
                    description: keep is how many of the newest models are retained,
                      besides the served and the pinned one.
                    format: int32
                    maximum: 20
                    minimum: 1
                    type: integer
                  pvc:
                    description: |-
                      pvc keeps models as files on a claim, where they outlive the resource.
                      Without it they are kept in ConfigMaps.
                    properties:
                      claimName:
                        description: claimName is the claim to mount. Files go under
                          NAMESPACE/KIND/NAME/.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - claimName
                    type: object
                type: object
              suspend:
                description: suspend stops new runs. One under way finishes, and publishing
                  goes on.
                type: boolean
              training:
                default: {}
                description: training says where and when the model is trained.
                properties:
                  labels:
                    additionalProperties:
                      type: string
                    description: |-
                      labels for the Job and its pod, such as a Kueue queue name. The
                      resource's own labels are not passed on.
                    maxProperties: 32
                    type: object
                  nodeClass:
                    description: nodeClass restricts Jobs to nodes with this joulemap.dev/node-class
                      label.
                    enum:
                    - cpu
                    - jetson
                    type: string
                  priorityClassName:
                    description: priorityClassName of the worker pod.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  resources:
                    description: |-
                      resources of the worker container. Memory and CPU that are not set here
                      default to requests of 256Mi and 250m, and a memory limit of 2Gi.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  runtimeClassName:
                    description: runtimeClassName of the worker pod.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  schedule:
                    description: |-
                      schedule retrains by a five-field cron expression, in UTC unless it starts
                      with CRON_TZ=Area/City. A change to the inputs or to the
                      joulemap.dev/retrain annotation always retrains.
                    maxLength: 128
                    type: string
                  seed:
                    default: 1
                    description: 'seed of all randomness: the same data, spec and
                      seed give the same model.'
                    format: int64
                    minimum: 0
                    type: integer
                  selector:
                    description: selector restricts Jobs to nodes with matching labels.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  timeout:
                    default: 1h
                    description: timeout ends a worker that has run for this long.
                      Time spent waiting for a node does not count.
                    maxLength: 32
                    minLength: 2
                    pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                    type: string
                    x-kubernetes-validations:
                    - message: must be longer than zero
                      rule: self.matches('[1-9]')
                  tolerations:
                    description: tolerations of the worker pod.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            Effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            Key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            Operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            TolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            Value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
            required:
            - data
            type: object
            x-kubernetes-validations:
            - message: set features or ignore, not both
              rule: '!has(self.features) || !has(self.ignore)'
            - message: '$(NODE) in data.pvc.claimName needs perNode: true'
              rule: has(self.perNode) && self.perNode || !has(self.data) || !has(self.data.pvc)
                || !self.data.pvc.claimName.contains('$(NODE)')
            - message: 'gpu has no use with accelerator: CPU'
              rule: '!has(self.gpu) || self.accelerator != ''CPU'''
          status:
            default:
              observedGeneration: -1
            description: status describes the served model, and the run that made
              it.
            properties:
              accelerator:
                description: 'accelerator that ran: CPU or CUDA, or Mixed where nodes
                  differ.'
                type: string
              acceleratorReason:
                description: acceleratorReason says why.
                type: string
              calinskiHarabasz:
                description: calinskiHarabasz is the variance between the clusters
                  over that within them. Higher is better.
                type: number
              centroids:
                description: centroids describe each cluster.
                items:
                  description: Centroid describes one cluster.
                  properties:
                    cluster:
                      description: cluster is its number, from 0.
                      format: int32
                      type: integer
                    deviation:
                      description: deviation is the standard deviation of its rows'
                        positions about the centroid.
                      type: number
                    size:
                      description: size is how many rows it has.
                      format: int64
                      type: integer
                    values:
                      description: |-
                        values are the centroid in the file's units, in the order of status.features.
                        They are left out above 100 features, or 8192 values in all.
                      items:
                        type: number
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - cluster
                  - deviation
                  - size
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusters:
                description: clusters is how many there are.
                format: int32
                type: integer
              conditions:
                description: |-
                  conditions are Ready, Reconciling and Stalled as kstatus reads them, and
                  Published where spec.publish is set.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              curve:
                description: curve is the RMSSD at each number of clusters that was
                  tried.
                items:
                  description: CurvePoint is one step of the search for the number
                    of clusters.
                  properties:
                    clusters:
                      description: clusters is the number that was tried.
                      format: int32
                      type: integer
                    rmssd:
                      description: rmssd is what it gave.
                      type: number
                  required:
                  - clusters
                  - rmssd
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              droppedRows:
                description: droppedRows counts the lines and rows that were not learnt
                  from.
                items:
                  description: DroppedRows counts the rows left out for one reason.
                  properties:
                    first:
                      description: first is the file and line of the first one.
                      type: string
                    reason:
                      description: reason why they were left out.
                      type: string
                    rows:
                      description: rows is how many.
                      format: int64
                      type: integer
                  required:
                  - reason
                  - rows
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              energyJoules:
                description: energyJoules is what the whole node used during the fit.
                type: number
              energyReason:
                description: energyReason says how the energy was found, or why it
                  was not.
                type: string
              energyScope:
                description: energyScope is what the meter covers, where the energy
                  was measured.
                type: string
              energySource:
                description: energySource is Measured, TDP or Unknown, or Mixed where
                  nodes differ.
                type: string
              features:
                description: features are the columns that the model learnt from,
                  up to 100 of them.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              history:
                description: history lists the retained models, newest first. spec.pin
                  takes any of their digests.
                items:
                  description: StoredModel describes one trained model.
                  properties:
                    bytes:
                      description: bytes is the size of the model file.
                      format: int64
                      type: integer
                    digest:
                      description: digest is the SHA-256 of the model file.
                      type: string
                    fitSeconds:
                      description: fitSeconds is the time from parsed data to the
                        finished model, with the validation that shapes it.
                      type: number
                    image:
                      description: image is the worker image that trained it.
                      type: string
                    inputs:
                      description: inputs is the hash of the fields and ConfigMap
                        content that it was fitted from.
                      type: string
                    location:
                      description: location is configmap://NAMESPACE/NAME, pvc://CLAIM/PATH
                        or a local file.
                      type: string
                    node:
                      description: node is where the fit ran.
                      type: string
                    notPromoted:
                      description: notPromoted says why it is kept but not served.
                        spec.pin serves it all the same.
                      type: string
                    retrainToken:
                      description: retrainToken is the value of the joulemap.dev/retrain
                        annotation that it satisfies.
                      type: string
                    rows:
                      description: rows is how many rows the model learnt from.
                      format: int64
                      type: integer
                    run:
                      description: run is the ID of the run that produced it.
                      type: string
                    trainedAt:
                      description: trainedAt is when the fit ended.
                      format: date-time
                      type: string
                  required:
                  - digest
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              inertia:
                description: inertia is the sum of squared distances from the rows
                  to their centroids.
                type: number
              kernel:
                description: kernel is AVX-512, AVX2, NEON or portable, or the name
                  of the GPU.
                type: string
              model:
                description: model is the model being served.
                properties:
                  bytes:
                    description: bytes is the size of the model file.
                    format: int64
                    type: integer
                  digest:
                    description: digest is the SHA-256 of the model file.
                    type: string
                  fitSeconds:
                    description: fitSeconds is the time from parsed data to the finished
                      model, with the validation that shapes it.
                    type: number
                  image:
                    description: image is the worker image that trained it.
                    type: string
                  inputs:
                    description: inputs is the hash of the fields and ConfigMap content
                      that it was fitted from.
                    type: string
                  location:
                    description: location is configmap://NAMESPACE/NAME, pvc://CLAIM/PATH
                      or a local file.
                    type: string
                  node:
                    description: node is where the fit ran.
                    type: string
                  notPromoted:
                    description: notPromoted says why it is kept but not served. spec.pin
                      serves it all the same.
                    type: string
                  retrainToken:
                    description: retrainToken is the value of the joulemap.dev/retrain
                      annotation that it satisfies.
                    type: string
                  rows:
                    description: rows is how many rows the model learnt from.
                    format: int64
                    type: integer
                  run:
                    description: run is the ID of the run that produced it.
                    type: string
                  trainedAt:
                    description: trainedAt is when the fit ended.
                    format: date-time
                    type: string
                required:
                - digest
                type: object
              nodes:
                description: 'nodes lists up to 200 nodes of a perNode run: those
                  without a result, then the rest, costliest first.'
                items:
                  description: EdgeNode is one node's part in a perNode run.
                  properties:
                    accelerator:
                      description: 'accelerator that ran: CPU or CUDA, or Mixed where
                        nodes differ.'
                      type: string
                    acceleratorReason:
                      description: acceleratorReason says why.
                      type: string
                    calinskiHarabasz:
                      description: calinskiHarabasz is the variance between the clusters
                        over that within them. Higher is better.
                      type: number
                    clusters:
                      description: clusters is how many there are.
                      format: int32
                      type: integer
                    energyJoules:
                      description: energyJoules is what the whole node used during
                        the fit.
                      type: number
                    energyRatio:
                      description: energyRatio is energyJoules over those of the most
                        frugal node.
                      type: number
                    energyReason:
                      description: energyReason says how the energy was found, or
                        why it was not.
                      type: string
                    energyScope:
                      description: energyScope is what the meter covers, where the
                        energy was measured.
                      type: string
                    energySource:
                      description: energySource is Measured, TDP or Unknown, or Mixed
                        where nodes differ.
                      type: string
                    failure:
                      description: failure says why the node is not in the model.
                      type: string
                    inertia:
                      description: inertia is the sum of squared distances from the
                        rows to their centroids.
                      type: number
                    kernel:
                      description: kernel is AVX-512, AVX2, NEON or portable, or the
                        name of the GPU.
                      type: string
                    name:
                      description: name of the node.
                      type: string
                    rmssd:
                      description: rmssd is the root-mean-square standard deviation
                        within the clusters.
                      type: number
                    rows:
                      description: rows is how many rows it clustered.
                      format: int64
                      type: integer
                    seconds:
                      description: seconds is the time of its fit.
                      type: number
                    silhouette:
                      description: |-
                        silhouette runs from -1 to 1, and higher is better. It comes from a sample
                        of about 2500 rows. A merged model has none, as it needs the rows.
                      type: number
                    threads:
                      description: threads is how many CPU threads worked.
                      format: int32
                      type: integer
                    timeRatio:
                      description: timeRatio is seconds over those of the quickest
                        node.
                      type: number
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: observedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              query:
                description: query is the run, under way or failed, that reads a stored
                  model without fitting it again.
                properties:
                  failure:
                    description: failure is why the last attempt failed.
                    properties:
                      generation:
                        description: generation is the one that failed. Any edit to
                          the spec tries again.
                        format: int64
                        type: integer
                      message:
                        description: message names the cause.
                        type: string
                      reason:
                        description: reason is the condition reason.
                        type: string
                      retryAt:
                        description: retryAt is when the run is tried again without
                          an edit, if ever.
                        format: date-time
                        type: string
                    required:
                    - generation
                    - message
                    - reason
                    type: object
                  goal:
                    description: goal is a hash of what the run must produce. The
                      run ends early if the spec comes to ask for something else.
                    type: string
                  id:
                    description: id names the run in the joulemap.dev/run label of
                      its Jobs.
                    type: string
                  nodes:
                    description: nodes are the nodes that per-node work runs on, as
                      chosen at the start.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: reason why the run was started.
                    type: string
                  retries:
                    description: retries counts the attempts that have failed and
                      been repeated.
                    format: int32
                    type: integer
                  startedAt:
                    description: startedAt is when the run was started.
                    format: date-time
                    type: string
                required:
                - goal
                - id
                - reason
                - startedAt
                type: object
              rmssd:
                description: rmssd is the root-mean-square standard deviation within
                  the clusters.
                type: number
              run:
                description: run is the training run that is under way or has failed.
                properties:
                  failure:
                    description: failure is why the last attempt failed.
                    properties:
                      generation:
                        description: generation is the one that failed. Any edit to
                          the spec tries again.
                        format: int64
                        type: integer
                      message:
                        description: message names the cause.
                        type: string
                      reason:
                        description: reason is the condition reason.
                        type: string
                      retryAt:
                        description: retryAt is when the run is tried again without
                          an edit, if ever.
                        format: date-time
                        type: string
                    required:
                    - generation
                    - message
                    - reason
                    type: object
                  goal:
                    description: goal is a hash of what the run must produce. The
                      run ends early if the spec comes to ask for something else.
                    type: string
                  id:
                    description: id names the run in the joulemap.dev/run label of
                      its Jobs.
                    type: string
                  nodes:
                    description: nodes are the nodes that per-node work runs on, as
                      chosen at the start.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: reason why the run was started.
                    type: string
                  retries:
                    description: retries counts the attempts that have failed and
                      been repeated.
                    format: int32
                    type: integer
                  startedAt:
                    description: startedAt is when the run was started.
                    format: date-time
                    type: string
                required:
                - goal
                - id
                - reason
                - startedAt
                type: object
              silhouette:
                description: |-
                  silhouette runs from -1 to 1, and higher is better. It comes from a sample
                  of about 2500 rows. A merged model has none, as it needs the rows.
                type: number
              threads:
                description: threads is how many CPU threads worked.
                format: int32
                type: integer
              unusedColumns:
                description: unusedColumns are the other columns, up to 100 of them.
                items:
                  description: UnusedColumn is a column that is not a feature.
                  properties:
                    name:
                      description: name of the column.
                      type: string
                    reason:
                      description: reason why it is not a feature.
                      type: string
                  required:
                  - name
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              warnings:
                description: warnings name things in the data that deserve a look.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

---
# Source: joulemap/templates/crds/joulemap.dev_energymodels.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  name: energymodels.joulemap.dev
spec:
  group: joulemap.dev
  names:
    categories:
    - joulemap
    kind: EnergyModel
    listKind: EnergyModelList
    plural: energymodels
    singular: energymodel
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.accuracy
      name: Accuracy
      type: number
    - jsonPath: .status.nodes.published
      name: Nodes
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: EnergyModel learns a node's watts and energy level from its load,
          and can label nodes with them.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec says what to learn from, and where to publish.
            properties:
              algorithm:
                default: Auto
                description: |-
                  algorithm that predicts the level. Auto scores Forest, DPMMSPFA and a blend
                  of the two on the held-out rows, and takes Forest unless another is clearly better.
                enum:
                - Auto
                - DPMMSPFA
                - Forest
                type: string
              classColumn:
                description: classColumn is a column of ready-made classes, to learn
                  in place of levels of watts.
                maxLength: 317
                minLength: 1
                type: string
              columns:
                description: |-
                  columns say which live feature each of the file's columns is. A column that
                  has a live feature's name needs no entry. Editing them retrains only if it
                  changes the features, or the CPU load that the power curve is drawn along.
                items:
                  description: ColumnMapping says which live feature a column of the
                    training file is.
                  properties:
                    as:
                      description: as is the live feature, such as cpu_user_percent.
                      maxLength: 317
                      minLength: 1
                      type: string
                    name:
                      description: name of the column in the file.
                      maxLength: 317
                      minLength: 1
                      type: string
                    scale:
                      default: 1
                      description: 'scale turns the file''s unit into the live feature''s:
                        1024 for a column of KiB, 100 for a fraction.'
                      exclusiveMinimum: true
                      minimum: 0
                      type: number
                  required:
                  - as
                  - name
                  type: object
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              data:
                description: data is a table with one row for each sample of a node's
                  load and power, a way to get one, or a curve.
                properties:
                  calibration:
                    description: |-
                      calibration puts one metered node of each hardware type under idle, CPU, I/O and mixed
                      load, and learns from what its agent saw. Only a trusted namespace may set it.
                    properties:
                      duration:
                        default: 10m
                        description: duration of the load, from 30s to 6h. spec.training.timeout
                          must be longer.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be from 30s to 6h
                          rule: '!self.contains(''d'') && duration(self) >= duration(''30s'')
                            && duration(self) <= duration(''6h'')'
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      selector:
                        description: selector chooses the nodes that may be loaded.
                          Without one, any may.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector
                              requirements. The requirements are ANDed.
                            items:
                              description: |-
                                A label selector requirement is a selector that contains values, a key, and an operator that
                                relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector
                                    applies to.
                                  type: string
                                operator:
                                  description: |-
                                    operator represents a key's relationship to a set of values.
                                    Valid operators are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: |-
                                    values is an array of string values. If the operator is In or NotIn,
                                    the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                    the values array must be empty. This array is replaced during a strategic
                                    merge patch.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: |-
                              matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                              map is equivalent to an element of matchExpressions, whose key field is "key", the
                              operator is "In", and the values array contains only "value". The requirements are ANDed.
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                    type: object
                  configMap:
                    description: configMap reads one key of a ConfigMap. A change
                      to its content starts a run.
                    properties:
                      key:
                        description: key in data or binaryData. It may be left out
                          if the ConfigMap has only one.
                        maxLength: 253
                        type: string
                      name:
                        description: name of the ConfigMap.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  curve:
                    description: curve takes the watts from a data sheet, where there
                      is no meter.
                    properties:
                      cpus:
                        description: |-
                          cpus is the machine's logical CPUs. A node with fewer, such as a VM, gets its
                          share of the watts. Without it, every node is the whole machine.
                        format: int32
                        maximum: 65536
                        minimum: 1
                        type: integer
                      watts:
                        description: watts at evenly spaced loads from idle to full,
                          such as SPECpower's eleven.
                        items:
                          maximum: 1000000
                          minimum: 0.001
                          type: number
                        maxItems: 101
                        minItems: 2
                        type: array
                        x-kubernetes-list-type: atomic
                        x-kubernetes-validations:
                        - message: must rise from idle to full, and never fall
                          rule: self.isSorted() && self[0] < self[size(self) - 1]
                    required:
                    - watts
                    type: object
                  decimalMark:
                    description: decimalMark settles numbers such as 1,234 in a file
                      that gives no other hint.
                    enum:
                    - Point
                    - Comma
                    type: string
                  http:
                    description: http downloads one file.
                    properties:
                      secretName:
                        description: |-
                          secretName is a Secret with the key token, or username and password, and
                          optionally ca.crt. It must be labelled joulemap.dev/credential=true.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      sha256:
                        description: sha256 is the checksum of the file as served.
                          Other content is refused.
                        pattern: ^[0-9a-fA-F]{64}$
                        type: string
                      url:
                        description: url of the file.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL without user name
                            or password; use secretName for those
                          rule: self.matches('^https?://[^/?#@ ]+([/?#].*)?$')
                    required:
                    - url
                    type: object
                  prometheus:
                    description: prometheus reads the nodes' recent history.
                    properties:
                      headers:
                        additionalProperties:
                          type: string
                        description: headers are sent with each request, such as X-Scope-OrgID
                          for a tenant.
                        maxProperties: 16
                        type: object
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels confine the built-in queries to series with these labels, such
                          as one cluster of the several that a server holds.
                        maxProperties: 16
                        type: object
                      nodeLabel:
                        description: |-
                          nodeLabel is the label of a series to look at first for its node's name or
                          address. After it come node, instance and others that exporters use.
                        maxLength: 128
                        pattern: ^[a-zA-Z_][a-zA-Z0-9_]*$
                        type: string
                      queries:
                        additionalProperties:
                          description: PromQL is a Prometheus query.
                          maxLength: 8192
                          minLength: 1
                          type: string
                        description: |-
                          queries replace built-in ones, by the name of a feature or power_w, and any
                          other name adds a feature. Each gives one series for each node. A
                          WorkloadTrace takes reads and writes: rates per second, with a device label.
                        maxProperties: 64
                        type: object
                      range:
                        default: 24h
                        description: range is how far back from the start of a run
                          to read.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      secretName:
                        description: |-
                          secretName is a Secret with the key token, or username and password, and
                          optionally ca.crt. It must be labelled joulemap.dev/credential=true.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      step:
                        default: 30s
                        description: step is the time between rows. For a WorkloadTrace,
                          make it a multiple of the scrape interval.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be at least 1s
                          rule: self.contains('d') || duration(self) >= duration('1s')
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      timeout:
                        description: timeout for each request, 2m by default.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      url:
                        description: url of the server, without /api/v1.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL without a query, user
                            name or password; use secretName for credentials
                          rule: self.matches('^https?://[^/?#@ ]+(/[^?#]*)?$')
                    required:
                    - url
                    type: object
                  pvc:
                    description: pvc reads files from a PersistentVolumeClaim.
                    properties:
                      claimName:
                        description: claimName is the claim to mount.
                        maxLength: 253
                        minLength: 1
                        type: string
                      path:
                        description: |-
                          path is a file or a glob such as rack-a/*.csv, relative to the volume's
                          root. Matching files are read in name order.
                        maxLength: 1024
                        minLength: 1
                        type: string
                        x-kubernetes-validations:
                        - message: must stay inside the volume
                          rule: '!self.matches(''(^|/)[.][.](/|$)'')'
                    required:
                    - claimName
                    - path
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set exactly one of configMap, pvc, http, prometheus, calibration
                    and curve
                  rule: '[has(self.configMap), has(self.pvc), has(self.http), has(self.prometheus),
                    has(self.calibration), has(self.curve)].exists_one(set, set)'
              dpmmspfa:
                description: dpmmspfa tunes that algorithm.
                properties:
                  burnIn:
                    description: burnIn is how many Gibbs sweeps are discarded.
                    format: int32
                    maximum: 100000
                    minimum: 0
                    type: integer
                  factors:
                    description: factors is the length of a row's latent code.
                    format: int32
                    maximum: 64
                    minimum: 1
                    type: integer
                  form:
                    description: |-
                      form gives the other fields their defaults. Paper is the model as
                      published: its priors, the whole similarity term and no refit. If it is
                      unset, algorithm Auto runs short chains of Corrected on up to 2,000 rows.
                    enum:
                    - Corrected
                    - Paper
                    type: string
                  marginPenalty:
                    description: marginPenalty is the weight of the hinge loss.
                    maximum: 1000
                    minimum: 0.001
                    type: number
                  maxClusters:
                    description: maxClusters is where the Dirichlet process is truncated.
                    format: int32
                    maximum: 64
                    minimum: 1
                    type: integer
                  priors:
                    description: priors of the factor model.
                    properties:
                      loading:
                        description: loading is the prior on each feature loading's
                          precision.
                        properties:
                          rate:
                            description: rate of the distribution.
                            maximum: 1000000
                            minimum: 1e-06
                            type: number
                          shape:
                            description: shape of the distribution.
                            maximum: 1000000
                            minimum: 1e-06
                            type: number
                        required:
                        - rate
                        - shape
                        type: object
                      noise:
                        description: noise is the prior on each feature's noise precision.
                        properties:
                          rate:
                            description: rate of the distribution.
                            maximum: 1000000
                            minimum: 1e-06
                            type: number
                          shape:
                            description: shape of the distribution.
                            maximum: 1000000
                            minimum: 1e-06
                            type: number
                        required:
                        - rate
                        - shape
                        type: object
                      noiseFloor:
                        description: noiseFloor is the least noise variance of a standardised
                          feature.
                        maximum: 1
                        minimum: 0
                        type: number
                      similarityLoading:
                        description: similarityLoading is the prior on each similarity
                          loading's precision.
                        properties:
                          rate:
                            description: rate of the distribution.
                            maximum: 1000000
                            minimum: 1e-06
                            type: number
                          shape:
                            description: shape of the distribution.
                            maximum: 1000000
                            minimum: 1e-06
                            type: number
                        required:
                        - rate
                        - shape
                        type: object
                      similarityNoise:
                        description: similarityNoise is the prior on each row's similarity
                          noise precision.
                        properties:
                          rate:
                            description: rate of the distribution.
                            maximum: 1000000
                            minimum: 1e-06
                            type: number
                          shape:
                            description: shape of the distribution.
                            maximum: 1000000
                            minimum: 1e-06
                            type: number
                        required:
                        - rate
                        - shape
                        type: object
                    type: object
                  refit:
                    description: refit fits the classifiers again on codes inferred
                      without labels.
                    type: boolean
                  samples:
                    description: samples is how many posterior samples a prediction
                      averages.
                    format: int32
                    maximum: 100
                    minimum: 1
                    type: integer
                  similarityWeight:
                    description: similarityWeight is the weight of the similarity
                      term. 0 leaves it out.
                    maximum: 1
                    minimum: 0
                    type: number
                type: object
              features:
                description: features lists the only columns to learn from.
                items:
                  description: |-
                    ColumnName is a column of a table. Letter case, spaces and punctuation do
                    not have to match the file's header.
                  maxLength: 317
                  minLength: 1
                  type: string
                maxItems: 1024
                type: array
                x-kubernetes-list-type: atomic
              groupBy:
                description: |-
                  groupBy trains one model for each value of this column. A node is given
                  the model that its label of the same name, or publish.groupLabel, names.
                  Data from Prometheus or a calibration is grouped by hardware type unless this names a node label.
                maxLength: 317
                minLength: 1
                type: string
              ignore:
                description: ignore lists columns not to learn from.
                items:
                  description: |-
                    ColumnName is a column of a table. Letter case, spaces and punctuation do
                    not have to match the file's header.
                  maxLength: 317
                  minLength: 1
                  type: string
                maxItems: 1024
                type: array
                x-kubernetes-list-type: atomic
              levels:
                description: 'levels says how watts are cut into levels: five of equal
                  width by default.'
                properties:
                  count:
                    description: count of levels, of equal width between the 1st and
                      99th percentile of the watts.
                    format: int32
                    maximum: 20
                    minimum: 2
                    type: integer
                  thresholdsWatts:
                    description: thresholdsWatts are where each level after the first
                      begins, in rising order.
                    items:
                      maximum: 1000000
                      minimum: 0
                      type: number
                    maxItems: 19
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: must rise strictly
                      rule: self.isSorted() && self.all(a, self.exists_one(b, b ==
                        a))
                type: object
                x-kubernetes-validations:
                - message: set count or thresholdsWatts, not both
                  rule: '!has(self.count) || !has(self.thresholdsWatts)'
              maxRows:
                description: |-
                  maxRows is the most rows that one group learns from; more are sampled at
                  random. By default the groups share 250,000, and each may have 10,000.
                format: int32
                maximum: 50000000
                minimum: 100
                type: integer
              pin:
                description: pin serves the stored model with this digest instead
                  of the newest.
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              powerScope:
                description: powerScope is what the watts cover, Wall by default.
                enum:
                - Wall
                - CPUPackage
                - GPU
                type: string
              publish:
                description: publish labels nodes with their level. Without it the
                  model is only trained.
                properties:
                  constants:
                    additionalProperties:
                      type: number
                    description: constants give fixed values, in the file's units,
                      to features that nodes do not supply.
                    maxProperties: 256
                    type: object
                  drift:
                    default: {}
                    description: drift compares predictions with the meters of the
                      nodes that have one.
                    properties:
                      retrainAfter:
                        description: retrainAfter has a drifted model trained again
                          once it is this old. Without it, drift is only reported.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      tolerance:
                        default: 2
                        description: |-
                          tolerance is how many times the error in training it may be. An error
                          under a twentieth of the model's highest watts never counts.
                        maximum: 100
                        minimum: 1
                        type: number
                      window:
                        default: 10m
                        description: window is the time that the error is averaged
                          over.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                    type: object
                  groupLabel:
                    description: groupLabel is the node label that holds a node's
                      group, if it is not called as spec.groupBy is.
                    maxLength: 317
                    type: string
                  interval:
                    default: 30s
                    description: interval between readings of each node. A level is
                      removed after three intervals without one.
                    maxLength: 32
                    minLength: 2
                    pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                    type: string
                    x-kubernetes-validations:
                    - message: must be at least 1s
                      rule: self.contains('d') || duration(self) >= duration('1s')
                    - message: must be longer than zero
                      rule: self.matches('[1-9]')
                  prometheus:
                    description: prometheus supplies the live features, and power
                      where it has any, in place of the agents.
                    properties:
                      headers:
                        additionalProperties:
                          type: string
                        description: headers are sent with each request, such as X-Scope-OrgID
                          for a tenant.
                        maxProperties: 16
                        type: object
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels confine the built-in queries to series with these labels, such
                          as one cluster of the several that a server holds.
                        maxProperties: 16
                        type: object
                      nodeLabel:
                        description: |-
                          nodeLabel is the label of a series to look at first for its node's name or
                          address. After it come node, instance and others that exporters use.
                        maxLength: 128
                        pattern: ^[a-zA-Z_][a-zA-Z0-9_]*$
                        type: string
                      queries:
                        additionalProperties:
                          description: PromQL is a Prometheus query.
                          maxLength: 8192
                          minLength: 1
                          type: string
                        description: |-
                          queries replace built-in ones, by the name of a feature or power_w, and any
                          other name adds a feature. Each gives one series for each node. A
                          WorkloadTrace takes reads and writes: rates per second, with a device label.
                        maxProperties: 64
                        type: object
                      secretName:
                        description: |-
                          secretName is a Secret with the key token, or username and password, and
                          optionally ca.crt. It must be labelled joulemap.dev/credential=true.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      timeout:
                        description: timeout for each request, 2m by default.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      url:
                        description: url of the server, without /api/v1.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL without a query, user
                            name or password; use secretName for credentials
                          rule: self.matches('^https?://[^/?#@ ]+(/[^?#]*)?$')
                    required:
                    - url
                    type: object
                  selector:
                    description: selector chooses the nodes. Without one, all are
                      chosen.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              storage:
                default: {}
                description: storage says where models are kept.
                properties:
                  keep:
                    default: 3
                    description: keep is how many of the newest models are retained,
                      besides the served and the pinned one.
                    format: int32
                    maximum: 20
                    minimum: 1
                    type: integer
                  pvc:
                    description: |-
                      pvc keeps models as files on a claim, where they outlive the resource.
                      Without it they are kept in ConfigMaps.
                    properties:
                      claimName:
                        description: claimName is the claim to mount. Files go under
                          NAMESPACE/KIND/NAME/.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - claimName
                    type: object
                type: object
              suspend:
                description: suspend stops new runs. One under way finishes, and publishing
                  goes on.
                type: boolean
              target:
                description: target is the column of watts, power_w by default.
                maxLength: 317
                minLength: 1
                type: string
              training:
                default: {}
                description: training says where and when the model is trained.
                properties:
                  labels:
                    additionalProperties:
                      type: string
                    description: |-
                      labels for the Job and its pod, such as a Kueue queue name. The
                      resource's own labels are not passed on.
                    maxProperties: 32
                    type: object
                  nodeClass:
                    description: nodeClass restricts Jobs to nodes with this joulemap.dev/node-class
                      label.
                    enum:
                    - cpu
                    - jetson
                    type: string
                  priorityClassName:
                    description: priorityClassName of the worker pod.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  resources:
                    description: |-
                      resources of the worker container. Memory and CPU that are not set here
                      default to requests of 256Mi and 250m, and a memory limit of 2Gi.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  runtimeClassName:
                    description: runtimeClassName of the worker pod.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  schedule:
                    description: |-
                      schedule retrains by a five-field cron expression, in UTC unless it starts
                      with CRON_TZ=Area/City. A change to the inputs or to the
                      joulemap.dev/retrain annotation always retrains.
                    maxLength: 128
                    type: string
                  seed:
                    default: 1
                    description: 'seed of all randomness: the same data, spec and
                      seed give the same model.'
                    format: int64
                    minimum: 0
                    type: integer
                  selector:
                    description: selector restricts Jobs to nodes with matching labels.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  timeout:
                    default: 1h
                    description: timeout ends a worker that has run for this long.
                      Time spent waiting for a node does not count.
                    maxLength: 32
                    minLength: 2
                    pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                    type: string
                    x-kubernetes-validations:
                    - message: must be longer than zero
                      rule: self.matches('[1-9]')
                  tolerations:
                    description: tolerations of the worker pod.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            Effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            Key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            Operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            TolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            Value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              validation:
                default: {}
                description: validation sets what is held out for the scores and the
                  confidence.
                properties:
                  fraction:
                    default: 0.25
                    description: fraction of the rows to hold out. 0 leaves the scores
                      out.
                    maximum: 0.5
                    minimum: 0
                    type: number
                  groupBy:
                    description: |-
                      groupBy holds out whole values of this column, such as runs or
                      machines, in place of blocks of time.
                    maxLength: 317
                    minLength: 1
                    type: string
                type: object
            required:
            - data
            type: object
            x-kubernetes-validations:
            - message: classColumn takes the place of target and levels
              rule: '!has(self.classColumn) || !has(self.target) && !has(self.levels)'
            - message: set features or ignore, not both
              rule: '!has(self.features) || !has(self.ignore)'
            - message: a curve or a calibration has no target or classColumn to choose
              rule: '!has(self.data) || !has(self.data.curve) && !has(self.data.calibration)
                || !has(self.classColumn) && !has(self.target)'
            - message: 'a curve has no groups: use one resource for each, with publish.selector'
              rule: '!has(self.data) || !has(self.data.curve) || !has(self.groupBy)'
          status:
            default:
              observedGeneration: -1
            description: status describes the served model.
            properties:
              accuracy:
                description: accuracy is the fraction of held-out rows whose level
                  was right.
                type: number
              algorithm:
                description: 'algorithm that predicts the level: Forest, DPMMSPFA,
                  Blend, Declared, or Mixed if the groups differ.'
                type: string
              candidates:
                description: candidates are the algorithms that Auto compared.
                items:
                  description: EnergyCandidate is how one algorithm did on the held-out
                    rows.
                  properties:
                    accuracy:
                      description: accuracy is the fraction of rows whose level was
                        right.
                      type: number
                    algorithm:
                      description: algorithm is Forest, DPMMSPFA or Blend.
                      type: string
                    maeWatts:
                      description: maeWatts is the mean absolute error of the watts.
                      type: number
                  required:
                  - accuracy
                  - algorithm
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              classes:
                description: classes are the values of classColumn.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              conditions:
                description: |-
                  conditions are Ready, Reconciling and Stalled as kstatus reads them, and
                  Published where spec.publish is set.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              confusion:
                description: confusion says, for each true level, what was predicted
                  for its held-out rows.
                items:
                  description: ConfusionRow is one row of a confusion matrix.
                  properties:
                    actual:
                      description: actual is the true level or class.
                      type: string
                    predicted:
                      additionalProperties:
                        format: int64
                        type: integer
                      description: predicted counts those rows by the answer that
                        they got, for the ten commonest answers.
                      type: object
                    rows:
                      description: rows is how many held-out rows had it.
                      format: int64
                      type: integer
                  required:
                  - actual
                  - predicted
                  - rows
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              droppedRows:
                description: droppedRows counts the lines and rows that were not learnt
                  from.
                items:
                  description: DroppedRows counts the rows left out for one reason.
                  properties:
                    first:
                      description: first is the file and line of the first one.
                      type: string
                    reason:
                      description: reason why they were left out.
                      type: string
                    rows:
                      description: rows is how many.
                      format: int64
                      type: integer
                  required:
                  - reason
                  - rows
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              features:
                description: features are the columns that the model learnt from,
                  up to 100 of them.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              groups:
                description: groups describe each model of spec.groupBy.
                items:
                  description: EnergyGroup describes the model for one value of spec.groupBy.
                  properties:
                    accuracy:
                      description: accuracy is the fraction of held-out rows whose
                        level was right.
                      type: number
                    algorithm:
                      description: 'algorithm that predicts the level: Forest, DPMMSPFA,
                        Blend, Declared, or Mixed if the groups differ.'
                      type: string
                    candidates:
                      description: candidates are the algorithms that Auto compared.
                      items:
                        description: EnergyCandidate is how one algorithm did on the
                          held-out rows.
                        properties:
                          accuracy:
                            description: accuracy is the fraction of rows whose level
                              was right.
                            type: number
                          algorithm:
                            description: algorithm is Forest, DPMMSPFA or Blend.
                            type: string
                          maeWatts:
                            description: maeWatts is the mean absolute error of the
                              watts.
                            type: number
                        required:
                        - accuracy
                        - algorithm
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    heldOutRows:
                      description: heldOutRows is how many rows the scores come from.
                      format: int64
                      type: integer
                    maeWatts:
                      description: maeWatts is the mean absolute error of the watts
                        on those rows.
                      type: number
                    name:
                      description: name is that value.
                      type: string
                    powerCurve:
                      description: powerCurve is present if the data has watts and
                        a column of CPU load.
                      properties:
                        observedFromPercent:
                          description: observedFromPercent is the lowest load in the
                            data. Below it the curve is extrapolated.
                          format: int32
                          type: integer
                        observedToPercent:
                          description: observedToPercent is the highest load in the
                            data. Above it the curve is extrapolated.
                          format: int32
                          type: integer
                        watts:
                          description: watts at 0, 10, ... 100% CPU. They never fall.
                          items:
                            type: number
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - observedFromPercent
                      - observedToPercent
                      - watts
                      type: object
                    rows:
                      description: rows is how many rows it learnt from.
                      format: int64
                      type: integer
                    sampledRows:
                      description: sampledRows is how many rows were drawn to learn
                        from, if spec.maxRows did not admit all.
                      format: int64
                      type: integer
                    thresholdsWatts:
                      description: thresholdsWatts are where each level after the
                        first begins.
                      items:
                        type: number
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - name
                  - rows
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              heldOutRows:
                description: heldOutRows is how many rows the scores come from.
                format: int64
                type: integer
              history:
                description: history lists the retained models, newest first. spec.pin
                  takes any of their digests.
                items:
                  description: StoredModel describes one trained model.
                  properties:
                    bytes:
                      description: bytes is the size of the model file.
                      format: int64
                      type: integer
                    digest:
                      description: digest is the SHA-256 of the model file.
                      type: string
                    fitSeconds:
                      description: fitSeconds is the time from parsed data to the
                        finished model, with the validation that shapes it.
                      type: number
                    image:
                      description: image is the worker image that trained it.
                      type: string
                    inputs:
                      description: inputs is the hash of the fields and ConfigMap
                        content that it was fitted from.
                      type: string
                    location:
                      description: location is configmap://NAMESPACE/NAME, pvc://CLAIM/PATH
                        or a local file.
                      type: string
                    node:
                      description: node is where the fit ran.
                      type: string
                    notPromoted:
                      description: notPromoted says why it is kept but not served.
                        spec.pin serves it all the same.
                      type: string
                    retrainToken:
                      description: retrainToken is the value of the joulemap.dev/retrain
                        annotation that it satisfies.
                      type: string
                    rows:
                      description: rows is how many rows the model learnt from.
                      format: int64
                      type: integer
                    run:
                      description: run is the ID of the run that produced it.
                      type: string
                    trainedAt:
                      description: trainedAt is when the fit ended.
                      format: date-time
                      type: string
                  required:
                  - digest
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              maeWatts:
                description: maeWatts is the mean absolute error of the watts on those
                  rows.
                type: number
              model:
                description: model is the model being served.
                properties:
                  bytes:
                    description: bytes is the size of the model file.
                    format: int64
                    type: integer
                  digest:
                    description: digest is the SHA-256 of the model file.
                    type: string
                  fitSeconds:
                    description: fitSeconds is the time from parsed data to the finished
                      model, with the validation that shapes it.
                    type: number
                  image:
                    description: image is the worker image that trained it.
                    type: string
                  inputs:
                    description: inputs is the hash of the fields and ConfigMap content
                      that it was fitted from.
                    type: string
                  location:
                    description: location is configmap://NAMESPACE/NAME, pvc://CLAIM/PATH
                      or a local file.
                    type: string
                  node:
                    description: node is where the fit ran.
                    type: string
                  notPromoted:
                    description: notPromoted says why it is kept but not served. spec.pin
                      serves it all the same.
                    type: string
                  retrainToken:
                    description: retrainToken is the value of the joulemap.dev/retrain
                      annotation that it satisfies.
                    type: string
                  rows:
                    description: rows is how many rows the model learnt from.
                    format: int64
                    type: integer
                  run:
                    description: run is the ID of the run that produced it.
                    type: string
                  trainedAt:
                    description: trainedAt is when the fit ended.
                    format: date-time
                    type: string
                required:
                - digest
                type: object
              nodes:
                description: nodes counts the nodes that publishing reaches.
                properties:
                  published:
                    description: published is how many of them carry this resource's
                      marks.
                    format: int32
                    type: integer
                  selected:
                    description: selected is how many nodes match publish.selector.
                    format: int32
                    type: integer
                required:
                - published
                - selected
                type: object
              observedGeneration:
                description: observedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              powerCurve:
                description: powerCurve is present if the data has watts and a column
                  of CPU load.
                properties:
                  observedFromPercent:
                    description: observedFromPercent is the lowest load in the data.
                      Below it the curve is extrapolated.
                    format: int32
                    type: integer
                  observedToPercent:
                    description: observedToPercent is the highest load in the data.
                      Above it the curve is extrapolated.
                    format: int32
                    type: integer
                  watts:
                    description: watts at 0, 10, ... 100% CPU. They never fall.
                    items:
                      type: number
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - observedFromPercent
                - observedToPercent
                - watts
                type: object
              powerScope:
                description: powerScope is what the model's watts cover.
                enum:
                - Wall
                - CPUPackage
                - GPU
                type: string
              powerSource:
                description: powerSource names the exporters that the watts came from,
                  for data from Prometheus.
                type: string
              query:
                description: query is the run, under way or failed, that reads a stored
                  model without fitting it again.
                properties:
                  failure:
                    description: failure is why the last attempt failed.
                    properties:
                      generation:
                        description: generation is the one that failed. Any edit to
                          the spec tries again.
                        format: int64
                        type: integer
                      message:
                        description: message names the cause.
                        type: string
                      reason:
                        description: reason is the condition reason.
                        type: string
                      retryAt:
                        description: retryAt is when the run is tried again without
                          an edit, if ever.
                        format: date-time
                        type: string
                    required:
                    - generation
                    - message
                    - reason
                    type: object
                  goal:
                    description: goal is a hash of what the run must produce. The
                      run ends early if the spec comes to ask for something else.
                    type: string
                  id:
                    description: id names the run in the joulemap.dev/run label of
                      its Jobs.
                    type: string
                  nodes:
                    description: nodes are the nodes that per-node work runs on, as
                      chosen at the start.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: reason why the run was started.
                    type: string
                  retries:
                    description: retries counts the attempts that have failed and
                      been repeated.
                    format: int32
                    type: integer
                  startedAt:
                    description: startedAt is when the run was started.
                    format: date-time
                    type: string
                required:
                - goal
                - id
                - reason
                - startedAt
                type: object
              run:
                description: run is the training run that is under way or has failed.
                properties:
                  failure:
                    description: failure is why the last attempt failed.
                    properties:
                      generation:
                        description: generation is the one that failed. Any edit to
                          the spec tries again.
                        format: int64
                        type: integer
                      message:
                        description: message names the cause.
                        type: string
                      reason:
                        description: reason is the condition reason.
                        type: string
                      retryAt:
                        description: retryAt is when the run is tried again without
                          an edit, if ever.
                        format: date-time
                        type: string
                    required:
                    - generation
                    - message
                    - reason
                    type: object
                  goal:
                    description: goal is a hash of what the run must produce. The
                      run ends early if the spec comes to ask for something else.
                    type: string
                  id:
                    description: id names the run in the joulemap.dev/run label of
                      its Jobs.
                    type: string
                  nodes:
                    description: nodes are the nodes that per-node work runs on, as
                      chosen at the start.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: reason why the run was started.
                    type: string
                  retries:
                    description: retries counts the attempts that have failed and
                      been repeated.
                    format: int32
                    type: integer
                  startedAt:
                    description: startedAt is when the run was started.
                    format: date-time
                    type: string
                required:
                - goal
                - id
                - reason
                - startedAt
                type: object
              sampledRows:
                description: sampledRows is how many rows were drawn to learn from,
                  if spec.maxRows did not admit all.
                format: int64
                type: integer
              thresholdsWatts:
                description: thresholdsWatts are where each level after the first
                  begins.
                items:
                  type: number
                type: array
                x-kubernetes-list-type: atomic
              unusedColumns:
                description: unusedColumns are the other columns, up to 100 of them.
                items:
                  description: UnusedColumn is a column that is not a feature.
                  properties:
                    name:
                      description: name of the column.
                      type: string
                    reason:
                      description: reason why it is not a feature.
                      type: string
                  required:
                  - name
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              warnings:
                description: warnings name things in the data that deserve a look.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

---
# Source: joulemap/templates/crds/joulemap.dev_vmperformancemodels.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  name: vmperformancemodels.joulemap.dev
spec:
  group: joulemap.dev
  names:
    categories:
    - joulemap
    kind: VMPerformanceModel
    listKind: VMPerformanceModelList
    plural: vmperformancemodels
    singular: vmperformancemodel
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.mape
      name: MAPE
      type: number
    - jsonPath: .status.nodes.published
      name: Nodes
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          VMPerformanceModel learns a machine's performance from its hardware,
          software, configuration and load, and predicts it for others.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec says what to learn from, what to predict, and where
              to publish.
            properties:
              better:
                description: better says which way the target improves. publish needs
                  it.
                enum:
                - Higher
                - Lower
                type: string
              data:
                description: data is a table with one row for each measurement of
                  a machine, or a benchmark that collects one.
                properties:
                  benchmark:
                    description: benchmark collects the table by running benchmarks
                      on nodes. It needs a trusted namespace.
                    properties:
                      command:
                        description: |-
                          command runs that benchmark, without a shell. The last line that it prints
                          must be one number, which becomes the column score. It can write to /tmp.
                        items:
                          maxLength: 8192
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      cpus:
                        default:
                        - 1
                        - 2
                        description: cpus are the CPU limits to try.
                        items:
                          maximum: 1024
                          minimum: 0.1
                          type: number
                        maxItems: 16
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      duration:
                        default: 3s
                        description: duration of each built-in benchmark.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      image:
                        description: image holds a benchmark of your own, to run in
                          place of the suite.
                        maxLength: 1024
                        minLength: 1
                        type: string
                      memory:
                        default:
                        - 1Gi
                        description: memory are the memory limits to try, 256Mi or
                          more.
                        items:
                          description: |-
                            MemorySize is an amount of memory such as 512Mi or 1.5Gi. It is kept as text
                            so that no stored value can fail to decode.
                          maxLength: 12
                          pattern: ^[0-9]{1,6}(\.[0-9]{1,3})?[MG]i?$
                          type: string
                          x-kubernetes-validations:
                          - message: must be at least 256Mi
                            rule: '!isQuantity(self) || !quantity(self).isLessThan(quantity(''256Mi''))'
                        maxItems: 16
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      neighbours:
                        default:
                        - 0
                        - 1
                        description: neighbours are the numbers of busy threads to
                          run on the node, outside the benchmark's limits.
                        items:
                          format: int32
                          maximum: 1024
                          minimum: 0
                          type: integer
                        maxItems: 16
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      repeats:
                        default: 3
                        description: repeats is how many rows each configuration gives
                          on each node.
                        format: int32
                        maximum: 100
                        minimum: 1
                        type: integer
                      selector:
                        description: selector chooses the nodes to measure. Without
                          one, all are chosen.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector
                              requirements. The requirements are ANDed.
                            items:
                              description: |-
                                A label selector requirement is a selector that contains values, a key, and an operator that
                                relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector
                                    applies to.
                                  type: string
                                operator:
                                  description: |-
                                    operator represents a key's relationship to a set of values.
                                    Valid operators are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: |-
                                    values is an array of string values. If the operator is In or NotIn,
                                    the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                    the values array must be empty. This array is replaced during a strategic
                                    merge patch.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: |-
                              matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                              map is equivalent to an element of matchExpressions, whose key field is "key", the
                              operator is "In", and the values array contains only "value". The requirements are ANDed.
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                      suite:
                        description: |-
                          suite lists the built-in benchmarks to run, all three by default. The
                          column score is the geometric mean of their results.
                        items:
                          enum:
                          - cpu
                          - memory
                          - disk
                          type: string
                        maxItems: 3
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                    x-kubernetes-validations:
                    - message: set image and command together
                      rule: has(self.image) == has(self.command)
                    - message: set suite or image, not both
                      rule: '!has(self.image) || !has(self.suite)'
                  configMap:
                    description: configMap reads one key of a ConfigMap. A change
                      to its content starts a run.
                    properties:
                      key:
                        description: key in data or binaryData. It may be left out
                          if the ConfigMap has only one.
                        maxLength: 253
                        type: string
                      name:
                        description: name of the ConfigMap.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  decimalMark:
                    description: decimalMark settles numbers such as 1,234 in a file
                      that gives no other hint.
                    enum:
                    - Point
                    - Comma
                    type: string
                  http:
                    description: http downloads one file.
                    properties:
                      secretName:
                        description: |-
                          secretName is a Secret with the key token, or username and password, and
                          optionally ca.crt. It must be labelled joulemap.dev/credential=true.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      sha256:
                        description: sha256 is the checksum of the file as served.
                          Other content is refused.
                        pattern: ^[0-9a-fA-F]{64}$
                        type: string
                      url:
                        description: url of the file.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL without user name
                            or password; use secretName for those
                          rule: self.matches('^https?://[^/?#@ ]+([/?#].*)?$')
                    required:
                    - url
                    type: object
                  prometheus:
                    description: prometheus reads the nodes' recent history.
                    properties:
                      headers:
                        additionalProperties:
                          type: string
                        description: headers are sent with each request, such as X-Scope-OrgID
                          for a tenant.
                        maxProperties: 16
                        type: object
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels confine the built-in queries to series with these labels, such
                          as one cluster of the several that a server holds.
                        maxProperties: 16
                        type: object
                      nodeLabel:
                        description: |-
                          nodeLabel is the label of a series to look at first for its node's name or
                          address. After it come node, instance and others that exporters use.
                        maxLength: 128
                        pattern: ^[a-zA-Z_][a-zA-Z0-9_]*$
                        type: string
                      queries:
                        additionalProperties:
                          description: PromQL is a Prometheus query.
                          maxLength: 8192
                          minLength: 1
                          type: string
                        description: |-
                          queries replace built-in ones, by the name of a feature or power_w, and any
                          other name adds a feature. Each gives one series for each node. A
                          WorkloadTrace takes reads and writes: rates per second, with a device label.
                        maxProperties: 64
                        type: object
                      range:
                        default: 24h
                        description: range is how far back from the start of a run
                          to read.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      secretName:
                        description: |-
                          secretName is a Secret with the key token, or username and password, and
                          optionally ca.crt. It must be labelled joulemap.dev/credential=true.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      step:
                        default: 30s
                        description: step is the time between rows. For a WorkloadTrace,
                          make it a multiple of the scrape interval.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be at least 1s
                          rule: self.contains('d') || duration(self) >= duration('1s')
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      timeout:
                        description: timeout for each request, 2m by default.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      url:
                        description: url of the server, without /api/v1.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL without a query, user
                            name or password; use secretName for credentials
                          rule: self.matches('^https?://[^/?#@ ]+(/[^?#]*)?$')
                    required:
                    - url
                    type: object
                  pvc:
                    description: pvc reads files from a PersistentVolumeClaim.
                    properties:
                      claimName:
                        description: claimName is the claim to mount.
                        maxLength: 253
                        minLength: 1
                        type: string
                      path:
                        description: |-
                          path is a file or a glob such as rack-a/*.csv, relative to the volume's
                          root. Matching files are read in name order.
                        maxLength: 1024
                        minLength: 1
                        type: string
                        x-kubernetes-validations:
                        - message: must stay inside the volume
                          rule: '!self.matches(''(^|/)[.][.](/|$)'')'
                    required:
                    - claimName
                    - path
                    type: object
                type: object
                x-kubernetes-validations:
                - message: only EnergyModel and WorkloadTrace read Prometheus
                  rule: '!has(self.prometheus)'
                - message: set exactly one of configMap, pvc, http and benchmark
                  rule: '[has(self.configMap), has(self.pvc), has(self.http), has(self.benchmark)].exists_one(set,
                    set)'
              features:
                description: features lists the only columns to learn from.
                items:
                  description: |-
                    ColumnName is a column of a table. Letter case, spaces and punctuation do
                    not have to match the file's header.
                  maxLength: 317
                  minLength: 1
                  type: string
                maxItems: 1024
                type: array
                x-kubernetes-list-type: atomic
              forest:
                default: {}
                description: forest tunes the random forest.
                properties:
                  featuresPerSplit:
                    description: featuresPerSplit is how many features a node draws,
                      a third of them by default.
                    format: int32
                    maximum: 10000
                    minimum: 1
                    type: integer
                  maxDepth:
                    description: maxDepth is the depth at which a node is a leaf;
                      the root has depth 1. By default there is no limit.
                    format: int32
                    maximum: 1000
                    minimum: 1
                    type: integer
                  maxMiB:
                    description: maxMiB bounds the stored trees, which then keep their
                      most useful splits. By default there is no bound.
                    format: int32
                    maximum: 1000
                    minimum: 1
                    type: integer
                  minSamplesSplit:
                    description: minSamplesSplit is the fewest rows that a node needs
                      in order to split, 2 by default.
                    format: int32
                    maximum: 1000000
                    minimum: 2
                    type: integer
                  minVariance:
                    description: minVariance ends growth below a split that leaves
                      less than this share of the target's variance, 0 by default.
                    maximum: 0.01
                    minimum: 0
                    type: number
                  sampleFraction:
                    description: sampleFraction sizes each tree's bootstrap sample
                      as a share of the rows, 1 by default.
                    exclusiveMinimum: true
                    maximum: 1
                    minimum: 0
                    type: number
                  splitPoints:
                    description: |-
                      splitPoints is how many cuts a node tries on each drawn feature. By
                      default it tries 8, and then up to 24 more around the best.
                    format: int32
                    maximum: 1024
                    minimum: 1
                    type: integer
                  transform:
                    default: Auto
                    description: |-
                      transform is what the trees learn. None is the plain forest on the raw
                      target, and Log learns its logarithm. Auto tries both, and the logarithm per
                      unit of a size column, and keeps the one with the least error on held-out rows.
                    enum:
                    - Auto
                    - None
                    - Log
                    type: string
                  trees:
                    default: 100
                    description: trees is the number of trees.
                    format: int32
                    maximum: 5000
                    minimum: 1
                    type: integer
                type: object
              ignore:
                description: ignore lists columns not to learn from.
                items:
                  description: |-
                    ColumnName is a column of a table. Letter case, spaces and punctuation do
                    not have to match the file's header.
                  maxLength: 317
                  minLength: 1
                  type: string
                maxItems: 1024
                type: array
                x-kubernetes-list-type: atomic
              pin:
                description: pin serves the stored model with this digest instead
                  of the newest.
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              predict:
                description: predict lists machines to predict for, in status.predictions.
                  Editing it does not retrain.
                items:
                  description: PerformanceQuestion describes a machine to predict
                    for, by like, features or both.
                  properties:
                    features:
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                      description: features sets the values of features, over those
                        of the row in like.
                      maxProperties: 256
                      type: object
                    like:
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                      description: like starts from the first training row with these
                        values. It may name any column, not just features.
                      maxProperties: 256
                      type: object
                    name:
                      description: name of the answer in status.predictions.
                      maxLength: 100
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              publish:
                description: publish annotates nodes with their predicted performance.
                properties:
                  constants:
                    additionalProperties:
                      x-kubernetes-preserve-unknown-fields: true
                    description: constants give features the same value on every node,
                      such as the load to predict at.
                    maxProperties: 256
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: labels maps a feature to the node label that holds
                      its value.
                    maxProperties: 16
                    type: object
                  selector:
                    description: selector chooses the nodes. Without one, all are
                      chosen.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              storage:
                default: {}
                description: storage says where models are kept.
                properties:
                  keep:
                    default: 3
                    description: keep is how many of the newest models are retained,
                      besides the served and the pinned one.
                    format: int32
                    maximum: 20
                    minimum: 1
                    type: integer
                  pvc:
                    description: |-
                      pvc keeps models as files on a claim, where they outlive the resource.
                      Without it they are kept in ConfigMaps.
                    properties:
                      claimName:
                        description: claimName is the claim to mount. Files go under
                          NAMESPACE/KIND/NAME/.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - claimName
                    type: object
                type: object
              suspend:
                description: suspend stops new runs. One under way finishes, and publishing
                  goes on.
                type: boolean
              target:
                description: target is the column to predict. With data.benchmark
                  it is score by default.
                maxLength: 317
                minLength: 1
                type: string
              training:
                default: {}
                description: training says where and when the model is trained.
                properties:
                  labels:
                    additionalProperties:
                      type: string
                    description: |-
                      labels for the Job and its pod, such as a Kueue queue name. The
                      resource's own labels are not passed on.
                    maxProperties: 32
                    type: object
                  nodeClass:
                    description: nodeClass restricts Jobs to nodes with this joulemap.dev/node-class
                      label.
                    enum:
                    - cpu
                    - jetson
                    type: string
                  priorityClassName:
                    description: priorityClassName of the worker pod.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  resources:
                    description: |-
                      resources of the worker container. Memory and CPU that are not set here
                      default to requests of 256Mi and 250m, and a memory limit of 2Gi.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  runtimeClassName:
                    description: runtimeClassName of the worker pod.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  schedule:
                    description: |-
                      schedule retrains by a five-field cron expression, in UTC unless it starts
                      with CRON_TZ=Area/City. A change to the inputs or to the
                      joulemap.dev/retrain annotation always retrains.
                    maxLength: 128
                    type: string
                  seed:
                    default: 1
                    description: 'seed of all randomness: the same data, spec and
                      seed give the same model.'
                    format: int64
                    minimum: 0
                    type: integer
                  selector:
                    description: selector restricts Jobs to nodes with matching labels.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  timeout:
                    default: 1h
                    description: timeout ends a worker that has run for this long.
                      Time spent waiting for a node does not count.
                    maxLength: 32
                    minLength: 2
                    pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                    type: string
                    x-kubernetes-validations:
                    - message: must be longer than zero
                      rule: self.matches('[1-9]')
                  tolerations:
                    description: tolerations of the worker pod.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            Effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            Key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            Operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            TolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            Value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              validation:
                default: {}
                description: |-
                  validation sets what is held out for the scores and the intervals. Without
                  groupBy, rows that look like repeats are kept together: see status.validatedBy.
                properties:
                  fraction:
                    default: 0.25
                    description: fraction of the rows to hold out. 0 leaves the scores
                      out.
                    maximum: 0.5
                    minimum: 0
                    type: number
                  groupBy:
                    description: |-
                      groupBy holds out whole values of this column, such as runs or
                      machines, in place of blocks of time.
                    maxLength: 317
                    minLength: 1
                    type: string
                type: object
            required:
            - data
            type: object
            x-kubernetes-validations:
            - message: target is required, except with data.benchmark
              rule: has(self.target) || has(self.data) && has(self.data.benchmark)
            - message: 'publish needs better: Higher or Lower'
              rule: '!has(self.publish) || has(self.better)'
            - message: set features or ignore, not both
              rule: '!has(self.features) || !has(self.ignore)'
          status:
            default:
              observedGeneration: -1
            description: status describes the served model and holds its predictions.
            properties:
              benchmark:
                description: benchmark describes the collection of the table.
                properties:
                  failed:
                    description: failed is how many of them gave no rows.
                    format: int32
                    type: integer
                  failures:
                    description: failures are the first ten causes.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  jobs:
                    description: jobs is how many Jobs there were.
                    format: int32
                    type: integer
                  nodes:
                    description: nodes is how many nodes gave rows.
                    format: int32
                    type: integer
                required:
                - jobs
                - nodes
                type: object
              blankShapes:
                description: blankShapes are the IDs of the shapes that give none
                  of the model's features, and so have no prediction.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              conditions:
                description: |-
                  conditions are Ready, Reconciling and Stalled as kstatus reads them, and
                  Published where spec.publish is set.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              droppedRows:
                description: droppedRows counts the lines and rows that were not learnt
                  from.
                items:
                  description: DroppedRows counts the rows left out for one reason.
                  properties:
                    first:
                      description: first is the file and line of the first one.
                      type: string
                    reason:
                      description: reason why they were left out.
                      type: string
                    rows:
                      description: rows is how many.
                      format: int64
                      type: integer
                  required:
                  - reason
                  - rows
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              features:
                description: features are the columns that the model learnt from,
                  up to 100 of them.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              heldOutRows:
                description: heldOutRows is how many rows mape and mae come from.
                format: int64
                type: integer
              history:
                description: history lists the retained models, newest first. spec.pin
                  takes any of their digests.
                items:
                  description: StoredModel describes one trained model.
                  properties:
                    bytes:
                      description: bytes is the size of the model file.
                      format: int64
                      type: integer
                    digest:
                      description: digest is the SHA-256 of the model file.
                      type: string
                    fitSeconds:
                      description: fitSeconds is the time from parsed data to the
                        finished model, with the validation that shapes it.
                      type: number
                    image:
                      description: image is the worker image that trained it.
                      type: string
                    inputs:
                      description: inputs is the hash of the fields and ConfigMap
                        content that it was fitted from.
                      type: string
                    location:
                      description: location is configmap://NAMESPACE/NAME, pvc://CLAIM/PATH
                        or a local file.
                      type: string
                    node:
                      description: node is where the fit ran.
                      type: string
                    notPromoted:
                      description: notPromoted says why it is kept but not served.
                        spec.pin serves it all the same.
                      type: string
                    retrainToken:
                      description: retrainToken is the value of the joulemap.dev/retrain
                        annotation that it satisfies.
                      type: string
                    rows:
                      description: rows is how many rows the model learnt from.
                      format: int64
                      type: integer
                    run:
                      description: run is the ID of the run that produced it.
                      type: string
                    trainedAt:
                      description: trainedAt is when the fit ended.
                      format: date-time
                      type: string
                  required:
                  - digest
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              importances:
                description: importances are the features that matter most, up to
                  20 of them.
                items:
                  description: FeatureImportance says how much a model leans on a
                    feature.
                  properties:
                    feature:
                      description: feature is the column's name.
                      type: string
                    importance:
                      description: importance is its share of the rise in held-out
                        error when each feature in turn is shuffled.
                      type: number
                  required:
                  - feature
                  - importance
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              mae:
                description: mae is the mean absolute error on held-out rows, in the
                  target's unit.
                type: number
              mape:
                description: 'mape is the mean absolute error on held-out rows as
                  a fraction of the true value: 0.1 is 10%.'
                type: number
              model:
                description: model is the model being served.
                properties:
                  bytes:
                    description: bytes is the size of the model file.
                    format: int64
                    type: integer
                  digest:
                    description: digest is the SHA-256 of the model file.
                    type: string
                  fitSeconds:
                    description: fitSeconds is the time from parsed data to the finished
                      model, with the validation that shapes it.
                    type: number
                  image:
                    description: image is the worker image that trained it.
                    type: string
                  inputs:
                    description: inputs is the hash of the fields and ConfigMap content
                      that it was fitted from.
                    type: string
                  location:
                    description: location is configmap://NAMESPACE/NAME, pvc://CLAIM/PATH
                      or a local file.
                    type: string
                  node:
                    description: node is where the fit ran.
                    type: string
                  notPromoted:
                    description: notPromoted says why it is kept but not served. spec.pin
                      serves it all the same.
                    type: string
                  retrainToken:
                    description: retrainToken is the value of the joulemap.dev/retrain
                      annotation that it satisfies.
                    type: string
                  rows:
                    description: rows is how many rows the model learnt from.
                    format: int64
                    type: integer
                  run:
                    description: run is the ID of the run that produced it.
                    type: string
                  trainedAt:
                    description: trainedAt is when the fit ended.
                    format: date-time
                    type: string
                required:
                - digest
                type: object
              nodeShapes:
                description: nodeShapes are the predictions that are published, one
                  for each set of like nodes.
                items:
                  description: NodeShape is the prediction for nodes of one type,
                    size and software.
                  properties:
                    high:
                      description: high is its end.
                      type: number
                    id:
                      description: id is a hash of what the nodes have in common.
                      type: string
                    low:
                      description: low is the start of the 90% prediction interval.
                      type: number
                    missingFeatures:
                      description: missingFeatures are the features without a value,
                        up to 20.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    name:
                      description: name says which machine.
                      type: string
                    outOfRange:
                      description: outOfRange are numbers beyond all those in training,
                        as feature=value, up to 20. The interval does not allow for
                        them.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    unknownValues:
                      description: unknownValues are categories that no training row
                        had, as feature=value, up to 20. They widen the interval.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    value:
                      description: value is the prediction.
                      type: number
                  required:
                  - high
                  - id
                  - low
                  - name
                  - value
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              nodes:
                description: nodes counts the nodes that publishing reaches.
                properties:
                  published:
                    description: published is how many of them carry this resource's
                      marks.
                    format: int32
                    type: integer
                  selected:
                    description: selected is how many nodes match publish.selector.
                    format: int32
                    type: integer
                required:
                - published
                - selected
                type: object
              observedGeneration:
                description: observedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              outOfBagMAPE:
                description: outOfBagMAPE is like mape, for each training row by the
                  trees that did not draw it. Repeats flatter it.
                type: number
              predictions:
                description: predictions answer spec.predict.
                items:
                  description: PerformancePrediction is the predicted target for one
                    machine.
                  properties:
                    high:
                      description: high is its end.
                      type: number
                    low:
                      description: low is the start of the 90% prediction interval.
                      type: number
                    missingFeatures:
                      description: missingFeatures are the features without a value,
                        up to 20.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    name:
                      description: name says which machine.
                      type: string
                    outOfRange:
                      description: outOfRange are numbers beyond all those in training,
                        as feature=value, up to 20. The interval does not allow for
                        them.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    unknownValues:
                      description: unknownValues are categories that no training row
                        had, as feature=value, up to 20. They widen the interval.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    value:
                      description: value is the prediction.
                      type: number
                  required:
                  - high
                  - low
                  - name
                  - value
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              query:
                description: query is the run, under way or failed, that reads a stored
                  model without fitting it again.
                properties:
                  failure:
                    description: failure is why the last attempt failed.
                    properties:
                      generation:
                        description: generation is the one that failed. Any edit to
                          the spec tries again.
                        format: int64
                        type: integer
                      message:
                        description: message names the cause.
                        type: string
                      reason:
                        description: reason is the condition reason.
                        type: string
                      retryAt:
                        description: retryAt is when the run is tried again without
                          an edit, if ever.
                        format: date-time
                        type: string
                    required:
                    - generation
                    - message
                    - reason
                    type: object
                  goal:
                    description: goal is a hash of what the run must produce. The
                      run ends early if the spec comes to ask for something else.
                    type: string
                  id:
                    description: id names the run in the joulemap.dev/run label of
                      its Jobs.
                    type: string
                  nodes:
                    description: nodes are the nodes that per-node work runs on, as
                      chosen at the start.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: reason why the run was started.
                    type: string
                  retries:
                    description: retries counts the attempts that have failed and
                      been repeated.
                    format: int32
                    type: integer
                  startedAt:
                    description: startedAt is when the run was started.
                    format: date-time
                    type: string
                required:
                - goal
                - id
                - reason
                - startedAt
                type: object
              run:
                description: run is the training run that is under way or has failed.
                properties:
                  failure:
                    description: failure is why the last attempt failed.
                    properties:
                      generation:
                        description: generation is the one that failed. Any edit to
                          the spec tries again.
                        format: int64
                        type: integer
                      message:
                        description: message names the cause.
                        type: string
                      reason:
                        description: reason is the condition reason.
                        type: string
                      retryAt:
                        description: retryAt is when the run is tried again without
                          an edit, if ever.
                        format: date-time
                        type: string
                    required:
                    - generation
                    - message
                    - reason
                    type: object
                  goal:
                    description: goal is a hash of what the run must produce. The
                      run ends early if the spec comes to ask for something else.
                    type: string
                  id:
                    description: id names the run in the joulemap.dev/run label of
                      its Jobs.
                    type: string
                  nodes:
                    description: nodes are the nodes that per-node work runs on, as
                      chosen at the start.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: reason why the run was started.
                    type: string
                  retries:
                    description: retries counts the attempts that have failed and
                      been repeated.
                    format: int32
                    type: integer
                  startedAt:
                    description: startedAt is when the run was started.
                    format: date-time
                    type: string
                required:
                - goal
                - id
                - reason
                - startedAt
                type: object
              sizeColumn:
                description: sizeColumn is the feature that the target is divided
                  by first, if any.
                type: string
              target:
                description: target is the column that the model predicts.
                type: string
              transform:
                description: transform is None or Log.
                enum:
                - Auto
                - None
                - Log
                type: string
              transformsTried:
                description: transformsTried are the candidates of transform Auto.
                items:
                  description: TransformScore is one candidate's result.
                  properties:
                    mape:
                      description: mape is its error in a small forest, on the held-out
                        rows that all candidates shared.
                      type: number
                    sizeColumn:
                      description: sizeColumn is the feature that the target is divided
                        by first, if any.
                      type: string
                    transform:
                      description: transform is None or Log.
                      enum:
                      - Auto
                      - None
                      - Log
                      type: string
                  required:
                  - mape
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              unusedColumns:
                description: unusedColumns are the other columns, up to 100 of them.
                items:
                  description: UnusedColumn is a column that is not a feature.
                  properties:
                    name:
                      description: name of the column.
                      type: string
                    reason:
                      description: reason why it is not a feature.
                      type: string
                  required:
                  - name
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              validatedBy:
                description: validatedBy says which rows were held out together.
                type: string
              warnings:
                description: warnings name things in the data that deserve a look.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

---
# Source: joulemap/templates/crds/joulemap.dev_workloadtraces.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  name: workloadtraces.joulemap.dev
spec:
  group: joulemap.dev
  names:
    categories:
    - joulemap
    kind: WorkloadTrace
    listKind: WorkloadTraceList
    plural: workloadtraces
    singular: workloadtrace
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.states
      name: States
      type: integer
    - jsonPath: .status.requiredServiceRate
      name: Required-Rate
      type: number
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          WorkloadTrace learns a hidden Markov model of I/O traces, to generate load
          like theirs and to tell how fast a disk must be.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec says what to learn from, and what to ask of the model.
            properties:
              bin:
                description: |-
                  bin is the stretch of time that requests are counted over: by default 1s, or
                  the interval if that is longer.
                maxLength: 32
                minLength: 2
                pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                type: string
                x-kubernetes-validations:
                - message: must be at least 1ms
                  rule: self.contains('d') || duration(self) >= duration('1ms')
                - message: must be longer than zero
                  rule: self.matches('[1-9]')
              columns:
                description: |-
                  columns of a Counts table that hold counts. Unset, they are reads and writes,
                  or else requests, or else all that hold numbers.
                items:
                  description: |-
                    ColumnName is a column of a table. Letter case, spaces and punctuation do
                    not have to match the file's header.
                  maxLength: 317
                  minLength: 1
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              data:
                description: data holds the traces, one in each file, or one for each
                  node and disk that Prometheus knows.
                properties:
                  configMap:
                    description: configMap reads one key of a ConfigMap. A change
                      to its content starts a run.
                    properties:
                      key:
                        description: key in data or binaryData. It may be left out
                          if the ConfigMap has only one.
                        maxLength: 253
                        type: string
                      name:
                        description: name of the ConfigMap.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  decimalMark:
                    description: decimalMark settles numbers such as 1,234 in a file
                      that gives no other hint.
                    enum:
                    - Point
                    - Comma
                    type: string
                  http:
                    description: http downloads one file.
                    properties:
                      secretName:
                        description: |-
                          secretName is a Secret with the key token, or username and password, and
                          optionally ca.crt. It must be labelled joulemap.dev/credential=true.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      sha256:
                        description: sha256 is the checksum of the file as served.
                          Other content is refused.
                        pattern: ^[0-9a-fA-F]{64}$
                        type: string
                      url:
                        description: url of the file.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL without user name
                            or password; use secretName for those
                          rule: self.matches('^https?://[^/?#@ ]+([/?#].*)?$')
                    required:
                    - url
                    type: object
                  prometheus:
                    description: prometheus reads the nodes' recent history.
                    properties:
                      headers:
                        additionalProperties:
                          type: string
                        description: headers are sent with each request, such as X-Scope-OrgID
                          for a tenant.
                        maxProperties: 16
                        type: object
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels confine the built-in queries to series with these labels, such
                          as one cluster of the several that a server holds.
                        maxProperties: 16
                        type: object
                      nodeLabel:
                        description: |-
                          nodeLabel is the label of a series to look at first for its node's name or
                          address. After it come node, instance and others that exporters use.
                        maxLength: 128
                        pattern: ^[a-zA-Z_][a-zA-Z0-9_]*$
                        type: string
                      queries:
                        additionalProperties:
                          description: PromQL is a Prometheus query.
                          maxLength: 8192
                          minLength: 1
                          type: string
                        description: |-
                          queries replace built-in ones, by the name of a feature or power_w, and any
                          other name adds a feature. Each gives one series for each node. A
                          WorkloadTrace takes reads and writes: rates per second, with a device label.
                        maxProperties: 64
                        type: object
                      range:
                        default: 24h
                        description: range is how far back from the start of a run
                          to read.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      secretName:
                        description: |-
                          secretName is a Secret with the key token, or username and password, and
                          optionally ca.crt. It must be labelled joulemap.dev/credential=true.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                      step:
                        default: 30s
                        description: step is the time between rows. For a WorkloadTrace,
                          make it a multiple of the scrape interval.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be at least 1s
                          rule: self.contains('d') || duration(self) >= duration('1s')
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      timeout:
                        description: timeout for each request, 2m by default.
                        maxLength: 32
                        minLength: 2
                        pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                        type: string
                        x-kubernetes-validations:
                        - message: must be longer than zero
                          rule: self.matches('[1-9]')
                      url:
                        description: url of the server, without /api/v1.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL without a query, user
                            name or password; use secretName for credentials
                          rule: self.matches('^https?://[^/?#@ ]+(/[^?#]*)?$')
                    required:
                    - url
                    type: object
                  pvc:
                    description: pvc reads files from a PersistentVolumeClaim.
                    properties:
                      claimName:
                        description: claimName is the claim to mount.
                        maxLength: 253
                        minLength: 1
                        type: string
                      path:
                        description: |-
                          path is a file or a glob such as rack-a/*.csv, relative to the volume's
                          root. Matching files are read in name order.
                        maxLength: 1024
                        minLength: 1
                        type: string
                        x-kubernetes-validations:
                        - message: must stay inside the volume
                          rule: '!self.matches(''(^|/)[.][.](/|$)'')'
                    required:
                    - claimName
                    - path
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set exactly one of configMap, pvc, http and prometheus
                  rule: '[has(self.configMap), has(self.pvc), has(self.http), has(self.prometheus)].exists_one(set,
                    set)'
              disk:
                description: |-
                  disk picks one from a file that holds several: nvme0n1 for iostat and Prometheus, "8,0" for
                  blkparse, hm_0 for MSR, a path for an iolog, or a value of a table's disk or device column.
                maxLength: 256
                type: string
              format:
                description: |-
                  format of the files. Unset, each file's content decides. Counts is a table
                  with a row for each step of time, and Events one with a row for each request.
                enum:
                - Counts
                - Events
                - MSR
                - Blkparse
                - FioLog
                - FioIOLog
                - Iostat
                type: string
              interval:
                description: |-
                  interval between the rows of a Counts table, an averaged fio log or iostat's
                  reports. Unset, it is taken from their times.
                maxLength: 32
                minLength: 2
                pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                type: string
                x-kubernetes-validations:
                - message: must be longer than zero
                  rule: self.matches('[1-9]')
              joinFiles:
                description: |-
                  joinFiles reads all files as one trace on one clock, such as a rotated log
                  or the logs of parallel fio jobs.
                type: boolean
              maxIdle:
                description: |-
                  maxIdle is the longest stretch without a record that counts as idle. A longer
                  one is a gap in collection, and is cut out. By default every missing row of
                  Counts or Iostat is a gap, and other formats are idle for up to 24h.
                maxLength: 32
                minLength: 2
                pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                type: string
                x-kubernetes-validations:
                - message: must be longer than zero
                  rule: self.matches('[1-9]')
              pin:
                description: pin serves the stored model with this digest instead
                  of the newest.
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              queue:
                description: queue asks how long requests would wait for a disk of
                  some speed. Editing it does not retrain.
                properties:
                  serviceRates:
                    description: serviceRates are speeds of the server, in requests
                      a second.
                    items:
                      exclusiveMinimum: true
                      maximum: 1000000000000
                      minimum: 0
                      type: number
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: atomic
                  targetWait:
                    description: targetWait asks for the lowest service rate at which
                      the mean wait is no longer than this.
                    maxLength: 32
                    minLength: 2
                    pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                    type: string
                    x-kubernetes-validations:
                    - message: must be longer than zero
                      rule: self.matches('[1-9]')
                  trace:
                    description: trace to ask about. Unset, it is the one with the
                      most requests a second.
                    maxLength: 1024
                    type: string
                  utilizations:
                    description: utilizations are shares of the time that the server
                      is busy. If nothing else is asked, they are 0.3, 0.6 and 0.9.
                    items:
                      exclusiveMinimum: true
                      maximum: 2
                      minimum: 0
                      type: number
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              states:
                description: states is the number of hidden states. Unset, it is chosen
                  from the data, from 2 to 16.
                format: int32
                maximum: 32
                minimum: 1
                type: integer
              storage:
                default: {}
                description: storage says where models are kept.
                properties:
                  keep:
                    default: 3
                    description: keep is how many of the newest models are retained,
                      besides the served and the pinned one.
                    format: int32
                    maximum: 20
                    minimum: 1
                    type: integer
                  pvc:
                    description: |-
                      pvc keeps models as files on a claim, where they outlive the resource.
                      Without it they are kept in ConfigMaps.
                    properties:
                      claimName:
                        description: claimName is the claim to mount. Files go under
                          NAMESPACE/KIND/NAME/.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - claimName
                    type: object
                type: object
              suspend:
                description: suspend stops new runs. One under way finishes, and publishing
                  goes on.
                type: boolean
              symbols:
                default: 11
                description: symbols is how many kinds of bin the model tells apart.
                format: int32
                maximum: 64
                minimum: 2
                type: integer
              timeColumn:
                description: timeColumn holds a table's times. Unset, it is found
                  by its name or its dates.
                maxLength: 317
                minLength: 1
                type: string
              timeUnit:
                description: |-
                  timeUnit of a table's numeric times. Unset, it follows from the column's name
                  or the size of a Unix time, and is otherwise seconds.
                enum:
                - s
                - ms
                - us
                - ns
                type: string
              traceGroups:
                default: 8
                description: |-
                  traceGroups is the most groups that similar traces are fitted in. With no
                  more traces than this, each is fitted alone.
                format: int32
                maximum: 1000
                minimum: 1
                type: integer
              training:
                default: {}
                description: training says where and when the model is trained.
                properties:
                  labels:
                    additionalProperties:
                      type: string
                    description: |-
                      labels for the Job and its pod, such as a Kueue queue name. The
                      resource's own labels are not passed on.
                    maxProperties: 32
                    type: object
                  nodeClass:
                    description: nodeClass restricts Jobs to nodes with this joulemap.dev/node-class
                      label.
                    enum:
                    - cpu
                    - jetson
                    type: string
                  priorityClassName:
                    description: priorityClassName of the worker pod.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  resources:
                    description: |-
                      resources of the worker container. Memory and CPU that are not set here
                      default to requests of 256Mi and 250m, and a memory limit of 2Gi.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  runtimeClassName:
                    description: runtimeClassName of the worker pod.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  schedule:
                    description: |-
                      schedule retrains by a five-field cron expression, in UTC unless it starts
                      with CRON_TZ=Area/City. A change to the inputs or to the
                      joulemap.dev/retrain annotation always retrains.
                    maxLength: 128
                    type: string
                  seed:
                    default: 1
                    description: 'seed of all randomness: the same data, spec and
                      seed give the same model.'
                    format: int64
                    minimum: 0
                    type: integer
                  selector:
                    description: selector restricts Jobs to nodes with matching labels.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  timeout:
                    default: 1h
                    description: timeout ends a worker that has run for this long.
                      Time spent waiting for a node does not count.
                    maxLength: 32
                    minLength: 2
                    pattern: ^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$
                    type: string
                    x-kubernetes-validations:
                    - message: must be longer than zero
                      rule: self.matches('[1-9]')
                  tolerations:
                    description: tolerations of the worker pod.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            Effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            Key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            Operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            TolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            Value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              update:
                default: Smoothed
                description: |-
                  update is how a later run takes in new bins. Smoothed slides the model over them
                  and fits anew now and then, Filtered slides as the paper does, and Refit always fits anew.
                enum:
                - Smoothed
                - Filtered
                - Refit
                type: string
              weights:
                additionalProperties:
                  description: TraceWeight is a trace's share in its group's model.
                  exclusiveMinimum: true
                  maximum: 1000000
                  minimum: 0
                  type: number
                description: weights give traces, by name, a share other than 1 in
                  their group's model.
                maxProperties: 1000
                type: object
              windowBins:
                default: 100000
                description: windowBins is how many of a trace's latest bins the model
                  describes.
                format: int32
                maximum: 1000000
                minimum: 10
                type: integer
            required:
            - data
            type: object
          status:
            default:
              observedGeneration: -1
            description: status describes the served model.
            properties:
              binSeconds:
                description: binSeconds is the length of a bin.
                type: number
              conditions:
                description: |-
                  conditions are Ready, Reconciling and Stalled as kstatus reads them, and
                  Published where spec.publish is set.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              droppedRows:
                description: droppedRows counts the lines and rows that were not learnt
                  from.
                items:
                  description: DroppedRows counts the rows left out for one reason.
                  properties:
                    first:
                      description: first is the file and line of the first one.
                      type: string
                    reason:
                      description: reason why they were left out.
                      type: string
                    rows:
                      description: rows is how many.
                      format: int64
                      type: integer
                  required:
                  - reason
                  - rows
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              features:
                description: features are the columns that the model learnt from,
                  up to 100 of them.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              fidelity:
                description: fidelity compares synthetic load with the real, for each
                  column of those traces and for their total.
                items:
                  description: TraceFidelity compares synthetic counts with the real
                    ones.
                  properties:
                    autocorrelationError:
                      description: autocorrelationError is the mean absolute difference
                        in autocorrelation over lags 1 to 100.
                      type: number
                    column:
                      description: column is one of its counts, or total for their
                        sum.
                      type: string
                    real:
                      description: real describes the window's counts in a bin.
                      properties:
                        deviation:
                          description: deviation is the standard deviation.
                          type: number
                        mean:
                          description: mean count.
                          type: number
                        skewness:
                          description: skewness is the third standardised moment.
                          type: number
                      required:
                      - deviation
                      - mean
                      - skewness
                      type: object
                    synthetic:
                      description: synthetic describes those of several generated
                        traces of the same length, pooled.
                      properties:
                        deviation:
                          description: deviation is the standard deviation.
                          type: number
                        mean:
                          description: mean count.
                          type: number
                        skewness:
                          description: skewness is the third standardised moment.
                          type: number
                      required:
                      - deviation
                      - mean
                      - skewness
                      type: object
                    trace:
                      description: trace is the trace's name.
                      type: string
                  required:
                  - autocorrelationError
                  - column
                  - real
                  - synthetic
                  - trace
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              history:
                description: history lists the retained models, newest first. spec.pin
                  takes any of their digests.
                items:
                  description: StoredModel describes one trained model.
                  properties:
                    bytes:
                      description: bytes is the size of the model file.
                      format: int64
                      type: integer
                    digest:
                      description: digest is the SHA-256 of the model file.
                      type: string
                    fitSeconds:
                      description: fitSeconds is the time from parsed data to the
                        finished model, with the validation that shapes it.
                      type: number
                    image:
                      description: image is the worker image that trained it.
                      type: string
                    inputs:
                      description: inputs is the hash of the fields and ConfigMap
                        content that it was fitted from.
                      type: string
                    location:
                      description: location is configmap://NAMESPACE/NAME, pvc://CLAIM/PATH
                        or a local file.
                      type: string
                    node:
                      description: node is where the fit ran.
                      type: string
                    notPromoted:
                      description: notPromoted says why it is kept but not served.
                        spec.pin serves it all the same.
                      type: string
                    retrainToken:
                      description: retrainToken is the value of the joulemap.dev/retrain
                        annotation that it satisfies.
                      type: string
                    rows:
                      description: rows is how many rows the model learnt from.
                      format: int64
                      type: integer
                    run:
                      description: run is the ID of the run that produced it.
                      type: string
                    trainedAt:
                      description: trainedAt is when the fit ended.
                      format: date-time
                      type: string
                  required:
                  - digest
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              model:
                description: model is the model being served.
                properties:
                  bytes:
                    description: bytes is the size of the model file.
                    format: int64
                    type: integer
                  digest:
                    description: digest is the SHA-256 of the model file.
                    type: string
                  fitSeconds:
                    description: fitSeconds is the time from parsed data to the finished
                      model, with the validation that shapes it.
                    type: number
                  image:
                    description: image is the worker image that trained it.
                    type: string
                  inputs:
                    description: inputs is the hash of the fields and ConfigMap content
                      that it was fitted from.
                    type: string
                  location:
                    description: location is configmap://NAMESPACE/NAME, pvc://CLAIM/PATH
                      or a local file.
                    type: string
                  node:
                    description: node is where the fit ran.
                    type: string
                  notPromoted:
                    description: notPromoted says why it is kept but not served. spec.pin
                      serves it all the same.
                    type: string
                  retrainToken:
                    description: retrainToken is the value of the joulemap.dev/retrain
                      annotation that it satisfies.
                    type: string
                  rows:
                    description: rows is how many rows the model learnt from.
                    format: int64
                    type: integer
                  run:
                    description: run is the ID of the run that produced it.
                    type: string
                  trainedAt:
                    description: trainedAt is when the fit ended.
                    format: date-time
                    type: string
                required:
                - digest
                type: object
              observedGeneration:
                description: observedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              query:
                description: query is the run, under way or failed, that reads a stored
                  model without fitting it again.
                properties:
                  failure:
                    description: failure is why the last attempt failed.
                    properties:
                      generation:
                        description: generation is the one that failed. Any edit to
                          the spec tries again.
                        format: int64
                        type: integer
                      message:
                        description: message names the cause.
                        type: string
                      reason:
                        description: reason is the condition reason.
                        type: string
                      retryAt:
                        description: retryAt is when the run is tried again without
                          an edit, if ever.
                        format: date-time
                        type: string
                    required:
                    - generation
                    - message
                    - reason
                    type: object
                  goal:
                    description: goal is a hash of what the run must produce. The
                      run ends early if the spec comes to ask for something else.
                    type: string
                  id:
                    description: id names the run in the joulemap.dev/run label of
                      its Jobs.
                    type: string
                  nodes:
                    description: nodes are the nodes that per-node work runs on, as
                      chosen at the start.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: reason why the run was started.
                    type: string
                  retries:
                    description: retries counts the attempts that have failed and
                      been repeated.
                    format: int32
                    type: integer
                  startedAt:
                    description: startedAt is when the run was started.
                    format: date-time
                    type: string
                required:
                - goal
                - id
                - reason
                - startedAt
                type: object
              queue:
                description: queue has an entry for each utilization, and then for
                  each service rate.
                items:
                  description: QueueAnswer is how a server of one speed copes. A wait
                    ends when service begins.
                  properties:
                    meanWaitSeconds:
                      description: meanWaitSeconds is the model's mean wait. An unstable
                        queue has none.
                      type: number
                    replayMeanWaitSeconds:
                      description: replayMeanWaitSeconds is the mean wait in a simulated
                        replay of the real window.
                      type: number
                    replayP99WaitSeconds:
                      description: replayP99WaitSeconds is the wait that 99% of that
                        replay's requests did not exceed.
                      type: number
                    serviceRate:
                      description: serviceRate is in requests a second.
                      type: number
                    unstable:
                      description: unstable says that requests arrive at least as
                        fast as they are served, so that waits grow without bound.
                      type: boolean
                    utilization:
                      description: utilization is the mean arrival rate over the service
                        rate.
                      type: number
                  required:
                  - replayMeanWaitSeconds
                  - replayP99WaitSeconds
                  - serviceRate
                  - utilization
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              queueTrace:
                description: queueTrace is the trace that queue and requiredServiceRate
                  are about.
                type: string
              requiredServiceRate:
                description: |-
                  requiredServiceRate is the fewest requests a second at which the mean wait is
                  at most targetWait, both in the model and in a replay.
                type: number
              run:
                description: run is the training run that is under way or has failed.
                properties:
                  failure:
                    description: failure is why the last attempt failed.
                    properties:
                      generation:
                        description: generation is the one that failed. Any edit to
                          the spec tries again.
                        format: int64
                        type: integer
                      message:
                        description: message names the cause.
                        type: string
                      reason:
                        description: reason is the condition reason.
                        type: string
                      retryAt:
                        description: retryAt is when the run is tried again without
                          an edit, if ever.
                        format: date-time
                        type: string
                    required:
                    - generation
                    - message
                    - reason
                    type: object
                  goal:
                    description: goal is a hash of what the run must produce. The
                      run ends early if the spec comes to ask for something else.
                    type: string
                  id:
                    description: id names the run in the joulemap.dev/run label of
                      its Jobs.
                    type: string
                  nodes:
                    description: nodes are the nodes that per-node work runs on, as
                      chosen at the start.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: reason why the run was started.
                    type: string
                  retries:
                    description: retries counts the attempts that have failed and
                      been repeated.
                    format: int32
                    type: integer
                  startedAt:
                    description: startedAt is when the run was started.
                    format: date-time
                    type: string
                required:
                - goal
                - id
                - reason
                - startedAt
                type: object
              states:
                description: states is the number of hidden states; with many traces,
                  the most that any has.
                format: int32
                type: integer
              totalBins:
                description: |-
                  totalBins counts the bins of all traces over all runs, each once.
                  model.rows counts those that are still in the window.
                format: int64
                type: integer
              traceCount:
                description: traceCount is the number of traces.
                format: int32
                type: integer
              traces:
                description: traces describe the busiest traces, up to 20 of them.
                items:
                  description: TraceSummary describes one trace.
                  properties:
                    bins:
                      description: bins is how many bins its window holds.
                      format: int64
                      type: integer
                    counted:
                      description: counted says what was taken for a request.
                      type: string
                    format:
                      description: format that the file was read in.
                      enum:
                      - Counts
                      - Events
                      - MSR
                      - Blkparse
                      - FioLog
                      - FioIOLog
                      - Iostat
                      type: string
                    gapBins:
                      description: gapBins is how many bins the file lacks because
                        of gaps in collection.
                      format: int64
                      type: integer
                    group:
                      description: group that it was fitted in, from 0.
                      format: int32
                      type: integer
                    name:
                      description: |-
                        name is that of its file, without folder and extension where that tells it
                        from the others; or node/device from Prometheus.
                      type: string
                    requestsPerSecond:
                      description: requestsPerSecond is the mean over the window.
                      type: number
                    states:
                      description: states is its number of hidden states.
                      format: int32
                      type: integer
                  required:
                  - bins
                  - counted
                  - format
                  - group
                  - name
                  - requestsPerSecond
                  - states
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              unusedColumns:
                description: unusedColumns are the other columns, up to 100 of them.
                items:
                  description: UnusedColumn is a column that is not a feature.
                  properties:
                    name:
                      description: name of the column.
                      type: string
                    reason:
                      description: reason why it is not a feature.
                      type: string
                  required:
                  - name
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              update:
                description: update says how the model went on from the one before.
                  It is absent after a first fit.
                properties:
                  newBins:
                    description: newBins is how many bins that model had not counted.
                    format: int64
                    type: integer
                  refitReason:
                    description: refitReason is why the window was fitted anew. Without
                      one, the model slid over the new bins.
                    type: string
                required:
                - newBins
                type: object
              warnings:
                description: warnings name things in the data that deserve a look.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

---
# Source: joulemap/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-manager
rules:
  - apiGroups: [joulemap.dev]
    resources: ["energymodels","workloadtraces","vmperformancemodels","edgeclusterjobs"]
    verbs: [get, list, watch]
  - apiGroups: [joulemap.dev]
    resources:
      - energymodels/status
      - workloadtraces/status
      - vmperformancemodels/status
      - edgeclusterjobs/status
    verbs: [patch]
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch, create, delete]}
  - {apiGroups: [batch], resources: [jobs], verbs: [list, watch, create, delete]}
  # Each resource's workers get an account of their own, bound to joulemap-worker.
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create]}
  # Why a pod was refused shows only in events.
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
  # To check who asks for /metrics.
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
---
# Source: joulemap/templates/rbac.yaml
# Only ever bound within a namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-credentials
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
---
# Source: joulemap/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-worker
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
---
# Source: joulemap/templates/rbac.yaml
# Bind this to whatever scrapes the manager.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-metrics-reader
rules:
  - {nonResourceURLs: [/metrics], verbs: [get]}
---
# Source: joulemap/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [joulemap.dev]
    resources: ["energymodels","workloadtraces","vmperformancemodels","edgeclusterjobs"]
    verbs: [get, list, watch]
---
# Source: joulemap/templates/rbac.yaml
# Not aggregated to edit: in a trusted namespace, these rights reach every Node.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: joulemap-edit
rules:
  - apiGroups: [joulemap.dev]
    resources: ["energymodels","workloadtraces","vmperformancemodels","edgeclusterjobs"]
    verbs: [get, list, watch, create, update, patch, delete]

---
# Source: joulemap/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: joulemap-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: joulemap-manager}
subjects:
  - {kind: ServiceAccount, name: joulemap-manager, namespace: "joulemap-system"}
---
# Source: joulemap/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: joulemap-leader-election
  namespace: joulemap-system
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [joulemap], verbs: [get, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
# Source: joulemap/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: joulemap-leader-election
  namespace: joulemap-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: joulemap-leader-election}
subjects:
  - {kind: ServiceAccount, name: joulemap-manager, namespace: "joulemap-system"}
---
# Source: joulemap/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: joulemap-credentials
  namespace: "joulemap-system"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: joulemap-credentials}
subjects:
  - {kind: ServiceAccount, name: joulemap-manager, namespace: "joulemap-system"}
---
# Source: joulemap/templates/manager.yaml
apiVersion: v1
kind: Service
metadata:
  name: joulemap-metrics
  namespace: joulemap-system
  labels:
    app.kubernetes.io/name: joulemap
    joulemap.dev/component: manager
spec:
  selector:
    app.kubernetes.io/name: joulemap
    joulemap.dev/component: manager
  ports:
    - {name: metrics, port: 8443, targetPort: metrics}

---
# Source: joulemap/templates/agent.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: joulemap-agent
  namespace: joulemap-system
  labels:
    app.kubernetes.io/name: joulemap
    joulemap.dev/component: agent
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: joulemap
      joulemap.dev/component: agent
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: joulemap
        joulemap.dev/component: agent
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      securityContext:
        runAsNonRoot: false
        runAsUser: 0
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: agent
          args:
            - agent
            - --host=$(POD_IP)
            - --procfs=/host/proc
            - --sysfs=/host/sys
            - --window=10s
          ports:
            - {name: metrics, containerPort: 9747}
          volumeMounts:
            - {name: proc, mountPath: /host/proc, readOnly: true}
            - {name: sys, mountPath: /host/sys, readOnly: true}
          startupProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          image: "joulemap:0.1.0"
          imagePullPolicy: IfNotPresent
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          resources:
            limits:
              memory: 128Mi
            requests:
              cpu: 5m
              memory: 32Mi
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - {name: proc, hostPath: {path: /proc}}
        - {name: sys, hostPath: {path: /sys}}
---
# Source: joulemap/templates/manager.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: joulemap-manager
  namespace: joulemap-system
  labels:
    app.kubernetes.io/name: joulemap
    joulemap.dev/component: manager
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: joulemap
      joulemap.dev/component: manager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: joulemap
        joulemap.dev/component: manager
    spec:
      serviceAccountName: joulemap-manager
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          args:
            - manager
            - --host=$(POD_IP)
            - --pod=$(POD_NAME)
            - --max-jobs=10
            - --namespace=joulemap-system
            - --trusted-namespaces=joulemap-system
          ports:
            - {name: metrics, containerPort: 8443}
            - {name: probes, containerPort: 8081}
          startupProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            timeoutSeconds: 5
          image: "joulemap:0.1.0"
          imagePullPolicy: IfNotPresent
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 96Mi
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
# Source: joulemap/templates/node-policy.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: joulemap-node-keys
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes]}
  matchConditions:
    - name: manager
      expression: request.userInfo.username == "system:serviceaccount:joulemap-system:joulemap-manager"
  variables:
    - name: maps
      expression: >-
        [[object.metadata.?labels.orValue({}), oldObject.metadata.?labels.orValue({})],
         [object.metadata.?annotations.orValue({}), oldObject.metadata.?annotations.orValue({})]]
  validations:
    - expression: >-
        variables.maps.all(pair,
          pair[0].all(key, key.startsWith('joulemap.dev/') || key in pair[1] && pair[1][key] == pair[0][key]) &&
          pair[1].all(key, key.startsWith('joulemap.dev/') || key in pair[0]))
      message: Joulemap may change only joulemap.dev/ labels and annotations
    - expression: >-
        object.spec == oldObject.spec &&
        object.metadata.?finalizers.orValue([]) == oldObject.metadata.?finalizers.orValue([]) &&
        object.metadata.?ownerReferences.orValue([]) == oldObject.metadata.?ownerReferences.orValue([])
      message: Joulemap may change only joulemap.dev/ labels and annotations
---
# Source: joulemap/templates/node-policy.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: joulemap-node-keys
spec:
  policyName: joulemap-node-keys
  validationActions: [Deny]
