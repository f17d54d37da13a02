package energy

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
)

// predict leaves the cells empty for a row with a gap, or of a group that has no model.
func predict(ctx context.Context, file *model.File, rows table.Stream) error {
	b, err := open(file)
	if err != nil {
		return err
	}
	fields := slices.Clone(b.Features)
	if b.GroupBy != nil {
		fields = append(fields, *b.GroupBy)
	}
	header := []string{"level", "confidence", "watts"}
	unanswered, novel := 0, 0
	err = rows.Map(ctx, fields, header, func(batch table.Batch) ([][]string, error) {
		answers := slices.Repeat([][]string{make([]string, len(header))}, len(batch[0]))
		unanswered += len(answers)
		for g, members := range b.route(batch) {
			features := make(table.Batch, len(b.Features))
			for i := range features {
				features[i] = table.Gather(batch[i], members)
			}
			predictions, err := b.predict(ctx, g, features)
			if err != nil {
				return nil, err
			}
			for i, p := range predictions {
				answers[members[i]] = []string{b.spell(p.level), "", ""}
				if !math.IsNaN(p.confidence) {
					answers[members[i]][1] = strconv.FormatFloat(p.confidence, 'f', 3, 64)
				}
				if b.hasWatts() {
					answers[members[i]][2] = spellWatts(p.watts)
				}
				if p.novel {
					novel++
				}
			}
			unanswered -= len(members)
		}
		return answers, nil
	})
	if unanswered > 0 {
		rows.Warn(fmt.Sprintf("%d rows have no answer: a feature has no value, or their group has no model", unanswered))
	}
	if novel > 0 {
		rows.Warn(fmt.Sprintf("%d rows are unlike the training data, so their confidence is lowered", novel))
	}
	return err
}

// route returns the rows that each group can answer.
func (b *body) route(batch table.Batch) map[*group][]int {
	members := map[*group][]int{}
	for row := range batch[0] {
		if slices.ContainsFunc(batch, func(values []float64) bool { return math.IsNaN(values[row]) }) {
			continue
		}
		g := b.Groups[0]
		if b.GroupBy != nil {
			g = nil
			if code := int(batch[len(b.Features)][row]); code < len(b.GroupBy.Categories) {
				g = b.find(b.GroupBy.Categories[code])
			}
		}
		if g != nil {
			members[g] = append(members[g], row)
		}
	}
	return members
}
