package registry

import "github.com/joulemap/joulemap/internal/kinds/workload"

func init() { All = append(All, workload.Kind) }
