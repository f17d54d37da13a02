package simhost

import (
	"fmt"
	"path/filepath"
)

// AddMeter gives the host a wall meter that shows [Watts] of its load. Its files
// appear in dir, which stands for /sys, at the next call of Advance.
func (h *Host) AddMeter(dir string) { h.sysfs = dir }

// WriteMeter shows watts on an ACPI power meter in dir, which stands for /sys.
func WriteMeter(dir string, watts float64) error {
	device := filepath.Join(dir, "class/hwmon/hwmon0/device")
	// The name comes last, as that is what a reader finds the meter by.
	if err := replace(filepath.Join(device, "power1_average"), fmt.Sprintf("%.0f\n", 1e6*watts)); err != nil {
		return err
	}
	return replace(filepath.Join(device, "name"), "power_meter\n")
}
