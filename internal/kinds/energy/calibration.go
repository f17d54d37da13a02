package energy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/load"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// maxSamples keeps what a node sends within the size of a part.
const maxSamples = 1200

// exercised are the features that calibration moves. The others would only teach the
// model what else the node happened to do, and real work would then look novel.
var exercised = []string{
	"cpu_busy_percent", "cpu_user_percent", "cpu_system_percent", "cpu_iowait_percent", "disk_write_bytes_per_second", "disk_writes_per_second",
}

func (r resource) Plan() *kinds.Plan {
	if r.Spec.Data.Calibration == nil {
		return nil
	}
	return &kinds.Plan{Selector: r.Spec.Data.Calibration.Selector, Steps: 1, MeteredBy: r.groupColumn()}
}

func (r resource) groupColumn() string { return cmp.Or(string(r.Spec.GroupBy), kinds.HardwareColumn) }

// phase is one load at one intensity. Without workloads it is idle.
type phase struct {
	name      string
	intensity float64
	workloads []load.Workload
}

// phases steps CPU, I/O and mixed load up together, between two idle spells. Each lasts 18 s or more if there is time.
func phases(duration time.Duration) []phase {
	steps := min(max(int(duration/(54*time.Second)), 3), 10)
	all := []phase{{name: "idle"}}
	for step := 1; step <= steps; step++ {
		intensity := float64(step) / float64(steps)
		all = append(all, phase{"CPU load", intensity, []load.Workload{load.CPU}}, phase{"I/O load", intensity, []load.Workload{load.Disk}},
			phase{"mixed load", intensity, []load.Workload{load.CPU, load.Disk}})
	}
	return append(all, all[0])
}

// Collect loads this node, and returns what its agent saw as CSV.
func (r resource) Collect(ctx context.Context, env kinds.Env, step run.Step) ([]byte, error) {
	duration := r.Spec.Data.Calibration.Duration.Value()
	if duration >= r.Spec.Training.Timeout.Value() {
		return nil, errors.New("spec.training.timeout must be longer than spec.data.calibration.duration")
	}
	if env.Host.Agent == "" {
		return nil, errors.New("no agent is ready on the node")
	}
	features := exercised
	if len(r.Spec.Features) > 0 {
		features = telemetry.Names()
	}
	var rows bytes.Buffer
	write := telemetry.RowWriter(&rows, r.groupColumn(), features)
	group := kinds.GroupOf(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: step.Node.Labels}, Status: corev1.NodeStatus{Capacity: step.Node.Capacity}}, r.groupColumn())
	record := func(ctx context.Context) error {
		sample, err := telemetry.SampleNow(ctx, env.Host.Agent)
		if err != nil {
			return fmt.Errorf("asking the node's agent: %w", err)
		}
		return write(telemetry.Row{Time: time.Now(), Node: step.Node.Name, Group: group, Sample: sample})
	}
	all := phases(duration)
	for i, p := range all {
		env.Progress(p.name, i, len(all))
		if err := p.hold(ctx, duration/time.Duration(len(all)), duration/maxSamples, env.Scratch, record); err != nil {
			return nil, err
		}
	}
	return rows.Bytes(), nil
}

// hold keeps the load up for a time, and records it at most once in each period.
// It waits out the first quarter, as meters lag.
func (p phase) hold(ctx context.Context, length, period time.Duration, scratch string, record func(context.Context) error) error {
	end := time.Now().Add(length)
	group, ctx := errgroup.WithContext(ctx)
	loading, stop := context.WithCancel(ctx)
	if p.workloads != nil {
		group.Go(func() error {
			return load.Hold(loading, p.intensity, load.Options{Threads: min(runtime.NumCPU(), 1024), Dir: scratch}, p.workloads...)
		})
	}
	group.Go(func() error {
		defer stop()
		for next := time.Now().Add(length / 4); next.Before(end); {
			select {
			case <-ctx.Done():
				return context.Cause(ctx)
			case <-time.After(time.Until(next)):
			}
			next = time.Now().Add(max(period, time.Second))
			if err := record(ctx); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

// recordings returns the nodes' rows as inputs, and a warning for each node that gave none.
func recordings(parts []run.Part) (inputs []table.Input, warnings []string) {
	for _, part := range parts {
		if part.Failure != "" {
			warnings = append(warnings, fmt.Sprintf("calibration failed on %s: %.300s", part.Node, part.Failure))
			continue
		}
		inputs = append(inputs, table.InMemory("calibration", part.Data))
	}
	return inputs, warnings
}
