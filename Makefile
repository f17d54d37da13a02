# `make help` lists the targets. build, demo, test and image need only Go.
export CGO_ENABLED := 0
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
# Where hack/cluster.sh installs helm and kubectl.
export PATH := $(PATH):$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/joulemap/tools/bin
# Tests run in their own folders, so they get a full path.
override JOULEMAP_DATA := $(abspath $(JOULEMAP_DATA))
export JOULEMAP_DATA

VERSION ?= $(shell sed -n 's/^appVersion: //p' config/chart/Chart.yaml)
IMG ?= joulemap:$(VERSION)
CONTROLLER_GEN ?= go tool -modfile=hack/tools/go.mod controller-gen

.PHONY: help
help:
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 16

.PHONY: build
build: ## Build bin/joulemap
	go build -ldflags "-s -w -X main.version=$(VERSION)" -o bin/joulemap ./cmd/joulemap

.PHONY: demo
demo: ## Run the samples on a simulated cluster; DATA=file trains on your own
	@go run ./hack/demo $(if $(DATA),-data "$$DATA")

.PHONY: test
test: ## Run the unit tests and those on the simulated cluster; JOULEMAP_DATA=folder adds public data
	go test -timeout 30m -parallel 6 $(TESTFLAGS) ./...

.PHONY: e2e
e2e: ## Run the tests that need root, real kubelets or other programs
	hack/e2e.sh $(TESTFLAGS)

.PHONY: chaos
chaos: ## Inject 200 random faults on the simulated cluster; SEED=number chooses them
	go test -count=1 -timeout 60m -v ./test/integration -run RandomFaults -faults 200 -seed $(or $(SEED),1)

.PHONY: bench
bench: ## Repeat every published figure beside its peer, from JOULEMAP_DATA=folder; takes about 45 minutes
	hack/bench/all

.PHONY: lint
# The linter's cache holds full paths, so each checkout needs its own.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache
lint: ## Run golangci-lint, go vet and shellcheck
	golangci-lint run
	go vet -tags e2e ./...
	shellcheck .ci/run hack/*.sh hack/bench/run hack/bench/all

.PHONY: generate
generate: ## Regenerate the deep copies, the CRDs, the install file and the API reference
	$(CONTROLLER_GEN) object crd:allowDangerousTypes=true paths=./api/... output:crd:dir=config/crd
	cp config/crd/*.yaml config/chart/templates/crds/
	helm template joulemap config/chart --namespace joulemap-system --set createNamespace=true --no-hooks >config/install.yaml
	go run ./hack/apidoc >docs/api.md

.PHONY: samples
samples: ## Regenerate the samples' data
	go run ./hack/samples

.PHONY: image
image: ## Build IMG into dist/joulemap.tar, with no container engine
	go run ./hack/image -tag $(IMG) -version $(VERSION) -o dist/joulemap.tar

.PHONY: image-push
image-push: ## Build IMG for amd64 and arm64, and push it
	go run ./hack/image -tag $(IMG) -version $(VERSION) -arch amd64,arm64 -push

.PHONY: image-cuda-push
image-cuda-push: ## Build IMG-cuda, which can use a GPU, and push it
	go run ./hack/image -tag $(IMG)-cuda -version $(VERSION) -cuda -arch amd64,arm64 -push

.PHONY: deploy
deploy: ## Install IMG on kubectl's current context
	sed 's|image: "joulemap:.*"|image: "$(IMG)"|' config/install.yaml | kubectl apply -f -
	kubectl --namespace joulemap-system rollout status deployment/joulemap-manager

.PHONY: undeploy
undeploy: ## Remove it, with every Joulemap resource and Node mark
	kubectl delete --ignore-not-found -f config/install.yaml
	go run ./cmd/joulemap clean

.PHONY: release
release: ## Build the archives, chart, install file and krew manifest for IMG and DOWNLOAD_URL
	hack/release.sh $(VERSION) $(IMG) "$(DOWNLOAD_URL)"
