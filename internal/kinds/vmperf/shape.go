package vmperf

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
)

// memoryStep hides the few MiB by which like machines differ.
const memoryStep = 256

// A shape is what a Node object says of its machine. Like nodes have one shape, and so one prediction.
type shape struct {
	// Node is set where the benchmark measures a node that nothing else tells from other hardware.
	Node         string  `json:"node,omitempty"`
	InstanceType string  `json:"instanceType,omitempty"`
	Architecture string  `json:"architecture,omitempty"`
	CPUs         float64 `json:"cpus"`
	MemoryMiB    float64 `json:"memoryMiB"`
	Kernel       string  `json:"kernel,omitempty"`
	OSImage      string  `json:"osImage,omitempty"`
	Runtime      string  `json:"runtime,omitempty"`
	// Labels hold the features of spec.publish.labels.
	Labels map[string]string `json:"labels,omitempty"`
}

func shapeOf(node run.Node) shape {
	mebibytes := node.Capacity.Memory().AsApproximateFloat64() / (1 << 20)
	return shape{
		InstanceType: node.Labels[corev1.LabelInstanceTypeStable],
		Architecture: cmp.Or(node.Info.Architecture, node.Labels[corev1.LabelArchStable]),
		CPUs:         node.Capacity.Cpu().AsApproximateFloat64(),
		MemoryMiB:    memoryStep * math.Round(mebibytes/memoryStep),
		Kernel:       table.Shorten(node.Info.KernelVersion),
		OSImage:      table.Shorten(node.Info.OSImage),
		Runtime:      table.Shorten(node.Info.ContainerRuntimeVersion),
	}
}

func (s shape) String() string {
	return fmt.Sprintf("%s, %v CPUs, %v MiB", cmp.Or(s.Node, s.InstanceType, s.Architecture), s.CPUs, s.MemoryMiB)
}

// software returns the cells that can change while the hardware stays.
func (s shape) software() []cell {
	return []cell{{"kernel", s.Kernel}, {"os_image", s.OSImage}, {"container_runtime", s.Runtime}}
}

// hardware returns the node's cells under the names that the benchmark gives them.
func (s shape) hardware() []cell {
	return []cell{{instanceColumn, s.InstanceType}, {"cpu_architecture", s.Architecture}, {"node_cpus", table.Spell(s.CPUs)}, {"node_memory_mib", table.Spell(s.MemoryMiB)}}
}

// size returns the node's size under the names that tables commonly give it.
func (s shape) size() []cell {
	var cells []cell
	for _, name := range []string{"cpus", "vcpus", "vcpu", "threads"} {
		cells = append(cells, cell{name, table.Spell(s.CPUs)})
	}
	for _, name := range []string{"memory", "mem", "ram"} {
		for _, unit := range []struct {
			suffix string
			perMiB float64
		}{{"bytes", 1 << 20}, {"kib", 1 << 10}, {"kb", 1 << 10}, {"mib", 1}, {"mb", 1}, {"gib", 1.0 / (1 << 10)}, {"gb", 1.0 / (1 << 10)}} {
			cells = append(cells, cell{name + "_" + unit.suffix, table.Spell(s.MemoryMiB * unit.perMiB)})
		}
	}
	return cells
}

// architectures are other spellings of Kubernetes' names, as keys.
var architectures = map[string]string{"x8664": "amd64", "x64": "amd64", "aarch64": "arm64"}

// respell returns an architecture as the table spells it.
func (b *body) respell(architecture string) string {
	for _, field := range b.Features {
		for _, category := range field.Categories {
			if key := table.Key(category); table.Key(field.Name) == "cpuarchitecture" && cmp.Or(architectures[key], key) == architecture {
				return category
			}
		}
	}
	return architecture
}

// answerShape predicts for a whole node. It returns nil if the node gives no feature.
func (b *body) answerShape(ctx context.Context, s shape, constants v1alpha1.Cells) (*v1alpha1.PerformancePrediction, error) {
	m, name := b.newMachine(), s.String()
	s.Architecture = b.respell(s.Architecture)
	// A row of the same node or type knows more than the Node object does, such as the processor.
	known := m.resemble(cell{nodeColumn, s.Node}) == nil || m.resemble(cell{instanceColumn, s.InstanceType}) == nil
	cells := s.software()
	if !known {
		cells = slices.Concat(cells, s.hardware())
	}
	if !known || b.Collected != nil { // a collected row is of a part of the node
		cells = slices.Concat(cells, s.size())
	}
	if b.Collected != nil {
		cells = append(cells, cell{neighboursColumn, "0"})
	}
	for _, c := range cells {
		if c.text != "" {
			_ = m.set(c) // a model need not have these features
		}
	}
	for _, feature := range slices.Sorted(maps.Keys(s.Labels)) {
		if _, err := table.Find(table.FieldNames(b.Features), feature); s.Labels[feature] == "" && err == nil {
			continue
		}
		if err := m.set(cell{feature, s.Labels[feature]}); err != nil {
			return nil, fmt.Errorf("labels: %w", err)
		}
	}
	blank := m.isBlank()
	if err := withCells("constants", constants, m.set); err != nil || blank {
		return nil, err
	}
	prediction, err := m.answer(ctx, name)
	return &prediction, err
}
