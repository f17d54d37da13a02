package workload

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
)

var defaultUtilizations = []float64{0.3, 0.6, 0.9}

func (r resource) Questions([]*corev1.Node) json.RawMessage {
	if r.Spec.Queue == nil {
		return nil
	}
	return run.JSON(r.Spec.Queue)
}

func (r resource) Answer(ctx context.Context, file *model.File, questions json.RawMessage) (json.RawMessage, error) {
	var asked v1alpha1.QueueQuestions
	if err := json.Unmarshal(questions, &asked); err != nil {
		return nil, err
	}
	b, err := open(file)
	if err != nil {
		return nil, err
	}
	subject := b.busiest()[0]
	if asked.Trace != "" {
		if subject, err = b.find(asked.Trace); err != nil {
			return nil, fmt.Errorf("spec.queue.trace: %w", err)
		}
	}
	answers, err := r.answer(ctx, b, subject, asked)
	if err != nil {
		return nil, fmt.Errorf("spec.queue: trace %q: %w", subject.Name(), err)
	}
	return json.Marshal(answers)
}

func (r resource) answer(ctx context.Context, b *body, subject member, asked v1alpha1.QueueQuestions) (*v1alpha1.QueueAnswers, error) {
	load, err := subject.Load(b.bin())
	if err != nil {
		return nil, err
	}
	answers := &v1alpha1.QueueAnswers{QueueTrace: table.Shorten(subject.Name())}
	if asked.TargetWait != "" {
		rate, err := load.RequiredRate(ctx, asked.TargetWait.Value(), kinds.Rand(r.WorkloadTrace, sizingStream))
		if err != nil {
			return nil, err
		}
		answers.RequiredServiceRate = new(significant(rate))
	} else if len(asked.Utilizations)+len(asked.ServiceRates) == 0 {
		asked.Utilizations = defaultUtilizations
	}
	var rates []float64
	for _, utilization := range asked.Utilizations {
		// No speed keeps a server busy with a trace that has no requests.
		if rate := load.ServiceRate(utilization); rate > 0 {
			rates = append(rates, rate)
		}
	}
	if rates = append(rates, asked.ServiceRates...); len(rates) == 0 {
		return answers, nil
	}
	outcomes, err := load.Ask(ctx, rates, kinds.Rand(r.WorkloadTrace, replayStream))
	for _, outcome := range outcomes {
		answer := v1alpha1.QueueAnswer{
			Utilization: significant(outcome.Utilization), ServiceRate: significant(outcome.ServiceRate), Unstable: outcome.Unstable,
			ReplayMeanWaitSeconds: significant(outcome.Replay.Mean()), ReplayP99WaitSeconds: significant(outcome.Replay.Quantile(0.99)),
		}
		if !outcome.Unstable {
			answer.MeanWaitSeconds = new(significant(outcome.ModelWait))
		}
		answers.Queue = append(answers.Queue, answer)
	}
	return answers, err
}
