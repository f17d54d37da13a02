package trace

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// otherLog matches the names that fio gives its logs of bandwidth and latency.
// The lines of a log do not say what they measure.
var otherLog = regexp.MustCompile(`_(bw|[cs]?lat)(\.\d+)?\.log`)

func isIOPSLog(name string) bool {
	return strings.Contains(name, "iops") && !otherLog.MatchString(name)
}

// readFioLog reads lines of milliseconds, value, direction and block size. Each
// is one request, or with log_avg_msec an average, which has no block size.
func readFioLog(b *builder, l *lines) error {
	name, begun := filepath.Base(b.file), false
	for l.next(commas) {
		var numbers [4]int64
		ok := len(l.fields) >= len(numbers)
		for i := 0; ok && i < len(numbers); i++ {
			numbers[i], ok = whole(l.fields[i])
		}
		milliseconds, value, column, size := numbers[0], numbers[1], int(numbers[2]), numbers[3]
		if !ok || milliseconds > maxNumber/int64(time.Millisecond) {
			b.unreadable("not a line of time, value, direction and block size")
			continue
		}
		if column > writes {
			b.skip(notTransfer)
			continue
		}
		if !begun {
			if err := b.beginFioLog(name, size == 0 || value > 1 && isIOPSLog(name)); err != nil {
				return err
			}
			begun = true
		}
		var err error
		if at := milliseconds * int64(time.Millisecond); b.steps == nil {
			err = b.request(at, column, size)
		} else {
			var rates [2]float64
			rates[column] = float64(value)
			err = b.step(at, rates[:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) beginFioLog(name string, averaged bool) error {
	if b.records > 0 && averaged != (b.steps != nil) {
		return fmt.Errorf("spec.joinFiles: %s and the files before it are not all averages, or all single requests", b.file)
	}
	if !averaged {
		return b.holds(v1alpha1.FormatFioLog, readsAndWrites, "one request a line")
	}
	if otherLog.MatchString(name) {
		return fmt.Errorf("%s holds averages of bandwidth or latency, which give no counts; use the log of --write_iops_log", b.file)
	}
	if !isIOPSLog(name) {
		b.set.Warn("%s: its averages are taken for IOPS, but its name does not show that it is the log of --write_iops_log", b.file)
	}
	if b.steps == nil {
		b.steps = &stepper{rates: true}
	}
	return b.holds(v1alpha1.FormatFioLog, readsAndWrites, "average IOPS times the interval")
}

// readIOLog reads lines of file, action, offset and length. In version 3 each
// starts with its time in microseconds; version 2 has wait actions instead.
func readIOLog(b *builder, l *lines) error {
	if err := b.holds(v1alpha1.FormatFioIOLog, readsAndWrites, "each read and write action"); err != nil {
		return err
	}
	var version string
	var at int64
	for l.next(spaces) {
		f, timed := l.fields, version == "2"
		if len(f) == 4 && string(f[0]) == "fio" && string(f[3]) == "iolog" {
			version = string(f[2])
			continue
		}
		if version == "3" {
			at, timed = nanoseconds(f[0], int64(time.Microsecond))
			f = f[1:]
		}
		if timed && len(f) == 2 {
			continue // add, open or close
		}
		if !timed || len(f) < 3 {
			b.unreadable("not an action of an iolog of version 2 or 3")
			continue
		}
		column, transfers := direction(f[1])
		size, sized := whole(f[len(f)-1])
		switch wait, waits := nanoseconds(f[2], int64(time.Microsecond)); {
		case string(f[1]) == "wait" && waits:
			at = min(at+wait, maxNumber)
		case !transfers:
			b.skip(notTransfer)
		case !sized || len(f) != 4:
			b.unreadable("its length cannot be read")
		case b.Disk == "" || picks(&b.disks, f[0]): // one job's files are one load
			if err := b.request(at, column, size); err != nil {
				return err
			}
		}
	}
	if version == "2" && at == 0 && b.records > 0 {
		return fmt.Errorf("%s: this iolog of version 2 has no times; record it with fio 3.31 or later, which writes version 3", b.file)
	}
	return nil
}
