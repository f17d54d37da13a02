package simhost

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	jiffiesPerSecond = 100
	bootTime         = 1_700_000_000 // fixed, so that equal seeds give equal files
	pageBytes        = 4096
	sectorBytes      = 512
	requestBytes     = 64 << 10
	packetBytes      = 1200
)

func (h *Host) write() error {
	netDev := h.netDev()
	for name, content := range map[string]string{
		"stat":      h.stat(),
		"meminfo":   h.meminfo(),
		"vmstat":    h.vmstat(),
		"loadavg":   h.loadavg(),
		"uptime":    fmt.Sprintf("%.2f %.2f\n", h.uptime.Seconds(), h.allCPUs().idle),
		"diskstats": h.diskstats(),
		"net/dev":   netDev,
		"1/net/dev": netDev,
	} {
		if err := replace(filepath.Join(h.dir, name), content); err != nil {
			return err
		}
	}
	return nil
}

// replace does not sync: the files change ten times a second and need not survive a crash.
func replace(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", []byte(content), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func (h *Host) allCPUs() cpuTime {
	var sum cpuTime
	for _, cpu := range h.cpus {
		sum.user += cpu.user
		sum.system += cpu.system
		sum.idle += cpu.idle
		sum.ioWait += cpu.ioWait
		sum.softIRQ += cpu.softIRQ
	}
	return sum
}

// jiffies gives the columns user, nice, system, idle, iowait, irq, softirq, steal, guest and guest_nice.
func (c cpuTime) jiffies() string {
	const hz = jiffiesPerSecond
	return fmt.Sprintf("%.0f 0 %.0f %.0f %.0f 0 %.0f 0 0 0", hz*c.user, hz*c.system, hz*c.idle, hz*c.ioWait, hz*c.softIRQ)
}

func (h *Host) stat() string {
	var b strings.Builder
	fmt.Fprintf(&b, "cpu  %s\n", h.allCPUs().jiffies())
	for i, cpu := range h.cpus {
		fmt.Fprintf(&b, "cpu%d %s\n", i, cpu.jiffies())
	}
	// The process that reads the file is always running.
	fmt.Fprintf(&b, `intr %.0[1]f %.0[1]f
ctxt %.0f
btime %d
processes %.0f
procs_running %.0f
procs_blocked %.0f
softirq %.0[7]f 0 %.0[7]f 0 0 0 0 0 0 0 0
`, h.interrupts, h.switches, bootTime, h.forks, 1+h.running, h.blocked, h.softIRQs)
	return b.String()
}

func (h *Host) freeBytes() float64 {
	return MemoryBytes - h.usedBytes - h.cachedBytes
}

func (h *Host) meminfo() string {
	var b strings.Builder
	line := func(name string, bytes float64) { fmt.Fprintf(&b, "%-15s %8.0f kB\n", name+":", bytes/1024) }
	line("MemTotal", MemoryBytes)
	line("MemFree", h.freeBytes())
	line("MemAvailable", MemoryBytes-h.usedBytes)
	line("Buffers", 0.05*h.cachedBytes)
	line("Cached", 0.95*h.cachedBytes)
	line("Active", h.usedBytes)
	line("Inactive", h.cachedBytes)
	line("SwapTotal", 0)
	line("SwapFree", 0)
	line("Dirty", h.dirtyBytes)
	return b.String()
}

func (h *Host) vmstat() string {
	return fmt.Sprintf(`nr_free_pages %.0f
nr_dirty %.0f
pgpgin %.0f
pgpgout %.0f
pswpin 0
pswpout 0
pgfault %.0f
pgmajfault %.0f
`, h.freeBytes()/pageBytes, h.dirtyBytes/pageBytes, h.readBytes/1024, h.writtenBytes/1024, h.faults, h.majorFaults)
}

func (h *Host) loadavg() string {
	const sleeping, maxPID = 300, 32767
	return fmt.Sprintf("%.2f %.2f %.2f %.0f/%.0f %d\n",
		h.loadAverages[0], h.loadAverages[1], h.loadAverages[2], 1+h.running, sleeping+h.running, 1+int(h.forks)%maxPID)
}

// diskstats shows all traffic on both the disk and its one partition, as Linux does.
func (h *Host) diskstats() string {
	busyMillis := 1000 * h.diskSeconds
	direction := func(bytes, millis float64) string {
		return fmt.Sprintf("%.0f 0 %.0f %.0f", bytes/requestBytes, bytes/sectorBytes, millis)
	}
	counters := fmt.Sprintf("%s %s %.0f %.0f %.0f 0 0 0 0 0 0",
		direction(h.readBytes, busyMillis), direction(h.writtenBytes, busyMillis), h.blocked, busyMillis, 2*busyMillis)
	return fmt.Sprintf("   8       0 sda %[1]s\n   8       1 sda1 %[1]s\n", counters)
}

func (h *Host) netDev() string {
	direction := func(bytes float64) string { return fmt.Sprintf("%.0f %.0f 0 0 0 0 0 0", bytes, bytes/packetBytes) }
	loopback := direction(20e3 * h.uptime.Seconds())
	return fmt.Sprintf(`Inter-|   Receive                                                |  Transmit
 face |bytes    packets errs drop fifo frame compressed multicast|bytes    packets errs drop fifo colls carrier compressed
    lo: %s %s
  eth0: %s %s
`, loopback, loopback, direction(h.receivedBytes), direction(h.sentBytes))
}
