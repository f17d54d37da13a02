package energy

import "testing"

func TestOnlyAClearLeadUnseatsTheFirstCandidate(t *testing.T) {
	// wrongAt makes a trial of 1,000 rows.
	wrongAt := func(wrong func(row int) bool) *trial {
		result := &trial{actual: make([]int, 1000), verdicts: make([]verdict, 1000)}
		for row := range result.verdicts {
			if wrong(row) {
				result.verdicts[row].level = 1
			}
		}
		return result
	}
	first := wrongAt(func(row int) bool { return row < 100 || row%10 == 0 })
	lucky := wrongAt(func(row int) bool { return row%10 == 0 })
	better := wrongAt(func(row int) bool { return row < 100 || row%20 == 0 })
	best := wrongAt(func(row int) bool { return row < 100 })
	for name, test := range map[string]struct {
		trials []*trial
		want   *trial
	}{
		"a tie":                 {[]*trial{best, wrongAt(func(row int) bool { return row < 100 })}, best},
		"a lead in one stretch": {[]*trial{first, lucky}, first},
		"a steady lead":         {[]*trial{first, lucky, better}, better},
		"two steady leads":      {[]*trial{first, best, better}, best},
	} {
		if got := choose(test.trials); got != test.want {
			t.Errorf("%s: chose the trial with %d right", name, got.right(0, 1000))
		}
	}
}
