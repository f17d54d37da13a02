package simhost_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/prometheus/procfs/blockdevice"

	"github.com/joulemap/joulemap/hack/simhost"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestProcfsShowsTheLoad(t *testing.T) {
	const seconds = 10
	for name, load := range map[string]simhost.Load{
		"idle":  {},
		"mixed": {CPU: 0.5, Disk: 0.2, Network: 0.8},
		"full":  {CPU: 1, Disk: 1, Network: 1},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			host := simhost.New(dir, rand.New(rand.NewPCG(1, 2)))
			for range 4 * seconds {
				if err := host.Advance(time.Second/4, load); err != nil {
					t.Fatal(err)
				}
			}
			near := func(what string, got, want, tolerance float64) {
				t.Helper()
				if math.Abs(got-want) > tolerance {
					t.Errorf("%s = %g, want %g ± %g", what, got, want, tolerance)
				}
			}
			fs := must(procfs.NewFS(dir))

			stat := must(fs.Stat())
			busy := stat.CPUTotal.User + stat.CPUTotal.System + stat.CPUTotal.SoftIRQ
			near("CPUs", float64(len(stat.CPU)), simhost.CPUs, 0)
			near("CPU seconds", busy+stat.CPUTotal.Idle+stat.CPUTotal.Iowait, seconds*simhost.CPUs, 0.03)
			near("CPU share", busy/seconds/simhost.CPUs, load.CPU, 0.02)
			near("load average", must(fs.LoadAvg()).Load1, (8*load.CPU+2*load.Disk)*(1-math.Exp(-seconds/60.0)), 0.05)
			near("memory", float64(*must(fs.Meminfo()).MemTotalBytes), simhost.MemoryBytes, 0)

			disks := must(must(blockdevice.NewFS(dir, dir)).ProcDiskstats())
			near("block devices", float64(len(disks)), 2, 0)
			near("disk share", float64(disks[0].IOsTotalTicks)/1000/seconds, load.Disk, 0.02)

			interfaces := must(must(fs.Proc(1)).NetDev())
			near("interfaces", float64(len(interfaces)), 2, 0)
			near("network share", float64(interfaces["eth0"].RxBytes)/seconds/125e6, load.Network, 0.02)

			if uptime := string(must(os.ReadFile(filepath.Join(dir, "uptime")))); !strings.HasPrefix(uptime, "10.00 ") {
				t.Errorf("uptime = %q, want 10 seconds", uptime)
			}
		})
	}
}

func TestAdvanceRefusesBadInput(t *testing.T) {
	for name, tc := range map[string]struct {
		d    time.Duration
		load simhost.Load
	}{
		"negative time": {d: -time.Second},
		"negative load": {load: simhost.Load{Disk: -0.1}},
		"percentage":    {load: simhost.Load{CPU: 50}},
		"NaN":           {load: simhost.Load{Network: math.NaN()}},
	} {
		t.Run(name, func(t *testing.T) {
			if simhost.New(t.TempDir(), rand.New(rand.NewPCG(1, 2))).Advance(tc.d, tc.load) == nil {
				t.Error("no error")
			}
		})
	}
}

func TestWattsRange(t *testing.T) {
	idle, full := simhost.Watts(simhost.Load{}), simhost.Watts(simhost.Load{CPU: 1, Disk: 1, Network: 1})
	if idle != 90 || full != 320 {
		t.Errorf("watts run from %g to %g, want 90 to 320", idle, full)
	}
}
