---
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
