package energy

import (
	"math"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

// maxAnswers bounds a row of the confusion matrix.
const maxAnswers = 10

// findings returns the status fields that describe the fit.
func (f *fitter) findings(outcomes []outcome) v1alpha1.EnergyFindings {
	findings := v1alpha1.EnergyFindings{EnergyScores: f.scores(outcomes...), PowerScope: f.body.Scope, TableReport: f.Report(f.Selection)}
	for _, class := range f.body.Classes {
		findings.Classes = append(findings.Classes, table.Shorten(class))
	}
	if findings.Accuracy != nil {
		findings.Confusion = f.confusion(outcomes)
	}
	if f.group != nil {
		for _, o := range outcomes {
			findings.Groups = append(findings.Groups, v1alpha1.EnergyGroup{Name: table.Shorten(o.Name), Rows: int64(o.rows), EnergyScores: f.scores(o)})
		}
	}
	return findings
}

// scores describes one group, or several together.
func (f *fitter) scores(outcomes ...outcome) v1alpha1.EnergyScores {
	first := outcomes[0]
	scores := v1alpha1.EnergyScores{Algorithm: first.chosen.name}
	if len(outcomes) == 1 {
		scores.ThresholdsWatts, scores.PowerCurve = first.Thresholds, first.curve
	}
	var chosen tally
	each := make([]tally, len(first.trials))
	rows, sampled := 0, 0
	for _, o := range outcomes {
		if o.chosen.algorithm != first.chosen.algorithm {
			scores.Algorithm = v1alpha1.AlgorithmMixed
		}
		rows, sampled = rows+o.rows, sampled+o.sampled
		chosen.add(o.chosen)
		for i, t := range o.trials {
			each[i].add(t)
		}
	}
	if sampled < rows {
		scores.SampledRows = int64(sampled)
	}
	if ptr.Deref(f.spec.Validation.Fraction, defaultFraction) == 0 {
		return scores
	}
	scores.Accuracy, scores.MAEWatts, scores.HeldOutRows = new(chosen.accuracy()), f.mae(chosen), int64(chosen.rows)
	if len(each) > 1 {
		for i, t := range each {
			scores.Candidates = append(scores.Candidates, v1alpha1.EnergyCandidate{Algorithm: first.trials[i].name, Accuracy: t.accuracy(), MAEWatts: f.mae(t)})
		}
	}
	return scores
}

// tally sums trials up.
type tally struct {
	rows, right int
	wattsError  float64
}

func (t *tally) add(other *trial) {
	t.rows += len(other.actual)
	t.right += other.right(0, len(other.actual))
	t.wattsError += other.wattsError
}

func (t *tally) accuracy() float64 { return math.Round(1e4*float64(t.right)/float64(t.rows)) / 1e4 }

func (f *fitter) mae(t tally) *float64 {
	if f.watts == nil {
		return nil
	}
	return new(round(t.wattsError / float64(t.rows)))
}

// confusion has a row for each level that a held-out row had.
func (f *fitter) confusion(outcomes []outcome) []v1alpha1.ConfusionRow {
	type answer struct{ level, rows int }
	answers := make([][]answer, f.body.levels(outcomes[0].group))
	for actual := range answers {
		for level := range answers {
			answers[actual] = append(answers[actual], answer{level: level})
		}
	}
	for _, o := range outcomes {
		for i, actual := range o.chosen.actual {
			answers[actual][o.chosen.verdicts[i].level].rows++
		}
	}
	var matrix []v1alpha1.ConfusionRow
	for actual, given := range answers {
		row := v1alpha1.ConfusionRow{Actual: table.Shorten(f.body.spell(actual)), Predicted: map[string]int64{}}
		slices.SortStableFunc(given, func(a, b answer) int { return b.rows - a.rows })
		for i, a := range given {
			if row.Rows += int64(a.rows); i < maxAnswers && a.rows > 0 {
				row.Predicted[table.Shorten(f.body.spell(a.level))] += int64(a.rows)
			}
		}
		if row.Rows > 0 {
			matrix = append(matrix, row)
		}
	}
	return matrix
}
