//go:build !cuda

package kmeans_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/ml/kmeans"
)

func TestAcceleratorsWithoutCUDA(t *testing.T) {
	points := pointsOf(blobs(seeded(1), 1<<12, 1<<5, 2, 5))
	for want, test := range map[string]struct {
		accelerator kmeans.Accelerator
		clusters    int
	}{
		"the CPU was requested": {kmeans.CPU, 2},
		"too small":             {kmeans.Auto, 2},
		"built without CUDA":    {kmeans.Auto, 1 << 11},
	} {
		growth := kmeans.Growth{MinClusters: 1, MaxClusters: test.clusters, MinImprovement: 0.1}
		got := must(kmeans.Adaptive(t.Context(), points, growth, kmeans.Options{Accelerator: test.accelerator})).Engine
		if got.Accelerator != kmeans.CPU || got.Kernel == "" || !strings.Contains(got.Reason, want) {
			t.Errorf("got %+v, want the CPU because of %q", got, want)
		}
	}
	if _, err := kmeans.Adaptive(t.Context(), points, exactly(2), kmeans.Options{Accelerator: kmeans.CUDA}); !errors.Is(err, kmeans.ErrNoGPU) {
		t.Errorf("got %v, want ErrNoGPU", err)
	}
}
