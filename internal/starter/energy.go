package starter

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// aliases are what sar, vmstat and Ganglia call the live features, by [table.Key].
// Names that leave the unit open, such as those of memory, are not guessed at.
var aliases = map[string][]string{
	"cpu_busy_percent":                    {"cpu", "cpubusy", "cpuutil", "cpuutilization", "cpuusage", "load"},
	"cpu_user_percent":                    {"cpuuser", "user", "usr", "us"},
	"cpu_system_percent":                  {"cpusystem", "system", "sys", "sy"},
	"cpu_iowait_percent":                  {"cpuiowait", "cpuwio", "iowait", "wa"},
	"cpu_softirq_percent":                 {"cpusoftirq", "cpusintr", "soft"},
	"cpu_idle_percent":                    {"cpuidle", "idle"},
	"context_switches_per_second":         {"contextswitches", "contextswitchess", "contexts", "cswchs", "cs"},
	"interrupts_per_second":               {"interrupts", "intrs"},
	"forks_per_second":                    {"forkss", "procs"},
	"running_tasks":                       {"runqsz", "runqsize"},
	"memory_used_percent":                 {"memused"},
	"disk_read_bytes_per_second":          {"bytesread"},
	"disk_write_bytes_per_second":         {"byteswritten"},
	"disk_reads_per_second":               {"reads", "rtps"},
	"disk_writes_per_second":              {"writes", "wtps"},
	"network_receive_bytes_per_second":    {"bytesin"},
	"network_transmit_bytes_per_second":   {"bytesout"},
	"network_receive_packets_per_second":  {"pktsin", "rxpcks"},
	"network_transmit_packets_per_second": {"pktsout", "txpcks"},
}

var (
	percentSuffix = regexp.MustCompile(`(pct|percent)$`)
	powerNames    = []*regexp.Regexp{regexp.MustCompile(`^powerw$`), regexp.MustCompile(`watt`), regexp.MustCompile(`power`)}
)

// liveName returns the live feature that a column is, or "".
func liveName(column *table.Column) string {
	if i, err := table.Find(telemetry.Names(), column.Name); err == nil {
		return telemetry.Names()[i]
	}
	key := percentSuffix.ReplaceAllString(table.Key(column.Name), "")
	for name, known := range aliases {
		// A share must look like one: "load" and "cpu" may be load averages or core counts.
		stated := key != table.Key(column.Name) || strings.Contains(column.Name, "%") || len(key) > len("load")
		if slices.Contains(known, key) && (name != "cpu_busy_percent" || stated) {
			return name
		}
	}
	return ""
}

// energy learns from the columns that nodes supply, if there are any, and so can publish.
func energy(d *draft, t *table.Table) error {
	target := wattsColumn(t)
	if target == nil {
		return fmt.Errorf("%s: no column of numbers is named after power or watts: %s", t.Name, table.List(t.Names()))
	}
	selection, err := t.Select(v1alpha1.ColumnSelection{}, table.Needs{Roles: map[*table.Column]string{target: "the target"}})
	if err != nil {
		return err
	}
	d.line("  target: %s", target.Name)
	var features, mappings draft
	var others []string
	for _, column := range selection.Features {
		name := liveName(column)
		if name == "" {
			others = append(others, column.Name)
			continue
		}
		features.line("    - %s", column.Name)
		if name == "cpu_busy_percent" && table.Range(column.Values)[1] <= 1 {
			mappings.line("    - {name: %s, as: %s, scale: 100}", column.Name, name)
		} else if table.Key(name) != table.Key(column.Name) {
			mappings.line("    - {name: %s, as: %s}", column.Name, name)
		}
	}
	if features.Len() == 0 {
		d.line("  # To label nodes, say in spec.columns which live feature each column is, and add spec.publish.")
		return nil
	}
	if len(others) > 0 {
		d.line("  # Not known to be live features, and so left out: %s", table.List(others))
		d.WriteString("  features:\n" + features.String())
	}
	if mappings.Len() > 0 {
		d.WriteString("  # Guessed from the names. Check the units.\n  columns:\n" + mappings.String())
	}
	d.line("  # Labels all nodes. Add a selector for those with the hardware that was measured.\n  publish: {}")
	return nil
}

func wattsColumn(t *table.Table) *table.Column {
	for _, name := range powerNames {
		for _, column := range t.Columns {
			if column.Type == table.Numeric && name.MatchString(table.Key(column.Name)) {
				return column
			}
		}
	}
	return nil
}
