//go:build !cuda || !linux

package cuda

import (
	"errors"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
)

// Open always fails in this build.
func Open(*kernel.Table, int) (Device, error) {
	return nil, errors.New("this program was built without CUDA, which needs Linux and -tags cuda")
}
