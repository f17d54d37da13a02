package trace

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// iostat is the state of reading sysstat's reports.
type iostat struct {
	*builder
	clock iostatClock
	// header has the current report's column names, and is nil between reports.
	header []string
	// rates are the indexes in header of the trace's columns.
	rates []int
	// at is the report's time, and values its rates for the disk, if listed.
	at     int64
	values []float64
	listed bool
	// sinceBoot is set from iostat's banner to the end of the first report.
	sinceBoot bool
}

func readIostat(b *builder, l *lines) error {
	if b.steps == nil {
		b.steps = &stepper{rates: true}
	}
	r := iostat{builder: b}
	for l.next(spaces) {
		if err := r.line(l.fields); err != nil {
			return err
		}
	}
	if r.rates == nil {
		return errors.Join(l.err(), fmt.Errorf("%s: found no iostat report of devices; record with iostat -dxt", b.file))
	}
	// The last report may be cut short before the disk's line.
	if r.listed {
		if err := r.endReport(); err != nil {
			return err
		}
	}
	if r.clock.set || b.Interval != "" {
		return nil
	}
	needs := "it has no time stamps: set spec.interval to the time between its reports"
	if err := b.disks.check(); err != nil {
		return fmt.Errorf("%s: %w; and %s", b.file, err, needs)
	}
	return fmt.Errorf("%s: %s", b.file, needs)
}

func (r *iostat) line(f [][]byte) error {
	switch first := string(bytes.TrimSuffix(f[0], []byte(":"))); {
	case first == "Linux":
		err := r.endReport()
		r.sinceBoot = true
		return err
	case first == "Device":
		return errors.Join(r.endReport(), r.beginReport(f))
	case string(f[len(f)-1]) == "Device":
		return fmt.Errorf("%s: this is iostat's layout for people; record without -h and --pretty", r.where())
	case first == "avg-cpu" || len(f) <= 4 && r.clock.read(string(bytes.Join(f, []byte(" ")))):
		return r.endReport()
	case r.header == nil:
		if _, figures := decimal(f[0]); !figures { // as under avg-cpu
			r.skip("text between reports")
		}
	case len(f) != len(r.header):
		r.skip("not as many figures as its report has columns")
	case picks(&r.disks, f[0]):
		r.device(f)
	}
	return nil
}

func (r *iostat) beginReport(f [][]byte) error {
	for _, name := range f {
		r.header = append(r.header, string(name))
	}
	columns, counted := readsAndWrites, "r/s and w/s times the interval"
	if r.rates = []int{slices.Index(r.header, "r/s"), slices.Index(r.header, "w/s")}; slices.Contains(r.rates, -1) {
		r.rates, columns, counted = []int{slices.Index(r.header, "tps")}, requestsOnly, "tps times the interval"
	}
	if r.rates[0] < 0 {
		return fmt.Errorf("%s: the report has neither r/s and w/s nor tps", r.where())
	}
	if r.at, r.values = r.clock.now, make([]float64, len(r.rates)); !r.clock.set {
		r.at = r.untimed(r.records + r.unread + 1)
	}
	return r.holds(v1alpha1.FormatIostat, columns, counted)
}

// meanSizes are the columns that give the mean request of reads and of writes, with their units in bytes.
var meanSizes = [2]map[string]float64{
	{"rareq-sz": 1024, "areq-sz": 1024, "avgrq-sz": sectorBytes},
	{"wareq-sz": 1024, "areq-sz": 1024, "avgrq-sz": sectorBytes},
}

func (r *iostat) device(f [][]byte) {
	if r.sinceBoot {
		r.skip("the first report, which covers the time since boot")
		return
	}
	for column, index := range r.rates {
		rate, ok := decimal(f[index])
		if !ok {
			r.unreadable("its rates cannot be read")
			r.header, r.listed = nil, false
			return
		}
		r.values[column], r.listed = rate, true
		for i, name := range r.header {
			if unit := meanSizes[column][name]; unit > 0 {
				size, _ := decimal(f[i])
				r.sized(column, int64(min(size*unit, MaxRequestBytes)), int64(math.Ceil(rate)))
			}
		}
	}
}

// endReport counts a report. With -z, one that does not list the disk found it idle.
func (r *iostat) endReport() error {
	if r.header == nil {
		return nil
	}
	sinceBoot := r.sinceBoot
	if r.header, r.listed, r.sinceBoot = nil, false, false; sinceBoot {
		return nil
	}
	return r.step(r.at, r.values)
}

// decimal reads one of iostat's figures, whose decimal mark follows the locale.
func decimal(field []byte) (float64, bool) {
	value, err := strconv.ParseFloat(strings.Replace(string(field), ",", ".", 1), 64)
	if err != nil || !(value >= 0 && value <= 1e9) {
		return 0, false
	}
	return value, true
}
