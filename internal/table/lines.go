package table

import "sort"

// lineIndex gives each row's line in its file. It holds only the rows that do
// not follow their predecessor, so it stays small beside the values.
type lineIndex struct {
	rows  int
	jumps []jump
}

type jump struct{ row, line int32 }

// lineOf returns the line of a row that comes before the next jump.
func (j jump) lineOf(row int) int { return int(j.line) + row - int(j.row) }

func (l *lineIndex) add(line int) {
	if l.rows == 0 || l.jumps[len(l.jumps)-1].lineOf(l.rows) != line {
		l.jumps = append(l.jumps, jump{int32(l.rows), int32(line)})
	}
	l.rows++
}

func (l *lineIndex) at(row int) int {
	return l.jumps[sort.Search(len(l.jumps), func(i int) bool { return int(l.jumps[i].row) > row })-1].lineOf(row)
}

func (l *lineIndex) keep(rows []int) (kept lineIndex) {
	for _, row := range rows {
		kept.add(l.at(row))
	}
	return kept
}
