package source

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// directions are the columns of a disk's trace, and the keys of its queries.
var directions = []string{"reads", "writes"}

// disks returns a trace for each node and disk. A row counts the requests of the
// step that begins at its time, and a step whose count is unknown has no row.
func (s *session) disks(ctx context.Context, when steps, disk string) ([]table.Input, error) {
	when = steps{when.at(-1), when.step, when.count + 1}
	counts, err := s.diskCounts(ctx, when, disk)
	if err != nil {
		return nil, err
	}
	var inputs []table.Input
	var missing int
	for _, name := range slices.Sorted(maps.Keys(counts[0])) {
		reads, writes := counts[0][name], counts[1][name]
		text, last := []byte(telemetry.TimeColumn+","+strings.Join(directions, ",")+"\n"), 0
		for i := 1; i < len(writes); i++ {
			if reads[i] >= 0 && writes[i] >= 0 {
				text = fmt.Appendf(text, "%s,%.0f,%.0f\n", telemetry.FormatTime(when.at(i-1)), reads[i], writes[i])
				if last > 0 {
					missing += i - last - 1
				}
				last = i
			}
		}
		if last > 0 {
			inputs = append(inputs, table.InMemory(name, text))
		}
	}
	switch {
	case len(counts[0]) == 0 || len(counts[1]) == 0:
		return nil, s.empty("no node has reads and writes of %s in this range", cmp.Or(disk, "a disk"))
	case len(inputs) == 0:
		return nil, s.empty("no two steps in a row have a new scrape: make step, now %s, a multiple of the scrape interval", when.step)
	case missing > 0:
		s.warn("%d steps of all disks together are gaps, for want of a new scrape or because a counter was reset", missing)
	}
	return inputs, nil
}

// diskCounts returns, for each direction and disk, the requests up to each step since the one before.
func (s *session) diskCounts(ctx context.Context, when steps, disk string) (counts [2]map[string][]float64, err error) {
	reads, writes, age := s.promQL.DiskCounters(disk)
	queries := []query{{promQL: reads}, {promQL: writes}, {promQL: age}}
	for key, own := range s.spec.Queries {
		i := slices.Index(directions, key)
		if i < 0 {
			return counts, fmt.Errorf("%s.queries: a trace has reads and writes, not %s", s.field, table.Shorten(key))
		}
		queries[i] = query{string(own), key}
	}
	if len(s.spec.Queries) == len(directions) {
		queries = queries[:len(directions)]
	}
	replies, err := s.fetch(ctx, when, queries...)
	if err != nil {
		return counts, err
	}
	device := func(one series) string { return string(one.labels[telemetry.DeviceLabel]) }
	ages := map[string][]float64{}
	for _, one := range slices.Concat(replies[len(directions):]...) {
		ages[one.target+device(one)] = one.values
	}
	for i := range directions {
		reply := slices.DeleteFunc(replies[i], func(one series) bool { return disk != "" && device(one) != "" && device(one) != disk })
		for _, one := range reply {
			if queries[i].key == "" {
				increase(when, one.values, ages[one.target+device(one)])
				continue
			}
			for step := range one.values {
				one.values[step] *= when.step.Seconds()
			}
		}
		counts[i], err = s.merge(queries[i].key, reply, func(one series) string { return strings.TrimSuffix(one.node+"/"+device(one), "/") })
		if err != nil {
			return counts, err
		}
	}
	return counts, nil
}

// increase turns a counter into what it gained in each step. That is exact if
// the step is a multiple of the scrape interval; otherwise the gain between the
// two scrapes is scaled to the step. PromQL's own increase would extrapolate, and
// needs two scrapes within a step.
func increase(when steps, counter, ages []float64) {
	for i := len(counter) - 1; i >= 0; i-- {
		if i == 0 || ages == nil || !when.fresh(ages[i]) || !when.fresh(ages[i-1]) || counter[i] < counter[i-1] {
			counter[i] = math.NaN()
			continue
		}
		between := math.Round(1e3*(when.step.Seconds()-ages[i]+ages[i-1])) / 1e3
		counter[i] = (counter[i] - counter[i-1]) * when.step.Seconds() / between
	}
}
