package edge

import (
	"fmt"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
)

// fleet is what the nodes of a perNode run sent.
type fleet struct {
	// members gave a usable summary, and counted are those of them whose rows are in the model.
	members, counted []*summary
	failed           []v1alpha1.EdgeNode
	features         []table.Field
	unused           []v1alpha1.UnusedColumn
}

func openFleet(parts []run.Part) *fleet {
	f := new(fleet)
	for _, part := range parts {
		if s, err := openSummary(part); err != nil {
			f.fail(part.Node, err.Error())
		} else {
			s.Node.Name = part.Node
			f.members = append(f.members, s)
		}
	}
	return f
}

func (f *fleet) fail(node, why string) {
	f.failed = append(f.failed, v1alpha1.EdgeNode{Name: node, Failure: fmt.Sprintf("%.500s", why)})
}

func (f *fleet) leaveOut(name, reason string) {
	same := func(column v1alpha1.UnusedColumn) bool { return table.Key(column.Name) == table.Key(name) }
	if len(f.unused) < table.MaxListed && !slices.ContainsFunc(f.unused, same) {
		f.unused = append(f.unused, v1alpha1.UnusedColumn{Name: table.Shorten(name), Reason: reason})
	}
}

// agree takes for features the columns that most nodes could use, and leaves out
// a node that lacks one. So one board with a dead sensor costs neither the column nor the run.
func (f *fleet) agree() error {
	votes := map[string]int{}
	for _, s := range f.members {
		keys := map[string]bool{}
		for _, field := range s.Features {
			keys[table.Key(field.Name)] = true
		}
		for key := range keys {
			votes[key]++
		}
	}
	taken := map[string]bool{}
	for _, s := range f.members {
		// Two columns of one node may share a key; their exact names then tell them apart.
		known := len(f.features)
		for _, field := range s.Features {
			if key := table.Key(field.Name); 2*votes[key] <= len(f.members) {
				f.leaveOut(field.Name, fmt.Sprintf("usable on only %d of %d nodes", votes[key], len(f.members)))
			} else if !taken[key] {
				f.features = append(f.features, field)
			}
		}
		for _, field := range f.features[known:] {
			taken[table.Key(field.Name)] = true
		}
	}
	if len(f.features) == 0 && len(f.members) > 0 {
		return fmt.Errorf("the files of the %d nodes share no column that can be a feature", len(f.members))
	}
	f.members = slices.DeleteFunc(f.members, func(s *summary) bool {
		err := s.align(f.features)
		if err != nil {
			f.fail(s.Node.Name, err.Error())
		}
		return err != nil
	})
	if f.counted = f.members; len(f.members) == 0 {
		return fmt.Errorf("no node gave a usable result; %s: %s", f.failed[0].Name, f.failed[0].Failure)
	}
	return nil
}

// align leaves a summary with these features, in this order.
func (s *summary) align(features []table.Field) error {
	names, positions := table.FieldNames(s.Features), make([]int, len(features))
	for i, field := range features {
		var err error
		if positions[i], err = table.Find(names, field.Name); err != nil {
			return fmt.Errorf("column %q is a feature on most nodes, but is missing or unusable here; to do without it, list it in spec.ignore", table.Shorten(field.Name))
		}
	}
	for i, g := range s.Groups {
		s.Groups[i] = g.pick(positions)
	}
	s.Features = features
	return nil
}

func (f *fleet) dropConstants() error {
	all := joined(f.groups())
	var varying []table.Field
	for j, field := range f.features {
		if all.Squares[j] > 0 {
			varying = append(varying, field)
		} else {
			f.leaveOut(field.Name, "constant")
		}
	}
	if len(varying) == 0 {
		return fmt.Errorf("no column can be a feature: constant on all nodes: %s", table.List(table.FieldNames(f.features)))
	}
	f.features = varying
	for _, s := range f.counted {
		if err := s.align(varying); err != nil {
			return err
		}
	}
	return nil
}

func (f *fleet) groups() (groups []group) {
	for _, s := range f.counted {
		groups = append(groups, s.Groups...)
	}
	return groups
}

// columns says what became of the nodes' columns.
func (f *fleet) columns() v1alpha1.TableReport {
	for _, s := range f.counted {
		for _, column := range s.Report.UnusedColumns {
			f.leaveOut(column.Name, column.Reason)
		}
	}
	report := v1alpha1.TableReport{UnusedColumns: f.unused}
	for _, field := range f.features[:min(len(f.features), table.MaxListed)] {
		report.Features = append(report.Features, table.Shorten(field.Name))
	}
	return report
}

// notes gathers the nodes' dropped rows and warnings, each under the first node that had it.
func (f *fleet) notes() (dropped table.Tally, warnings []string) {
	seen := map[string]bool{}
	for _, s := range f.counted {
		for _, rows := range s.Report.DroppedRows {
			rows.First = s.Node.Name + ": " + rows.First
			dropped.Merge(table.Tally{rows})
		}
		for _, warning := range s.Report.Warnings {
			if !seen[warning] && len(warnings) < table.MaxListed {
				seen[warning], warnings = true, append(warnings, s.Node.Name+": "+warning)
			}
		}
	}
	return dropped[:min(len(dropped), table.MaxListed)], warnings
}
