package workload

import (
	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/trace"
	"github.com/joulemap/joulemap/ml/hmm"
)

const (
	maxListedTraces = 20
	// maxListedFidelity lets each listed trace show reads, writes and their total.
	maxListedFidelity = 3 * maxListedTraces
	// Fidelity generates about fidelityCounts counts of a trace, in minRuns to maxRuns runs.
	fidelityCounts, minRuns, maxRuns = 400_000, 2, 50
)

// describe returns the status fields of a model that was fitted to set.
func (r resource) describe(b *body, set *trace.Set) v1alpha1.WorkloadFindings {
	findings := v1alpha1.WorkloadFindings{BinSeconds: b.bin().Seconds(), TraceCount: int32(len(set.Traces))}
	rng := kinds.Rand(r.WorkloadTrace, fidelityStream)
	for rank, m := range b.busiest() {
		states, _ := m.HMM().Dims()
		findings.States, findings.TotalBins = max(findings.States, int32(states)), findings.TotalBins+m.Seen()
		if rank >= maxListedTraces {
			continue
		}
		read, name := set.Traces[m.index], table.Shorten(m.Name())
		bins, _ := m.Dims()
		findings.Traces = append(findings.Traces, v1alpha1.TraceSummary{
			Name: name, Format: read.Format, Counted: read.Counted, Bins: int64(bins), GapBins: read.GapBins(),
			RequestsPerSecond: significant(m.mean() / b.bin().Seconds()), Group: int32(m.Group()), States: int32(states),
		})
		if len(findings.Fidelity)+len(m.Columns) >= maxListedFidelity {
			continue
		}
		columns, total := m.Fidelity(min(max(fidelityCounts/bins/max(2, len(m.Columns)), minRuns), maxRuns), rng)
		for j, fidelity := range columns {
			findings.Fidelity = append(findings.Fidelity, fidelityOf(name, table.Shorten(m.Columns[j]), fidelity))
		}
		if len(columns) > 1 {
			findings.Fidelity = append(findings.Fidelity, fidelityOf(name, "total", total))
		}
	}
	findings.TableReport = v1alpha1.TableReport{UnusedColumns: set.Unused, DroppedRows: set.Dropped, Warnings: set.Warnings}
	return findings
}

func fidelityOf(name, column string, f hmm.Fidelity) v1alpha1.TraceFidelity {
	moments := func(m hmm.Moments) v1alpha1.Moments {
		return v1alpha1.Moments{Mean: significant(m.Mean), Deviation: significant(m.Deviation), Skewness: significant(m.Skewness)}
	}
	return v1alpha1.TraceFidelity{
		Trace: name, Column: column, Real: moments(f.Real), Synthetic: moments(f.Synthetic), AutocorrelationError: significant(f.AutocorrelationError),
	}
}

// significant keeps five digits.
func significant(value float64) float64 { return kinds.Round(value, 5) }
