package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

// tell is the demo's story. data is the user's file, or "".
func (d *demo) tell(data string) {
	samples, _ := filepath.Glob(filepath.Join(harness.Root, "config", "samples", "*.yaml")) // the pattern is valid
	for _, sample := range samples {
		manifest, err := os.ReadFile(sample)
		d.err = errors.Join(d.err, err)
		switch name := filepath.Base(sample); {
		case name == "kustomization.yaml":
		case name == "energymodel.yaml" && data != "":
			d.apply("a manifest for "+data+", from joulemap init", d.manifestFor(data))
		default:
			d.apply("config/samples/"+name, string(manifest))
		}
	}
	d.say("Each resource gets a Job, on a node of the class that it asks for")
	d.awaitModels()
	d.show("kubectl get pods -o custom-columns=POD:.metadata.name,NODE:.spec.nodeName,PHASE:.status.phase")
	if d.kubectl("", "get", "energymodels", "-o", "jsonpath={.items[0].spec.publish}") == "" {
		d.show("kubectl get joulemap")
		d.say("None of the file's columns is known to be a live feature, so no node is labelled: see docs/energymodel.md")
		return
	}
	if _, err := d.Run(d.ctx, "", "wait", "--for=condition=Published", "--timeout=60s", "energymodels", "--all"); err != nil {
		defer func() {
			d.err = errors.Join(d.err, errors.New("not all nodes were labelled; the EnergyModel's message says why"))
		}()
		d.show("kubectl get joulemap")
		return
	}
	d.show("kubectl get joulemap")
	d.say("The model reads each node's live load, and the nodes get their levels")
	d.show("kubectl get nodes -L " + v1alpha1.EnergyLevelKey)
	d.place()
	d.save()
}

func (d *demo) apply(name, manifest string) {
	d.say("Applying %s", name)
	d.kubectl(manifest, "apply", "-f", "-")
	if d.err == nil {
		d.print(manifest)
	}
}

// awaitModels fails as soon as a resource stalls.
func (d *demo) awaitModels() {
	const conditions = `jsonpath={range .items[*]}{.kind}: {range .status.conditions[?(@.type=="Ready")]}{.status}{end}` +
		`{range .status.conditions[?(@.type=="Stalled")]} stalled: {.message}{end}{"\n"}{end}`
	for d.err == nil {
		states := d.kubectl("", "get", "joulemap", "-o", conditions)
		if stalled := regexp.MustCompile(`(?m)^(\w+): \w* stalled: (.*)`).FindStringSubmatch(states); stalled != nil {
			d.err = fmt.Errorf("%s: %s", stalled[1], stalled[2])
		} else if strings.Count(states, ": True\n") == strings.Count(states, "\n") {
			return
		}
		time.Sleep(500 * time.Millisecond)
	}
}

var configMapSource = regexp.MustCompile(`(?s)^#.*?(apiVersion.*?)configMap: \{.*?\}`)

// manifestFor copies the user's file to a volume, as it may be too large for a ConfigMap.
func (d *demo) manifestFor(data string) string {
	manifest := d.joulemap("init", "energymodel", "--data", data)
	d.kubectl("---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}", "apply", "-f", "-")
	if d.err == nil {
		d.err = d.copyToClaim(data)
	}
	return configMapSource.ReplaceAllString(manifest, "${1}pvc: {claimName: data, path: '*'}")
}

func (d *demo) copyToClaim(name string) error {
	volume, err := d.Sandbox.ClaimDir(d.ctx, harness.Trusted, "data")
	if err != nil {
		return err
	}
	from, err := os.Open(name)
	if err != nil {
		return err
	}
	to, err := os.Create(filepath.Join(volume, "data-"+filepath.Base(name)))
	if err == nil {
		_, err = io.Copy(to, from)
		err = errors.Join(err, to.Close())
	}
	return errors.Join(err, from.Close())
}

const pod = `apiVersion: v1
kind: Pod
metadata: {name: batch, namespace: default}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: joulemap.dev/energy-level, operator: In, values: ["%s"]}]
  containers: [{name: work, image: pause}]
`

// place has the stock scheduler put a pod on a node of the lowest level.
func (d *demo) place() {
	const level = `.metadata.labels.joulemap\.dev/energy-level`
	lowest := d.kubectl("", "get", "nodes", "--sort-by", level, "-o", "jsonpath={.items[0]"+level+"}")
	d.apply("a pod that asks for the lowest level", fmt.Sprintf(pod, lowest))
	d.kubectl("", "-n", "default", "wait", "--for=condition=PodScheduled", "pod/batch")
	d.say("The stock scheduler places it by that label")
	d.show("kubectl get pod batch -n default -o custom-columns=POD:.metadata.name,NODE:.spec.nodeName")
}
