# One line for each request by a service account: what the product asked, and whether it was allowed.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages:
  - RequestReceived
rules:
  - level: Metadata
    userGroups:
      - system:serviceaccounts
