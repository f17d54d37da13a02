package dpmmspfa

import (
	"fmt"
	"runtime"
	"testing"
)

// BenchmarkSweep times one Gibbs sweep of a running chain, and reports the
// memory that the chain holds, its standardised data included.
func BenchmarkSweep(b *testing.B) {
	for _, similarity := range []string{"on", "off"} {
		for _, rows := range []int{16_000, 160_000} {
			b.Run(fmt.Sprintf("similarity=%s/rows=%d", similarity, rows), func(b *testing.B) {
				cfg := DefaultConfig()
				if similarity == "off" {
					cfg.SimilarityWeight = new(0.0)
				}
				x, y := levels(rows, 20, 5, 1)
				before := liveBytes()
				s, p := runningChain(b, x, y, cfg, 2*settlingSweeps)
				held := liveBytes() - before
				runtime.KeepAlive(x)
				runtime.KeepAlive(y)
				runtime.KeepAlive(p)
				for b.Loop() {
					must(b, s.sweep(true))
				}
				b.ReportMetric(held/1e6, "MB-held")
			})
		}
	}
}

func liveBytes() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkFit(b *testing.B) {
	for _, rows := range []int{200, 1500, 16_000} {
		b.Run(fmt.Sprintf("rows=%d", rows), func(b *testing.B) {
			x, y := levels(rows, 20, 5, 1)
			for b.Loop() {
				fit(b, x, y, DefaultConfig())
			}
		})
	}
}

func BenchmarkPredict(b *testing.B) {
	x, y := levels(1500, 20, 5, 1)
	m := fit(b, x, y, DefaultConfig())
	for _, rows := range []int{1, 16_000} {
		b.Run(fmt.Sprintf("rows=%d", rows), func(b *testing.B) {
			x, _ := levels(rows, 20, 5, 2)
			for b.Loop() {
				m.Predict(x)
			}
			b.ReportMetric(float64(len(marshal(b, m)))/1e3, "kB-stored")
		})
	}
}
