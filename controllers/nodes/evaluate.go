package nodes

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// evaluate brings each resource's verdict on each of its nodes up to date, where that is due.
func (w *Writer) evaluate(ctx context.Context, publications []*publication, fleet []*corev1.Node, agents map[string]string, now time.Time) {
	var group errgroup.Group
	group.SetLimit(parallelism)
	for _, p := range publications {
		if querier, ok := p.marker.(kinds.Querier); ok && querier.Query() != nil {
			group.Go(func() error {
				w.query(ctx, p, querier.Query(), fleet, now)
				return nil
			})
			continue
		}
		for _, t := range p.targets {
			switch {
			case t.yielded:
			case p.marker.Interval() == 0:
				t.marks, t.refusal = p.marker.Mark(kinds.Subject{Node: t.node})
			case t.due:
				group.Go(func() error {
					agent := agents[t.node.Name]
					if t.retry = agent == ""; t.retry {
						t.hear(nil, ErrNoAgent, now)
					} else {
						live, err := telemetry.Scrape(ctx, agent)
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
