package trace

// partRows is about how many rows of a Counts table make a part.
const partRows = 1 << 15

// parts is the state of handing a Counts table to a [Listener].
type parts struct {
	sent int
	// latest is the time of the last row. Once that has fallen, the rest of the table is one part.
	latest        int64
	begun, fallen bool
}

// note keeps a row for the listener. If it begins a bin, the rows before it may leave as a part first.
func (b *builder) note(row Row) error {
	if p := &b.parts; row.timed {
		p.fallen = p.fallen || p.begun && row.time < p.latest
		if len(b.trace.Rows) >= partRows && !p.fallen && b.steps.length > 0 && b.stepPosition(row.time) > b.stepPosition(p.latest) {
			part, err := b.finish()
			if err == nil {
				err = b.listener.Part(part, false)
			}
			if p.sent++; err != nil {
				return err
			}
			clear(b.pages)
			b.recent, b.trace.Rows = nil, b.trace.Rows[:0]
		}
		p.latest, p.begun = row.time, true
	}
	b.trace.Rows = append(b.trace.Rows, row)
	return nil
}
