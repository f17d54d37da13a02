package nodes

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/telemetry"
)

var errNoAgent = errors.New("no agent is ready on it")

// evaluate brings each resource's verdict on each of its nodes up to date, where that is due.
func (w *Writer) evaluate(ctx context.Context, publications []*publication, agents map[string]string, now time.Time) {
	var group errgroup.Group
	group.SetLimit(parallelism)
	for _, p := range publications {
		for _, t := range p.targets {
			switch {
			case t.yielded:
			case p.marker.Interval() == 0:
				t.marks, t.refusal = p.marker.Mark(kinds.Subject{Node: t.node})
			case t.due:
				group.Go(func() error {
					agent := agents[t.node.Name]
					if t.retry = agent == ""; t.retry {
						t.hear(nil, errNoAgent, now)
					} else {
						live, err := telemetry.Scrape(ctx, w.scraper, agent)
						t.hear(live, err, now)
					}
					return nil
				})
			}
		}
	}
	_ = group.Wait() // each error has gone to its target
}

// hear takes a node's live features, or the reason why there are none.
func (t *target) hear(live telemetry.Sample, err error, now time.Time) {
	if err == nil {
		t.heard = now
	}
	t.marks, t.refusal = t.publication.marker.Mark(kinds.Subject{
		Node: t.node, Live: live, LiveErr: err, Silent: now.Sub(t.heard), Hysteresis: &t.hysteresis,
	})
}
