// Package starter reads a data file and writes a manifest to start from.
package starter

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
)

// spec writes the fields that are particular to a kind.
type spec func(context.Context, *draft, table.Input, table.DecimalMark) error

var specs = map[string]spec{
	"EnergyModel":        ofTable(energy),
	"WorkloadTrace":      workload,
	"VMPerformanceModel": ofTable(performance),
	"EdgeClusterJob":     ofTable(edge),
}

func ofTable(write func(*draft, *table.Table) error) spec {
	return func(ctx context.Context, d *draft, input table.Input, mark table.DecimalMark) error {
		t, err := table.Read(ctx, []table.Input{input}, table.Options{DecimalMark: mark})
		if err != nil {
			return err
		}
		err = write(d, t)
		for _, warning := range t.Warnings {
			d.line("  # Check: %s", warning)
		}
		return err
	}
}

// draft is YAML with comments, which a marshaller cannot write.
type draft struct{ strings.Builder }

// line adds a line. Its arguments are written as JSON, which keeps any text one YAML scalar.
func (d *draft) line(format string, values ...string) {
	for i, literal := range strings.Split(format+"\n", "%s") {
		if i > 0 {
			d.WriteString(scalar(values[i-1]))
		}
		d.WriteString(literal)
	}
}

var (
	plainWord = regexp.MustCompile(`^[a-z][a-z0-9]*[_.-][a-z0-9_.-]+$`) // which YAML cannot take for a boolean or a number
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
	notInKey  = regexp.MustCompile(`[^-._a-zA-Z0-9]+`)
)

func scalar(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return string(run.JSON(text))
}

// Manifest returns a resource of this kind that trains on the input once that is in a ConfigMap.
func Manifest(ctx context.Context, kind string, input table.Input, mark table.DecimalMark) (string, error) {
	file := filepath.Base(input.Name)
	stem, _, _ := strings.Cut(file, ".")
	name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(stem[:min(len(stem), 50)]), "-"), "-")
	if name == "" {
		name = strings.ToLower(kind)
	}
	var d draft
	fmt.Fprintf(&d.Builder, "# Put the data beside it, or use data.pvc for more than 1 MiB:\n#   kubectl create configmap %s --from-file=%s\n", name, notInKey.ReplaceAllString(file, "_"))
	fmt.Fprintf(&d.Builder, "apiVersion: %s\nkind: %s\n", v1alpha1.GroupVersion, kind)
	d.line("metadata:\n  name: %s\nspec:\n  data:\n    configMap: {name: %s}", name, name)
	if mark != "" {
		d.line("    decimalMark: %s", string(mark))
	}
	err := specs[kind](ctx, &d, input, mark)
	return d.String(), err
}
