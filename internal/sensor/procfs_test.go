package sensor_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/internal/sensor"
)

func procfs(t *testing.T, files tree) string {
	t.Helper()
	root := t.TempDir()
	if err := simhost.New(root, rand.New(rand.NewPCG(1, 2))).Advance(time.Second, simhost.Load{}); err != nil {
		t.Fatal(err)
	}
	return files.write(t, root)
}

func TestTrafficIsCountedOnce(t *testing.T) {
	var diskstats, netDev []string
	for _, name := range strings.Fields("sda sda1 nvme0n1 nvme0n1p1 mmcblk0 mmcblk0boot0 dm-0 md0 loop0 zram0") {
		diskstats = append(diskstats, "8 0 "+name+" 1 0 2 0 3 0 4 0 0 0 0")
	}
	for _, name := range strings.Fields("lo eth0 eth0.100 enp3s0f1 bond0 veth12ab cni0 docker0") {
		netDev = append(netDev, name+": 10 1 0 0 0 0 0 0 20 2 0 0 0 0 0 0")
	}
	r, err := sensor.Read(procfs(t, tree{"diskstats": strings.Join(diskstats, "\n"), "1/net/dev": "Inter-|\n face |\n" + strings.Join(netDev, "\n")}))
	if err != nil {
		t.Fatal(err)
	}
	if got := slices.Sorted(maps.Keys(r.Disks)); !slices.Equal(got, []string{"mmcblk0", "nvme0n1", "sda"}) || r.Disks["sda"] != (sensor.Traffic{BytesIn: 1024, BytesOut: 2048, OperationsIn: 1, OperationsOut: 3}) {
		t.Errorf("disks = %v", r.Disks)
	}
	if got := slices.Sorted(maps.Keys(r.Interfaces)); !slices.Equal(got, []string{"enp3s0f1", "eth0"}) || r.Interfaces["eth0"] != (sensor.Traffic{BytesIn: 10, BytesOut: 20, OperationsIn: 1, OperationsOut: 2}) {
		t.Errorf("interfaces = %v", r.Interfaces)
	}
}

func TestAnUnreadableFileIsNamed(t *testing.T) {
	for _, name := range []string{"uptime", "stat", "loadavg", "meminfo", "vmstat", "diskstats", "1/net/dev"} {
		root := procfs(t, nil)
		if err := os.Remove(root + "/" + name); err != nil {
			t.Fatal(err)
		}
		if _, err := sensor.Read(root); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("without %s: %v", name, err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		if _, err := sensor.Read("/proc"); err != nil {
			b.Fatal(err)
		}
	}
}
