package registry

import "github.com/joulemap/joulemap/internal/kinds/vmperf"

func init() { All = append(All, vmperf.Kind) }
