package sensor_test

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/joulemap/joulemap/internal/sensor"
)

// tree is files by path. The content unreadable makes a file that even root cannot read.
type tree map[string]string

const unreadable = "<folder>"

func (files tree) write(t testing.TB, root string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(root, name)
		err := errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o755))
		if content == unreadable {
			err = errors.Join(err, os.Mkdir(path, 0o755))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content+"\n"), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func merge(trees ...tree) tree {
	all := tree{}
	for _, files := range trees {
		maps.Copy(all, files)
	}
	return all
}

func in(dir string, files tree) tree {
	moved := tree{}
	for name, content := range files {
		moved[dir+"/"+name] = content
	}
	return moved
}

const raplRange = 262143328850

func zone(id, name string, joules float64) tree {
	return in("class/powercap/"+id, tree{"name": name, "max_energy_range_uj": strconv.Itoa(raplRange), "energy_uj": strconv.FormatFloat(1e6*joules, 'f', 0, 64)})
}

// sockets has two packages, among zones that must not be added to them.
func sockets(first, second float64) tree {
	return merge(tree{"class/powercap/intel-rapl/enabled": "1"},
		zone("intel-rapl:0", "package-0", first), zone("intel-rapl:0:0", "core", first/2), zone("intel-rapl:0:1", "dram", first/4),
		zone("intel-rapl:1", "package-1", second), zone("intel-rapl:2", "psys", 2*first), zone("intel-rapl-mmio:0", "package-0", first))
}

func acpi(microwatts string) tree {
	return merge(in("class/hwmon/hwmon0", tree{"name": "amdgpu", "power1_average": "35000000"}),
		in("class/hwmon/hwmon1/device", tree{"name": "power_meter", "power1_average": microwatts, "power1_average_interval": "2000", "power1_is_battery": "0"}))
}

func hwmonINA(dir string, rails ...string) tree {
	files := tree{"name": "ina3221", "in7_label": "sum of shunt voltages", "in7_input": "9000"}
	for i, rail := range rails {
		n, fields := strconv.Itoa(i+1), strings.Fields(rail)
		files["in"+n+"_label"], files["in"+n+"_input"], files["curr"+n+"_input"] = fields[0], fields[1], fields[2]
	}
	return in("bus/i2c/drivers/ina3221/"+dir, files)
}

func read(t *testing.T, meter *sensor.Meter) sensor.Energy {
	t.Helper()
	energy, err := meter.Read()
	if err != nil {
		t.Fatal(err)
	}
	return energy
}

func TestEachBoardGivesItsWatts(t *testing.T) {
	for name, tc := range map[string]struct {
		before, after tree
		// want is over two seconds.
		want sensor.Energy
	}{
		"two sockets": {sockets(1000, 5000), sockets(1080, 5120), sensor.Energy{Joules: 200, Meter: "rapl", Scope: "CPUPackage", ResolutionSeconds: 0.001}},
		"ACPI wins over RAPL": {merge(sockets(1, 1), acpi("200000000")), acpi("300000000"),
			sensor.Energy{Joules: 500, Meter: "acpi", Scope: "Wall", ResolutionSeconds: 2}},
		"ACPI in the hwmon folder": {in("class/hwmon/hwmon3", tree{"name": "power_meter", "power1_average": "90000000"}), nil,
			sensor.Energy{Joules: 180, Meter: "acpi", Scope: "Wall", ResolutionSeconds: 1}},
		"RAPL where ACPI shows nothing": {merge(sockets(10, 10), acpi("0")), sockets(20, 20),
			sensor.Energy{Joules: 20, Meter: "rapl", Scope: "CPUPackage", ResolutionSeconds: 0.001}},
		"Jetson Nano": {in("bus/i2c/drivers/ina3221x/6-0040/iio:device0", tree{
			"rail_name_0": "POM_5V_IN", "in_power0_input": "4250", "rail_name_1": "POM_5V_GPU", "in_power1_input": "900", "rail_name_2": "POM_5V_CPU", "in_power2_input": "1500",
		}), nil, sensor.Energy{Joules: 8.5, Meter: "ina3221", Scope: "Wall", ResolutionSeconds: 0.25}},
		"Jetson Orin NX": {hwmonINA("1-0040/hwmon/hwmon1", "VDD_IN 5000 1500", "VDD_CPU_GPU_CV 5000 400", "VDD_SOC 5000 300"), nil,
			sensor.Energy{Joules: 15, Meter: "ina3221", Scope: "Wall", ResolutionSeconds: 0.25}},
		"Jetson AGX Orin": {merge(hwmonINA("1-0040/hwmon/hwmon1", "VDD_GPU_SOC 20000 150", "VDD_CPU_CV 20000 50", "VIN_SYS_5V0 5000 800"),
			hwmonINA("1-0041/hwmon/hwmon2", "NC 0 0", "VDDQ_VDD2_1V8AO 5000 100")), nil,
			sensor.Energy{Joules: 16, Meter: "ina3221", Scope: "Wall", ResolutionSeconds: 0.25}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				root := tc.before.write(t, filepath.Join(t.TempDir(), "[sys]"))
				meter := sensor.NewMeter(root)
				read(t, meter)
				time.Sleep(2 * time.Second)
				tc.after.write(t, root)
				tc.want.Seconds = 2
				if got := read(t, meter); got != tc.want {
					t.Errorf("got %+v, want %+v", got, tc.want)
				}
			})
		})
	}
}

func TestOneZoneWraps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := t.TempDir()
		meter := sensor.NewMeter(root)
		var got sensor.Energy
		for i, joules := range []float64{262100, 262140, 30} {
			sockets(joules, float64(500+50*i)).write(t, root)
			got = read(t, meter)
			time.Sleep(time.Second)
		}
		if want := 40 + 33.32885 + 100; math.Abs(got.Joules-want) > 1e-6 || got.Seconds != 2 {
			t.Errorf("got %+v, want %g J in 2 s", got, want)
		}
	})
}

func TestCountsSurviveAnyNumberOfWraps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root, rng, total := t.TempDir(), rand.New(rand.NewPCG(1, 2)), 0.0
		meter := sensor.NewMeter(root)
		for range 200 {
			zone("intel-rapl:0", "package-0", math.Mod(total, raplRange/1e6)).write(t, root)
			if got := read(t, meter).Joules; math.Abs(got-total) > 0.001 {
				t.Fatalf("counted %f J of %f", got, total)
			}
			time.Sleep(meter.Poll())
			total += 600 * rng.Float64() * meter.Poll().Seconds()
		}
		if total < 3*raplRange/1e6 {
			t.Fatalf("%g J is too few to wrap", total)
		}
	})
}

func TestNoMeterHasAReason(t *testing.T) {
	for name, tc := range map[string]struct {
		files tree
		want  string
	}{
		"nothing":               {nil, "the node has no meter"},
		"one socket unreadable": {merge(sockets(1, 1), tree{"class/powercap/intel-rapl:1/energy_uj": unreadable}), "intel-rapl:1/energy_uj"},
		"not a number":          {acpi("N/A"), "power1_average does not hold a number"},
		"zero":                  {acpi("0"), "shows 0 W"},
		"all bits set":          {acpi("4294967295000"), "shows 4294967 W"},
		"a battery":             {merge(acpi("9000000"), tree{"class/hwmon/hwmon1/device/power1_is_battery": "1"}), "no meter"},
		"some of a board":       {hwmonINA("1-0040/hwmon/hwmon1", "VDD_GPU_SOC 20000 150"), "no meter"},
		"a counter that stands": {sockets(7, 7), "stands still"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				meter := sensor.NewMeter(tc.files.write(t, t.TempDir()))
				_, _ = meter.Read()
				time.Sleep(time.Second)
				if got, err := meter.Read(); !errors.Is(err, sensor.ErrNoMeter) || !strings.Contains(err.Error(), tc.want) {
					t.Errorf("got %+v, %v; want no meter: %s", got, err, tc.want)
				}
			})
		})
	}
}

func TestAFailingMeterKeepsItsScopeAndSkipsTheGap(t *testing.T) {
	for name, tc := range map[string]struct{ start, broken, mended, later tree }{
		"unreadable": {merge(sockets(1, 1), acpi("100000000")), acpi(unreadable), acpi("100000000"), nil},
		"reset":      {sockets(9000, 9000), sockets(9050, 3), sockets(9100, 50), sockets(9150, 100)},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				root := tc.start.write(t, t.TempDir())
				meter := sensor.NewMeter(root)
				first := read(t, meter)
				time.Sleep(time.Second)
				tc.broken.write(t, root)
				if got, err := meter.Read(); err == nil || errors.Is(err, sensor.ErrNoMeter) {
					t.Fatalf("got %+v, %v from a broken meter", got, err)
				}
				if got, err := meter.Read(); err == nil && got.Scope != first.Scope {
					t.Fatalf("the scope changed to %s", got.Scope)
				}
				tc.mended.write(t, root)
				from := read(t, meter)
				time.Sleep(time.Second)
				tc.later.write(t, root)
				if got := read(t, meter); got.Joules-from.Joules != 100 || got.Seconds != 1 {
					t.Errorf("got %+v after %+v, want 100 J more, and 1 s in all", got, from)
				}
			})
		})
	}
}

func FuzzMeter(f *testing.F) {
	f.Add("100", "50")
	f.Add("-1", "9223372036854775807")
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, files := range []func(string) tree{acpi, func(text string) tree {
			return merge(zone("intel-rapl:0", "package-0", 0), tree{"class/powercap/intel-rapl:0/energy_uj": text})
		}} {
			root := t.TempDir()
			meter := sensor.NewMeter(root)
			for _, text := range []string{first, second} {
				files(text).write(t, root)
				if got, err := meter.Read(); err == nil && (got.Joules < 0 || math.IsNaN(got.Joules) || math.IsInf(got.Joules, 0)) {
					t.Errorf("counted %g J", got.Joules)
				}
			}
		}
	})
}
