package telemetry

import (
	"encoding/csv"
	"io"
	"strconv"
	"time"

	"github.com/joulemap/joulemap/internal/table"
)

// The columns of training rows, beside the features.
const (
	TimeColumn  = "timestamp"
	NodeColumn  = "node"
	PowerColumn = "power_w"
	ScopeColumn = "power_scope"
)

// Row is one sample of one node.
type Row struct {
	Time        time.Time
	Node, Group string
	Sample      Sample
}

// RowWriter returns a function that writes a row to w as training CSV, at once,
// and the header before the first. The columns are timestamp (Unix seconds),
// node, groupColumn unless that is "", the features, power_w and power_scope.
// What a sample lacks is left empty.
func RowWriter(w io.Writer, groupColumn string, features []string) func(Row) error {
	out, header := csv.NewWriter(w), []string{TimeColumn, NodeColumn}
	if groupColumn != "" {
		header = append(header, table.Escape(groupColumn))
	}
	header = append(append(header, features...), PowerColumn, ScopeColumn)
	pending := [][]string{header}
	return func(row Row) error {
		cells := append(make([]string, 0, len(header)), FormatTime(row.Time), table.Escape(row.Node))
		if groupColumn != "" {
			cells = append(cells, table.Escape(row.Group))
		}
		for _, name := range features {
			value, ok := row.Sample[name]
			cells = append(cells, cell(value, ok))
		}
		watts, scope, ok := row.Sample.Power()
		records := append(pending, append(cells, cell(watts, ok), scope)) //nolint:gocritic // pending is spent
		pending = nil
		return out.WriteAll(records)
	}
}

// FormatTime spells a time as Unix seconds, to the millisecond.
func FormatTime(t time.Time) string {
	return table.Spell(float64(t.UnixMilli()) / 1e3)
}

// cell keeps seven digits, which is more than any sensor has.
func cell(value float64, present bool) string {
	if !present {
		return ""
	}
	return strconv.FormatFloat(value, 'f', -1, 32)
}
