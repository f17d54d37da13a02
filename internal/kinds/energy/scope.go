package energy

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

func (r resource) History() source.Request {
	return source.Request{GroupColumn: string(r.Spec.GroupBy), Scope: r.Spec.PowerScope}
}

// scope returns what the watts cover: what the rows of joulemap record or
// Prometheus say, or else what the spec does.
func (d *dataset) scope(declared v1alpha1.PowerScope) (v1alpha1.PowerScope, error) {
	i := slices.IndexFunc(d.Columns, func(c *table.Column) bool { return table.Key(c.Name) == table.Key(telemetry.ScopeColumn) })
	if i < 0 || d.Columns[i].Type != table.Categorical {
		return cmp.Or(declared, v1alpha1.ScopeWall), nil
	}
	column, nodes := d.Columns[i], map[string][]string{}
	node, _ := d.Column("", telemetry.NodeColumn) // without it, a row's place will do
	var scopes []string
	for row, value := range column.Values {
		if math.IsNaN(value) {
			continue
		}
		scope := column.Categories[int(value)]
		if nodes[scope] == nil {
			scopes = append(scopes, scope)
		}
		if node != nil && node.Type == table.Categorical && !math.IsNaN(node.Values[row]) {
			if name := node.Categories[int(node.Values[row])]; !slices.Contains(nodes[scope], name) {
				nodes[scope] = append(nodes[scope], name)
			}
		} else if nodes[scope] == nil {
			nodes[scope] = []string{d.Position(row)}
		}
	}
	switch {
	case len(scopes) == 0:
		return cmp.Or(declared, v1alpha1.ScopeWall), nil
	case len(scopes) > 1:
		for i, scope := range scopes {
			scopes[i] = table.Shorten(scope) + " power on " + table.List(nodes[scope])
		}
		return "", fmt.Errorf("%s: one model cannot learn %s", d.Name, strings.Join(scopes[:min(3, len(scopes))], " and "))
	case !slices.Contains(telemetry.Scopes, scopes[0]):
		return "", fmt.Errorf("%s: column %q: %q is not one of %s", d.Name, column.Name, table.Shorten(scopes[0]), table.List(telemetry.Scopes))
	case declared != "" && string(declared) != scopes[0]:
		return "", fmt.Errorf("spec.powerScope is %s, but %s holds %s power", declared, d.Name, scopes[0])
	}
	return v1alpha1.PowerScope(scopes[0]), nil
}
