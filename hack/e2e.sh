#!/usr/bin/env bash
# Runs the tests that carry the e2e build tag. Arguments go to `go test`.
#
# By default it starts the cluster of hack/cluster.sh, gives it a new image and
# removes it afterwards. With E2E_IMAGE, an image that its nodes can pull, it
# uses the cluster of KUBECONFIG instead, and installs Joulemap there.
set -euo pipefail
cd "$(dirname "$0")/.."
export CGO_ENABLED=0
go_test=(go test -tags e2e -count=1 -timeout 20m)

if [[ ${E2E_IMAGE:-} ]]; then
	exec "${go_test[@]}" ./test/e2e "$@"
fi

# These need programs but no cluster.
mapfile -t standalone < <(go list -tags e2e ./test/... | grep -vE '/(e2e|integration|harness)$')
[[ ${E2E_CLUSTER_ONLY:-} ]] || "${go_test[@]}" "${standalone[@]}" "$@"

export CLUSTER=${CLUSTER:-e2e-$$} E2E_IMAGE=local/joulemap:e2e
work=$(mktemp -d)
trap 'hack/cluster.sh down; rm -rf "$work"' EXIT
go run ./hack/image -tag $E2E_IMAGE -o "$work/image.tar"
go test -tags e2e -c -o "$work/e2e.test" ./test/e2e # the cluster's network cannot reach the module proxy
hack/cluster.sh up
hack/cluster.sh load "$work/image.tar"
hack/cluster.sh run "${go_test[@]}" ./test/e2e "$@"
