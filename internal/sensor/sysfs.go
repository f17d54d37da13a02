package sensor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// glob returns the paths under root that match a pattern. root itself is not a pattern.
func glob(root, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(root), pattern) // fails only for a malformed pattern
	for i, path := range paths {
		paths[i] = filepath.Join(root, path)
	}
	return paths
}

// attribute reads one of sysfs's short values. Meters are read several times a
// second, and os.ReadFile makes three times as many system calls.
func attribute(path string) (string, error) {
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return "", &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = syscall.Close(file) }()
	var text [64]byte
	n, err := syscall.Read(file, text[:])
	for errors.Is(err, syscall.EINTR) {
		n, err = syscall.Read(file, text[:])
	}
	if err != nil {
		return "", &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return strings.TrimSpace(string(text[:n])), nil
}

// word returns an attribute, or "" if it cannot be read.
func word(path string) string {
	text, _ := attribute(path)
	return text
}

func number(path string) (float64, error) {
	text, err := attribute(path)
	if err != nil {
		return 0, err
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%s does not hold a number", path)
	}
	return float64(value), nil
}

// openACPI finds an ACPI 4.0 power meter. Its files are in the hwmon folder or,
// with older kernels, in that of its device.
func openACPI(sysfs string) (*device, error) {
	var failure error
	for _, hwmon := range glob(sysfs, "class/hwmon/hwmon*") {
		for _, dir := range []string{hwmon, hwmon + "/device"} {
			if word(dir+"/name") != "power_meter" || word(dir+"/power1_is_battery") == "1" {
				continue
			}
			millis, _ := number(dir + "/power1_average_interval") // not every firmware says
			path := dir + "/power1_average"
			found, err := gauge(path, max(time.Second, time.Duration(millis)*time.Millisecond), time.Second, func() (float64, error) {
				microwatts, err := number(path)
				return microwatts / 1e6, err
			})
			if err == nil {
				return found, nil
			}
			failure = err
		}
	}
	return nil, failure
}

// inaPoll is how often an INA3221 is read. It shows the present, and keeps no count.
const inaPoll = 250 * time.Millisecond

// openNano finds the input rail of a board with NVIDIA's IIO driver.
func openNano(sysfs string) (*device, error) {
	for _, label := range glob(sysfs, "bus/i2c/drivers/ina3221x/*/iio:device*/rail_name_[0-9]") {
		if rail := word(label); rail == "POM_5V_IN" || rail == "VDD_IN" {
			path := filepath.Join(filepath.Dir(label), "in_power"+label[len(label)-1:]+"_input")
			return gauge(path, inaPoll, inaPoll, func() (float64, error) {
				milliwatts, err := number(path)
				return milliwatts / 1e3, err
			})
		}
	}
	return nil, nil
}

// openOrin finds the input rail of a board with the hwmon driver. The AGX has
// none, but three rails that feed all the others.
func openOrin(sysfs string) (*device, error) {
	type rail struct{ volts, amperes string }
	byName := map[string]rail{}
	for _, label := range glob(sysfs, "bus/i2c/drivers/ina3221/*/hwmon/hwmon*/in[1-3]_label") {
		dir, file := filepath.Split(label)
		channel := file[len("in"):len("in1")]
		byName[word(label)] = rail{dir + "in" + channel + "_input", dir + "curr" + channel + "_input"}
	}
	for _, names := range [][]string{{"VDD_IN"}, {"VDD_GPU_SOC", "VDD_CPU_CV", "VIN_SYS_5V0"}} {
		var rails []rail
		for _, name := range names {
			if r, found := byName[name]; found {
				rails = append(rails, r)
			}
		}
		if len(rails) < len(names) {
			continue
		}
		return gauge(strings.Join(names, " + "), inaPoll, inaPoll, func() (watts float64, failure error) {
			for _, r := range rails {
				millivolts, errVolts := number(r.volts)
				milliamperes, errAmperes := number(r.amperes)
				watts, failure = watts+millivolts*milliamperes/1e6, errors.Join(failure, errVolts, errAmperes)
			}
			return watts, failure
		})
	}
	return nil, nil
}

// zone is one socket's RAPL counter, in microjoules.
type zone struct {
	path       string
	last, wrap float64
}

// openRAPL finds every package zone. Sub-zones are part of their package, and
// intel-rapl-mmio shows a package a second time. AMD uses the same folders.
func openRAPL(sysfs string) (*device, error) {
	var zones []*zone
	for _, dir := range glob(sysfs, "class/powercap/intel-rapl:*") {
		if !strings.HasPrefix(word(dir+"/name"), "package-") {
			continue
		}
		z := &zone{path: dir + "/energy_uj"}
		var err error
		if z.wrap, err = number(dir + "/max_energy_range_uj"); err != nil {
			return nil, err
		}
		if z.last, err = number(z.path); errors.Is(err, fs.ErrPermission) {
			return nil, fmt.Errorf("%w: only root can read RAPL", err)
		} else if err != nil {
			return nil, err
		}
		zones = append(zones, z)
	}
	if len(zones) == 0 {
		return nil, nil
	}
	// The smallest usual range, 65 kJ, lasts over two minutes at 500 W.
	return &device{resolution: time.Millisecond, poll: 30 * time.Second, advance: func(elapsed time.Duration) (float64, error) {
		total := 0.0
		for _, z := range zones {
			joules, err := z.advance(elapsed)
			if err != nil {
				return 0, err
			}
			total += joules
		}
		return total, nil
	}}, nil
}

func (z *zone) advance(elapsed time.Duration) (joules float64, err error) {
	// A counter that fell has wrapped, unless that takes more than any socket draws.
	const maxSocketWatts = 1000
	now, err := number(z.path)
	if err != nil {
		return 0, err
	}
	if joules = (now - z.last) / 1e6; joules < 0 {
		if joules += z.wrap / 1e6; joules < 0 || joules > maxSocketWatts*(elapsed.Seconds()+1) {
			return 0, fmt.Errorf("%s was reset", z.path)
		}
	}
	z.last = now
	return joules, nil
}
