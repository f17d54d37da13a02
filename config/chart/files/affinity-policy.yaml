# Gives pods labelled joulemap.dev/placement a preference for cheap or cool nodes.
# Needs Kubernetes 1.36.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: joulemap-affinity
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    objectSelector:
      matchExpressions:
        - {key: joulemap.dev/placement, operator: In, values: [efficient, coolest]}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  matchConditions:
    - name: unscheduled
      expression: object.spec.?nodeName.orValue("") == ""
    - name: no-preference-of-its-own
      expression: >-
        !object.spec.?affinity.?nodeAffinity.?preferredDuringSchedulingIgnoredDuringExecution.orValue([]).exists(term,
          term.?preference.?matchExpressions.orValue([]).exists(e, e.key in ["joulemap.dev/energy-cost", "joulemap.dev/energy-level"]))
  variables:
    - name: key
      expression: >-
        object.metadata.labels["joulemap.dev/placement"] == "coolest" ? "joulemap.dev/energy-level" : "joulemap.dev/energy-cost"
    - name: terms
      expression: '"/spec/affinity/nodeAffinity/preferredDuringSchedulingIgnoredDuringExecution"'
  mutations:
    # A patch cannot add to what is not there.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          (has(object.spec.affinity) ? [] : [JSONPatch{op: "add", path: "/spec/affinity", value: {}}]) +
          (object.spec.?affinity.?nodeAffinity.hasValue() ? [] : [JSONPatch{op: "add", path: "/spec/affinity/nodeAffinity", value: {}}]) +
          (object.spec.?affinity.?nodeAffinity.?preferredDuringSchedulingIgnoredDuringExecution.hasValue() ? [] :
            [JSONPatch{op: "add", path: variables.terms, value: []}]) +
          ["2", "3", "4", "5"].map(bound, JSONPatch{op: "add", path: variables.terms + "/-", value: {
            "weight": dyn(25),
            "preference": dyn({"matchExpressions": [{"key": dyn(variables.key), "operator": dyn("Lt"), "values": dyn([bound])}]})}}) +
          [JSONPatch{op: "add", path: variables.terms + "/-", value: {
            "weight": dyn(50),
            "preference": dyn({"matchExpressions": [{"key": dyn(variables.key), "operator": dyn("DoesNotExist")}]})}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: joulemap-affinity
spec:
  policyName: joulemap-affinity
