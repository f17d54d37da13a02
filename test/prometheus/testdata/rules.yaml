rule_files: [../../../config/chart/files/rules.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'leader_election_master_status{name="joulemap"}', values: 1x60 0x60}
      - {series: 'joulemap_condition{kind="EnergyModel", namespace="a", name="bad", type="Ready", status="False", reason="RunFailed"}', values: 1x20 stale}
      - {series: 'joulemap_condition{kind="EnergyModel", namespace="a", name="bad", type="Ready", status="False", reason="InvalidInput"}', values: _x21 1x100}
      - {series: 'joulemap_condition{kind="EnergyModel", namespace="a", name="paused", type="Ready", status="False", reason="Suspended"}', values: 1x120}
      - {series: 'joulemap_condition{kind="EnergyModel", namespace="a", name="good", type="Ready", status="True", reason="Trained"}', values: 1x120}
      - {series: 'joulemap_condition{kind="EnergyModel", namespace="a", name="good", type="Published", status="False", reason="StaleInputs"}', values: 1x40 stale}
      - {series: 'joulemap_condition{kind="EnergyModel", namespace="a", name="good", type="Drifted", status="True", reason="Drifted"}', values: 1x120}
    alert_rule_test:
      - {alertname: JoulemapManagerAbsent, eval_time: 65m}
      - alertname: JoulemapManagerAbsent
        eval_time: 75m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "No Joulemap manager is leading, so the marks on Nodes are not kept up to date."}
      - {alertname: JoulemapResourceNotReady, eval_time: 25m}
      - alertname: JoulemapResourceNotReady
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, kind: EnergyModel, namespace: a, name: bad}
            exp_annotations: {summary: EnergyModel a/bad is not Ready; its condition says why.}
      - alertname: JoulemapNodesUnmarked
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, kind: EnergyModel, namespace: a, name: good}
            exp_annotations: {summary: EnergyModel a/good does not reach all the nodes that it selects.}
      - {alertname: JoulemapNodesUnmarked, eval_time: 50m}
      - alertname: JoulemapModelDrifted
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: info, namespace: a, name: good}
            exp_annotations: {summary: EnergyModel a/good no longer agrees with the nodes' meters.}
