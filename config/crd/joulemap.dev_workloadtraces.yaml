---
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
