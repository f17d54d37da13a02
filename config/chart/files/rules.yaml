groups:
  - name: joulemap
    rules:
      - alert: JoulemapManagerAbsent
        expr: absent(leader_election_master_status{name="joulemap"} == 1)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No Joulemap manager is leading, so the marks on Nodes are not kept up to date.
      - alert: JoulemapResourceNotReady
        expr: max by (kind, namespace, name) (joulemap_condition{type="Ready", status="False", reason!="Suspended"})
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is not Ready; its condition says why."
      - alert: JoulemapNodesUnmarked
        expr: max by (kind, namespace, name) (joulemap_condition{type="Published", status="False"})
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} does not reach all the nodes that it selects."
      - alert: JoulemapModelDrifted
        expr: max by (namespace, name) (joulemap_condition{type="Drifted", status="True"})
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "EnergyModel {{ $labels.namespace }}/{{ $labels.name }} no longer agrees with the nodes' meters."
