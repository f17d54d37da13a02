//go:build e2e

// Package install tries each way of installing on a cluster that has no Joulemap yet. Run it with `make e2e`.
package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/test/harness"
)

// shell runs a line as a user would type it, at the repository's root.
func shell(t *testing.T, line string, env ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", line)
	command.Dir, command.Env = harness.Root, append(command.Environ(), env...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

func TestEachWayInstallsRunsAndLeavesNothing(t *testing.T) {
	image, dist := os.Getenv("E2E_IMAGE"), t.TempDir()
	repository, tag := image[:max(0, strings.LastIndex(image, ":"))], image[strings.LastIndex(image, ":")+1:]
	env := []string{"DIST=" + dist, "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH, "IMG=" + image, "PATH=" + dist + ":" + os.Getenv("PATH")}
	shell(t, `make release VERSION=1.2.3 DOWNLOAD_URL=https://example.org/v1.2.3
		cd $DIST; sha256sum --check checksums.txt; tar xf joulemap_1.2.3_*.tar.gz
		grep "$(sha256sum joulemap_1.2.3_*.tar.gz | cut -c-64)" krew.yaml
		kubectl joulemap version | grep 1.2.3`, env...)
	t.Run("the archive trains", func(t *testing.T) { trainsEachKind(t, filepath.Join(dist, "joulemap")) })

	overlay := filepath.Join(dist, "overlay")
	base, err := filepath.Rel(overlay, filepath.Join(harness.Root, "config"))
	harness.Must(t, errors.Join(err, os.Mkdir(overlay, 0o755), os.WriteFile(filepath.Join(overlay, "kustomization.yaml"),
		fmt.Appendf(nil, "resources: [%q]\nimages: [{name: joulemap, newName: %q, newTag: %q}]\n", base, repository, tag), 0o644)))

	const model = `kubectl -n joulemap-system get energymodel sample -o jsonpath='{.status.model.run} {.status.history[*].run} {.status.run}'`
	for _, way := range []struct{ name, install, upgrade, uninstall string }{{
		name:    "chart",
		install: `helm install joulemap $DIST/joulemap-1.2.3.tgz -n joulemap-system --create-namespace`,
		upgrade: `helm upgrade joulemap $DIST/joulemap-1.2.3.tgz -n joulemap-system --set manager.maxJobs=5 --wait`,
		// The CRDs stay, so that an uninstall loses no model.
		uninstall: `helm uninstall joulemap -n joulemap-system; kubectl -n joulemap-system get energymodel sample
			kubectl delete -f config/crd; kubectl delete namespace joulemap-system`,
	}, {
		name:      "kustomize",
		install:   `kubectl apply -k $DIST/overlay`,
		uninstall: `kubectl delete -k $DIST/overlay; kubectl joulemap clean`,
	}, {
		name:      "file",
		install:   `kubectl apply -f $DIST/install.yaml; make deploy`,
		uninstall: `make undeploy`,
	}} {
		t.Run(way.name, func(t *testing.T) {
			shell(t, way.install+`
				kubectl wait --for=condition=Established -f config/crd
				kubectl label nodes --all --overwrite joulemap.dev/node-class=cpu
				kubectl apply -k config/samples --dry-run=server
				kubectl -n joulemap-system create configmap joulemap-samples --from-file config/samples/data
				kubectl -n joulemap-system apply -f config/samples/energymodel.yaml
				kubectl -n joulemap-system wait --for=condition=Published --timeout=3m energymodel/sample
				kubectl get nodes -l joulemap.dev/energy-level -o name | grep node/`, env...)
			if way.upgrade != "" {
				before := shell(t, model)
				shell(t, way.upgrade+`
					kubectl -n joulemap-system patch energymodel sample --type=merge -p '{"spec": {"publish": {"interval": "6s"}}}'
					kubectl -n joulemap-system wait --for=jsonpath='{.status.observedGeneration}'=2 --timeout=2m energymodel/sample`, env...)
				if after := shell(t, model); after != before {
					t.Errorf("the upgrade changed the runs from %q to %q", before, after)
				}
			}
			left := shell(t, way.uninstall+` >/dev/null
				kubectl label nodes --all joulemap.dev/node-class-
				echo left:; kubectl get nodes -o jsonpath='{..labels} {..annotations}'
				kubectl get namespaces,crds,clusterroles,clusterrolebindings,validatingadmissionpolicies -o name`, env...)
			if _, left, _ = strings.Cut(left, "left:"); strings.Contains(left, "joulemap") {
				t.Errorf("left behind: %s", left)
			}
		})
	}
}

// trainsEachKind uses a program outside the checkout.
func trainsEachKind(t *testing.T, program string) {
	shell(t, `cp -r config/samples/. $WORK; cd $WORK
		for kind in energymodel workloadtrace vmperformancemodel edgeclusterjob; do
			data=data/$(grep -oP 'key: \K[\w.-]+' $kind.yaml)
			$PROGRAM train -f $kind.yaml --data $data --model $kind.joulemap >/dev/null
			test "$($PROGRAM predict $kind.joulemap --data $data | wc -l)" -gt 100
		done`, "WORK="+t.TempDir(), "PROGRAM="+program)
}

// The committed HEAD is what gets installed. Its dependencies come from the module cache.
func TestGoInstall(t *testing.T) {
	work := t.TempDir()
	shell(t, `git init -q --bare -b main $WORK/joulemap.git; git -C $WORK/joulemap.git fetch -q --update-shallow "$PWD" HEAD:refs/heads/main
		export GOPROXY=file://$(go env GOMODCACHE)/cache/download commit=$(git rev-parse HEAD)
		cd $WORK; go install -ldflags='-s -w' github.com/joulemap/joulemap/cmd/joulemap@$commit
		./joulemap version | grep ${commit:0:12}`,
		"WORK="+work, "GOBIN="+work, "GOPRIVATE=github.com/joulemap", "GONOSUMDB=*", "GOFLAGS=", "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+work+"/joulemap.git.insteadOf", "GIT_CONFIG_VALUE_0=https://github.com/joulemap/joulemap")
	trainsEachKind(t, filepath.Join(work, "joulemap"))
}
