package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/test/harness"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: work, namespace: default}
spec:
  replicas: 12
  selector: {matchLabels: {app: work}}
  template:
    metadata:
      labels: {app: work, joulemap.dev/placement: efficient}
    spec:
      schedulerName: %s
      containers: [{name: work, image: pause, resources: {requests: {cpu: 500m}}}]
`

// save runs the same pods under the default scheduler, and under a stock one that asks the extender.
func (d *demo) save() {
	d.say("Now the nodes stand for two kinds of server, known by their data sheets: config/samples/curves")
	d.kubectl("", "delete", "energymodels", "--all")
	d.kubectl("", "-n", "default", "delete", "pod", "batch")
	for node, hardware := range map[string]string{"busy": "supermicro-1022g", "half": "supermicro-1022g", "quiet": "primergy-tx1330-m3"} {
		d.kubectl("", "label", "node", node, v1alpha1.HardwareTypeLabel+"="+hardware)
	}
	d.kubectl("", "-n", harness.System, "apply", "-f", filepath.Join(harness.Root, "config", "samples", "curves"))
	d.kubectl("", "-n", harness.System, "wait", "--for=condition=Published", "--timeout=2m", "energymodel/supermicro-1022g", "energymodel/primergy-tx1330-m3")
	d.show("joulemap top")

	d.say("The default scheduler spreads twelve pods")
	without := d.deploy("default-scheduler")
	d.show("joulemap savings")
	d.kubectl("", "-n", "default", "delete", "deployment", "work", "--cascade=foreground")
	if d.err != nil {
		return
	}
	url, stopExtender, err := d.StartExtender(d.ctx)
	if d.err = err; err != nil {
		return
	}
	defer stopExtender()
	stopScheduler, err := d.StartScheduler(url)
	if d.err = err; err != nil {
		return
	}
	defer stopScheduler()
	d.say("A stock scheduler that asks Joulemap's extender places the same pods")
	with := d.deploy(harness.SchedulerName)
	d.say("Simulated, from the curves and the pods' requests: %.0f W without Joulemap, %.0f W with it", without, with)
}

// deploy shows where a scheduler puts the pods, and returns the fleet's watts.
func (d *demo) deploy(scheduler string) float64 {
	d.kubectl(fmt.Sprintf(deployment, scheduler), "apply", "-f", "-")
	d.kubectl("", "-n", "default", "rollout", "status", "--timeout=2m", "deployment/work")
	counts := map[string]int{}
	for node := range strings.FieldsSeq(d.kubectl("", "-n", "default", "get", "pods", "-o", "jsonpath={..nodeName}")) {
		counts[node]++
	}
	var scopes []placement.Savings
	if printed := d.joulemap("savings", "-o", "json"); d.err != nil {
		return 0
	} else if err := json.Unmarshal([]byte(printed), &scopes); err != nil || len(scopes) != 1 {
		d.err = errors.Join(err, errors.New("joulemap savings did not print one scope"))
		return 0
	}
	for _, node := range slices.Sorted(maps.Keys(fleet)) {
		d.print(fmt.Sprintf("%-6s %2d pods\n", node, counts[node]))
	}
	return scopes[0].Now.Watts
}
