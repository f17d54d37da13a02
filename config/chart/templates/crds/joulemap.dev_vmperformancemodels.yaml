---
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
