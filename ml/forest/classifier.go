package forest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	maxClasses = 1024
	// maxSignals bounds the classes, commonest first, by whose share the
	// categories of a column are ordered.
	maxSignals = 4
)

// Classifier predicts class probabilities as the mean over its trees.
type Classifier struct{ ensemble ensemble }

// Verdict is a classifier's answer for one row.
type Verdict struct {
	// Class is the first of the most probable classes.
	Class int
	// Probabilities has an entry for each class; they add up to 1.
	Probabilities []float64
	// Unknown is as in [Estimate].
	Unknown int
}

// FitClassifier grows a forest that predicts labels, which run from 0 to
// classes-1, from x.
func FitClassifier(ctx context.Context, x []Column, labels []int, classes int, options Options, rng *rand.Rand) (*Classifier, OutOfBag[Verdict], error) {
	if err := checkTraining(x, len(labels)); err != nil {
		return nil, OutOfBag[Verdict]{}, err
	}
	if classes < 2 || classes > maxClasses {
		return nil, OutOfBag[Verdict]{}, fmt.Errorf("forest: %d classes, want 2 to %d", classes, maxClasses)
	}
	if err := checkLabels(labels, classes); err != nil {
		return nil, OutOfBag[Verdict]{}, err
	}
	c := &Classifier{ensemble{classes: classes}}
	v, err := c.ensemble.fit(ctx, x, classLesson(labels, classes), options, rng)
	if err != nil {
		return nil, OutOfBag[Verdict]{}, err
	}
	return c, outOfBag(v, verdict, labels, errorRate), nil
}

func checkLabels(labels []int, classes int) error {
	for i, label := range labels {
		if label < 0 || label >= classes {
			return fmt.Errorf("forest: the label is %d in row %d, want 0 to %d", label, i, classes-1)
		}
	}
	return nil
}

func classLesson(labels []int, classes int) lesson {
	members := make([][]uint32, classes)
	for row, label := range labels {
		members[label] = append(members[label], uint32(row))
	}
	l := lesson{samples: make([]sample, len(labels)), order: slices.Concat(members...)}
	for i, row := range l.order {
		l.samples[i] = sample{value: 1, class: uint32(labels[row])}
	}
	slices.SortStableFunc(members, func(a, b []uint32) int { return len(b) - len(a) })
	for _, rows := range members[:min(classes-1, maxSignals)] {
		signal := make([]float32, len(labels))
		for _, row := range rows {
			signal[row] = 1
		}
		l.signals = append(l.signals, signal)
	}
	return l
}

// Features returns the number of columns that the model was fitted on.
func (c *Classifier) Features() int { return c.ensemble.features() }

// Classes returns the number of classes.
func (c *Classifier) Classes() int { return c.ensemble.classes }

// Predict returns a verdict for each row of x, whose columns are in the order
// of training.
func (c *Classifier) Predict(ctx context.Context, x []Column) ([]Verdict, error) {
	v, err := c.ensemble.vote(ctx, x, false)
	if err != nil {
		return nil, err
	}
	return collect(v, verdict), nil
}

// PredictRow is [Classifier.Predict] for one row.
func (c *Classifier) PredictRow(row []float64) (Verdict, error) {
	v, err := c.ensemble.vote(context.Background(), oneRow(row), false)
	if err != nil {
		return Verdict{}, err
	}
	return verdict(v, 0), nil
}

// Importances returns, for each feature, how much the share of wrong classes
// on x and labels rises when that feature's values are shuffled. Use rows that
// the model was not fitted on.
func (c *Classifier) Importances(ctx context.Context, x []Column, labels []int, rng *rand.Rand) ([]float64, error) {
	if err := checkLabels(labels, c.Classes()); err != nil {
		return nil, err
	}
	return importances(ctx, x, labels, c.Predict, errorRate, rng)
}

// verdict turns a row's shares into probabilities, in place.
func verdict(v *votes, row int) Verdict {
	p := slices.Clip(v.sums[row*v.stride:][:v.stride])
	best := 0
	for class := range p {
		p[class] /= wholeShare * float64(v.trees[row])
		if p[class] > p[best] {
			best = class
		}
	}
	return Verdict{best, p, int(v.unknown[row])}
}

func errorRate(verdicts []Verdict, labels []int) float64 {
	wrong := 0
	for i, v := range verdicts {
		if v.Class != labels[i] {
			wrong++
		}
	}
	return float64(wrong) / float64(len(labels))
}
