package registry

import "github.com/joulemap/joulemap/internal/kinds/edge"

func init() { All = append(All, edge.Kind) }
