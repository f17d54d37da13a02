// Package crd embeds the CustomResourceDefinitions, so that manifests can be
// defaulted and validated without a cluster.
package crd

import "embed"

// Files holds one generated definition for each kind.
//
//go:embed *.yaml
var Files embed.FS
