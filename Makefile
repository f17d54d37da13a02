# `make help` lists the targets. Only lint, generate and e2e need more than Go.
export CGO_ENABLED := 0
SHELL := bash
.SHELLFLAGS := -euo pipefail -c

CONTROLLER_GEN ?= go tool -modfile=hack/tools/go.mod controller-gen

.PHONY: generate
generate: ## Regenerate the deep copies, the CRDs and the install file; needs helm
	$(CONTROLLER_GEN) object crd:allowDangerousTypes=true paths=./api/... output:crd:dir=config/crd
