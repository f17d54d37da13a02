#!/usr/bin/env bash
# Runs the tests that carry the e2e build tag. Arguments go to `go test`.
#
# By default it runs those that need only programs, then starts the cluster of
# hack/cluster.sh, gives it a new image and removes it afterwards. E2E_SUITE=e2e or
# install runs only that suite there. With E2E_IMAGE, an image that its nodes can pull, it runs
# test/e2e alone, on the cluster of KUBECONFIG, and installs Joulemap there.
set -euo pipefail
cd "$(dirname "$0")/.."
export CGO_ENABLED=0
go_test=(go test -tags e2e -count=1 -timeout 20m -parallel 4)

if [[ ${E2E_IMAGE:-} ]]; then
	exec "${go_test[@]}" ./test/e2e "$@"
fi

mapfile -t standalone < <(go list -tags e2e ./test/... | grep -vE '/(e2e|install|integration|harness)$')
[[ ${E2E_SUITE:-} ]] || "${go_test[@]}" "${standalone[@]}" "$@"

export E2E_IMAGE=local/joulemap:e2e
work=$(mktemp -d)
read -r -a suites <<<"${E2E_SUITE:-e2e install}"
# shellcheck disable=SC2329 # the trap calls it
clean_up() {
	for suite in "${suites[@]}"; do CLUSTER=$suite-$$ hack/cluster.sh down; done
	rm -rf "$work"
}
trap clean_up EXIT
go run ./hack/image -tag $E2E_IMAGE -o "$work/image.tar"
go mod download # the clusters' networks cannot reach the module proxy

# The suites mostly wait, so they run side by side, each on a cluster of its own.
pids=()
for suite in "${suites[@]}"; do
	export CLUSTER=$suite-$$
	hack/cluster.sh up
	hack/cluster.sh load "$work/image.tar"
	hack/cluster.sh run "${go_test[@]}" "./test/$suite" "$@" &>"$work/$suite.log" &
	pids+=($!)
done
status=0
for pid in "${pids[@]}"; do wait "$pid" || status=1; done
cat "$work"/*.log
exit $status
