// Package placement holds the rules for what the scheduler is told of a node.
package placement

// Passes in a row that must disagree with a node's level before it changes.
const (
	// DecisivePasses applies when each of them is well clear of that level.
	DecisivePasses = 2
	// DoubtfulPasses applies otherwise. A load that sits on a boundary, and
	// falls on each side by chance, gets this far about once in 2^20 passes.
	DoubtfulPasses = 20
)

// Hysteresis keeps one node's level from following every prediction. The zero
// value is ready for use.
type Hysteresis struct {
	disagreed, decisive int
}

// Level returns the level to publish, given the present one ("" if there is
// none) and the newest prediction.
func (h *Hysteresis) Level(present, predicted string, decisive bool) string {
	h.disagreed++
	if h.decisive++; !decisive {
		h.decisive = 0
	}
	if present != "" && present != predicted && h.decisive < DecisivePasses && h.disagreed < DoubtfulPasses {
		return present
	}
	*h = Hysteresis{}
	return predicted
}
