// Package sensor reads a machine's load from procfs, and its power from sysfs.
package sensor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"
	"github.com/prometheus/procfs/blockdevice"
)

// Patterns for the devices that are counted. Partitions, volumes and virtual
// interfaces are not, since their traffic is also that of a device below them.
const (
	DiskPattern      = `(sd|vd|xvd|hd|dasd)[a-z]+|nvme[0-9]+n[0-9]+|mmcblk[0-9]+`
	InterfacePattern = `(eth|en|em|ib|wl|ww|p[0-9]+p)[a-zA-Z0-9]*`
)

var (
	disks      = regexp.MustCompile(`^(` + DiskPattern + `)$`)
	interfaces = regexp.MustCompile(`^(` + InterfacePattern + `)$`)
)

// Reading is the kernel's counters and gauges at one moment.
type Reading struct {
	// Uptime is the kernel's own clock, in seconds.
	Uptime float64
	// CPU is the seconds spent in each mode, over all processors.
	CPU                                procfs.CPUStat
	ContextSwitches, Interrupts, Forks float64
	Running, Blocked, Load1            float64
	// Memory is in bytes.
	MemoryTotal, MemoryFree, MemoryAvailable, MemoryCached, MemoryBuffers float64
	PagedInBytes, PagedOutBytes, PageFaults                               float64
	// Disks and Interfaces are by device name, as devices come and go.
	Disks, Interfaces map[string]Traffic
}

// Traffic is what a device has read or received (in), and written or sent (out).
type Traffic struct {
	BytesIn, BytesOut, OperationsIn, OperationsOut float64
}

// Read takes a Reading from the procfs that is mounted at root.
func Read(root string) (*Reading, error) {
	fs, err := procfs.NewFS(root)
	if err != nil {
		return nil, err
	}
	var r Reading
	if err := errors.Join(r.readUptime(root), r.readScheduler(fs), r.readMemory(fs), r.readPaging(root), r.readDisks(root), r.readInterfaces(fs)); err != nil {
		return nil, err
	}
	return &r, nil
}

func (r *Reading) readUptime(root string) error {
	text, err := os.ReadFile(filepath.Join(root, "uptime"))
	if err != nil {
		return err
	}
	if _, err := fmt.Sscan(string(text), &r.Uptime); err != nil {
		return fmt.Errorf("reading uptime: %w", err)
	}
	return nil
}

func (r *Reading) readScheduler(fs procfs.FS) error {
	stat, err := fs.Stat()
	if err != nil {
		return err
	}
	load, err := fs.LoadAvg()
	if err != nil {
		return err
	}
	r.CPU, r.Load1 = stat.CPUTotal, load.Load1
	r.ContextSwitches, r.Interrupts, r.Forks = float64(stat.ContextSwitches), float64(stat.IRQTotal), float64(stat.ProcessCreated)
	r.Running, r.Blocked = float64(stat.ProcessesRunning), float64(stat.ProcessesBlocked)
	return nil
}

func (r *Reading) readMemory(fs procfs.FS) error {
	info, err := fs.Meminfo()
	if err != nil {
		return err
	}
	for to, from := range map[*float64]*uint64{
		&r.MemoryTotal: info.MemTotalBytes, &r.MemoryFree: info.MemFreeBytes, &r.MemoryAvailable: info.MemAvailableBytes,
		&r.MemoryCached: info.CachedBytes, &r.MemoryBuffers: info.BuffersBytes,
	} {
		if from == nil {
			return errors.New("meminfo lacks one of MemTotal, MemFree, MemAvailable, Cached and Buffers")
		}
		*to = float64(*from)
	}
	return nil
}

func (r *Reading) readPaging(root string) error {
	text, err := os.ReadFile(filepath.Join(root, "vmstat"))
	if err != nil {
		return err
	}
	wanted := map[string]*float64{"pgpgin": &r.PagedInBytes, "pgpgout": &r.PagedOutBytes, "pgfault": &r.PageFaults}
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(line, " "); wanted[name] != nil {
			if *wanted[name], err = strconv.ParseFloat(strings.TrimSpace(value), 64); err != nil {
				return fmt.Errorf("reading vmstat: %w", err)
			}
		}
	}
	// Despite their names, these two count KiB.
	r.PagedInBytes, r.PagedOutBytes = 1024*r.PagedInBytes, 1024*r.PagedOutBytes
	return nil
}

func (r *Reading) readDisks(root string) error {
	const sectorBytes = 512 // in diskstats, whatever the device's own size
	// The second mount point is sysfs, which diskstats does not need.
	fs, err := blockdevice.NewFS(root, root)
	if err != nil {
		return err
	}
	stats, err := fs.ProcDiskstats()
	r.Disks = map[string]Traffic{}
	for _, s := range stats {
		if disks.MatchString(s.DeviceName) {
			r.Disks[s.DeviceName] = Traffic{sectorBytes * float64(s.ReadSectors), sectorBytes * float64(s.WriteSectors), float64(s.ReadIOs), float64(s.WriteIOs)}
		}
	}
	return err
}

// readInterfaces asks process 1, as net/dev itself shows only the reader's pod.
func (r *Reading) readInterfaces(fs procfs.FS) error {
	first, err := fs.Proc(1)
	if err != nil {
		return err
	}
	devices, err := first.NetDev()
	r.Interfaces = map[string]Traffic{}
	for name, d := range devices {
		if interfaces.MatchString(name) {
			r.Interfaces[name] = Traffic{float64(d.RxBytes), float64(d.TxBytes), float64(d.RxPackets), float64(d.TxPackets)}
		}
	}
	return err
}
