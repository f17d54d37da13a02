version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting, wastedassign]
  disable: [govet] # make lint runs go vet itself
  settings:
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        ml:
          files: ["**/ml/**"]
          deny:
            - {pkg: k8s.io, desc: ml/ is a library with nothing of Kubernetes}
            - {pkg: sigs.k8s.io, desc: ml/ is a library with nothing of Kubernetes}
            - {pkg: github.com/joulemap/joulemap/api, desc: ml/ is a library with nothing of Kubernetes}
            - {pkg: github.com/joulemap/joulemap/internal, desc: ml/ is a library that anyone can import}
        api:
          files: ["**/api/**"]
          deny:
            - {pkg: github.com/joulemap/joulemap/internal, desc: api/ can be imported by anyone}
            - {pkg: sigs.k8s.io/controller-runtime, desc: api/ stays light to import}
        internal:
          files: ["**/internal/**"]
          deny:
            - {pkg: github.com/joulemap/joulemap/controllers, desc: only cmd/joulemap wires the controllers}
        kinds:
          files: ["**/internal/kinds/**"]
          deny:
            - {pkg: k8s.io/client-go, desc: a kind has no Kubernetes client}
            - {pkg: sigs.k8s.io/controller-runtime, desc: a kind has no Kubernetes client}
        below-kinds:
          files: ["**/internal/{table,trace,model,run,store,sensor,telemetry,load,source,placement}/**"]
          deny:
            - {pkg: github.com/joulemap/joulemap/internal/kinds, desc: the kinds build on these packages}
        product:
          files: ["**/{api,cmd,controllers,internal,ml}/**", "!$test"]
          deny:
            - {pkg: github.com/joulemap/joulemap/hack, desc: hack/ is for development}
            - {pkg: github.com/joulemap/joulemap/test, desc: test/ is for development}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/joulemap/joulemap]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
