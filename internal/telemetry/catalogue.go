// Package telemetry defines the live features of a node, and carries them from
// the agent to the manager.
package telemetry

import (
	"errors"

	"github.com/prometheus/procfs"

	"github.com/joulemap/joulemap/internal/sensor"
)

// Feature is one live measure of a node's load. Its name ends in its unit.
type Feature struct {
	Name, Help string
	value      func(window) float64
}

// Sample holds features by name, and measured power: see [Sample.Power].
type Sample map[string]float64

// window is the time between two readings.
type window struct{ before, after *sensor.Reading }

type (
	reading = *sensor.Reading
	cpu     = procfs.CPUStat
	traffic = sensor.Traffic
)

// Catalogue lists every live feature.
var Catalogue = []Feature{
	{"cpu_busy_percent", "Share of CPU time that is not idle, waiting for I/O or stolen.", share(busy)},
	{"cpu_user_percent", "Share of CPU time in user mode, niced or not.", share(func(c cpu) float64 { return c.User + c.Nice })},
	{"cpu_system_percent", "Share of CPU time in the kernel, without interrupts.", share(func(c cpu) float64 { return c.System })},
	{"cpu_iowait_percent", "Share of CPU time idle and waiting for I/O.", share(func(c cpu) float64 { return c.Iowait })},
	{"cpu_softirq_percent", "Share of CPU time in soft interrupts.", share(func(c cpu) float64 { return c.SoftIRQ })},
	{"cpu_idle_percent", "Share of CPU time idle.", share(func(c cpu) float64 { return c.Idle })},
	{"context_switches_per_second", "Context switches.", rate(func(r reading) float64 { return r.ContextSwitches })},
	{"interrupts_per_second", "Hardware interrupts.", rate(func(r reading) float64 { return r.Interrupts })},
	{"forks_per_second", "Processes and threads created.", rate(func(r reading) float64 { return r.Forks })},
	{"running_tasks", "Tasks that are running or waiting for a CPU.", gauge(func(r reading) float64 { return r.Running })},
	{"blocked_tasks", "Tasks that are waiting for I/O.", gauge(func(r reading) float64 { return r.Blocked })},
	{"load1_tasks", "One-minute load average.", gauge(func(r reading) float64 { return r.Load1 })},
	{"memory_used_percent", "Share of memory that is not available.", gauge(func(r reading) float64 { return 100 - 100*r.MemoryAvailable/r.MemoryTotal })},
	{"memory_free_bytes", "Unused memory.", gauge(func(r reading) float64 { return r.MemoryFree })},
	{"memory_cached_bytes", "Memory in the page cache.", gauge(func(r reading) float64 { return r.MemoryCached })},
	{"memory_buffers_bytes", "Memory in block device buffers.", gauge(func(r reading) float64 { return r.MemoryBuffers })},
	{"page_in_bytes_per_second", "Data paged in from block devices.", rate(func(r reading) float64 { return r.PagedInBytes })},
	{"page_out_bytes_per_second", "Data paged out to block devices.", rate(func(r reading) float64 { return r.PagedOutBytes })},
	{"page_faults_per_second", "Page faults, minor and major.", rate(func(r reading) float64 { return r.PageFaults })},
	{"disk_read_bytes_per_second", "Data read from whole disks.", flow(disks, bytesIn)},
	{"disk_write_bytes_per_second", "Data written to whole disks.", flow(disks, bytesOut)},
	{"disk_reads_per_second", "Completed reads of whole disks.", flow(disks, operationsIn)},
	{"disk_writes_per_second", "Completed writes to whole disks.", flow(disks, operationsOut)},
	{"network_receive_bytes_per_second", "Data received on physical interfaces.", flow(interfaces, bytesIn)},
	{"network_transmit_bytes_per_second", "Data sent on physical interfaces.", flow(interfaces, bytesOut)},
	{"network_receive_packets_per_second", "Packets received on physical interfaces.", flow(interfaces, operationsIn)},
	{"network_transmit_packets_per_second", "Packets sent on physical interfaces.", flow(interfaces, operationsOut)},
}

// Names returns the names in the catalogue, in order.
func Names() []string {
	names := make([]string, len(Catalogue))
	for i, feature := range Catalogue {
		names[i] = feature.Name
	}
	return names
}

// Between returns every feature over the time between two readings.
func Between(before, after *sensor.Reading) (Sample, error) {
	if after.Uptime <= before.Uptime || total(after.CPU) <= total(before.CPU) {
		return nil, errors.New("the kernel's clock has not advanced")
	}
	sample := make(Sample, len(Catalogue))
	for _, feature := range Catalogue {
		sample[feature.Name] = feature.value(window{before, after})
	}
	return sample, nil
}

// Guest time is already counted in User and Nice.
func busy(c cpu) float64  { return c.User + c.Nice + c.System + c.IRQ + c.SoftIRQ }
func total(c cpu) float64 { return busy(c) + c.Idle + c.Iowait + c.Steal }

func disks(r reading) map[string]traffic      { return r.Disks }
func interfaces(r reading) map[string]traffic { return r.Interfaces }
func bytesIn(t traffic) float64               { return t.BytesIn }
func bytesOut(t traffic) float64              { return t.BytesOut }
func operationsIn(t traffic) float64          { return t.OperationsIn }
func operationsOut(t traffic) float64         { return t.OperationsOut }

func gauge(of func(reading) float64) func(window) float64 {
	return func(w window) float64 { return of(w.after) }
}

func share(of func(cpu) float64) func(window) float64 {
	return func(w window) float64 {
		return min(100, 100*max(0, of(w.after.CPU)-of(w.before.CPU))/(total(w.after.CPU)-total(w.before.CPU)))
	}
}

func rate(of func(reading) float64) func(window) float64 {
	return func(w window) float64 { return w.perSecond(of(w.before), of(w.after)) }
}

// flow sums over the devices that both readings have.
func flow(devices func(reading) map[string]traffic, of func(traffic) float64) func(window) float64 {
	return func(w window) float64 {
		sum := 0.0
		for name, after := range devices(w.after) {
			if before, found := devices(w.before)[name]; found {
				sum += w.perSecond(of(before), of(after))
			}
		}
		return sum
	}
}

// perSecond takes a counter that fell, as on a reset, for one that stood still.
func (w window) perSecond(before, after float64) float64 {
	return max(0, after-before) / (w.after.Uptime - w.before.Uptime)
}
