package vmperf

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/load"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/sensor"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// Columns of the collected table.
const (
	nodeColumn       = "node"
	repeatColumn     = "repeat"
	instanceColumn   = "instance_type"
	neighboursColumn = "neighbours"
	scoreColumn      = "score"
)

// A test is a built-in benchmark and the column of its result.
type test struct {
	workload load.Workload
	column   string
}

var suite = []test{{load.CPU, "cpu_mops_s"}, {load.Memory, "memory_mb_s"}, {load.Disk, "disk_mb_s"}}

// glance is how long the node's own load is watched for.
const glance = 250 * time.Millisecond

// Collect measures one point of the grid, and returns its rows as CSV with a header.
func (r resource) Collect(ctx context.Context, env kinds.Env, step run.Step) ([]byte, error) {
	b := r.Spec.Data.Benchmark
	p, s := pointAt(b, step.Index), shapeOf(step.Node)
	features := slices.Concat(
		s.hardware(), []cell{{"cpu_model", processor()}},
		s.software(),
		[]cell{{"cpus", table.Spell(p.cpus)}, {"memory_mib", table.Spell(p.memory.AsApproximateFloat64() / (1 << 20))}},
		[]cell{{neighboursColumn, strconv.Itoa(p.neighbours)}, {"host_cpu_percent", hostLoad()}},
	)
	var rows [][]cell
	work := func() error {
		for repeat := range int(b.Repeats) {
			results, err := measure(ctx, b, p, env.Scratch)
			if err != nil {
				return err
			}
			rows = append(rows, slices.Concat([]cell{{nodeColumn, step.Node.Name}, {repeatColumn, strconv.Itoa(repeat + 1)}}, features, results))
			env.Progress("measuring", len(rows), int(b.Repeats))
		}
		return nil
	}
	var err error
	if p.neighbours > 0 {
		err = load.BesideNeighbours(ctx, env.Scratch, work)
	} else {
		err = work()
	}
	if err != nil {
		return nil, err
	}
	return encodeRows(rows)
}

func measure(ctx context.Context, b *v1alpha1.Benchmark, p point, scratch string) ([]cell, error) {
	if len(b.Command) > 0 {
		score, err := runCommand(ctx, b.Command, p)
		return []cell{{scoreColumn, table.Spell(score)}}, err
	}
	var results []cell
	logs := 0.0
	for _, t := range suite {
		if len(b.Suite) > 0 && !slices.Contains(b.Suite, string(t.workload)) {
			continue
		}
		rate, err := load.Measure(ctx, t.workload, load.Options{Threads: p.threads(), Dir: scratch}, b.Duration.Value())
		if err != nil {
			return nil, fmt.Errorf("the %s benchmark: %w", t.workload, err)
		}
		results, logs = append(results, cell{t.column, table.Spell(kinds.Round(rate, digits))}), logs+math.Log(rate)
	}
	return append(results, cell{scoreColumn, table.Spell(kinds.Round(math.Exp(logs/float64(len(results))), digits))}), nil
}

func encodeRows(rows [][]cell) ([]byte, error) {
	records := make([][]string, 1+len(rows))
	for i, row := range rows {
		for _, c := range row {
			if i == 0 {
				records[0] = append(records[0], c.column)
			}
			records[1+i] = append(records[1+i], table.Escape(c.text))
		}
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(records)
	return text.Bytes(), err
}

// processor names the node's processor, or returns a gap. Arm's have a part number and no name.
func processor() string {
	text, _ := os.ReadFile("/proc/cpuinfo") // procfs.CPUInfo leaves the part number out
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(line, ":")
		if key = strings.TrimSpace(key); key == "model name" || key == "CPU part" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// hostLoad returns how busy the node is before the benchmark and its neighbours start, or a gap.
func hostLoad() string {
	before, err := sensor.Read(procfs.DefaultMountPoint)
	time.Sleep(glance)
	after, again := sensor.Read(procfs.DefaultMountPoint)
	if err != nil || again != nil {
		return ""
	}
	load, err := telemetry.Between(before, after)
	if err != nil {
		return ""
	}
	return table.Spell(math.Round(load["cpu_busy_percent"]))
}
