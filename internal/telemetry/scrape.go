package telemetry

import (
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

const (
	// MetricPrefix precedes a feature's name in the agent's metrics.
	MetricPrefix = "joulemap_"
	// PowerMetric is the agent's measured power, with the labels scope and meter.
	PowerMetric = MetricPrefix + "power_watts"
)

// agentClient uses no proxy, follows no redirect, and keeps no idle connection to each of thousands of nodes.
var agentClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

const (
	agentTimeout = 2 * time.Second
	// sampleTimeout allows for a node that is under full load on purpose.
	sampleTimeout = 30 * time.Second
)

// refusal is a reply other than 200 OK.
type refusal struct {
	status int
	text   string
}

func (r refusal) Error() string { return fmt.Sprintf("the agent answered %d: %s", r.status, r.text) }

// get passes an agent's reply to read.
func get(ctx context.Context, address, path string, timeout time.Duration, read func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, http.NoBody)
	if err != nil {
		return err
	}
	response, err := agentClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(io.LimitReader(response.Body, 300)) // the status says enough without it
		return refusal{response.StatusCode, strings.Join(strings.Fields(string(text)), " ")}
	}
	return read(io.LimitReader(response.Body, 1<<20))
}

// Scrape fetches the live features of the agent at host:port, and its power if it has a meter.
func Scrape(ctx context.Context, address string) (Sample, error) {
	return scrape(ctx, address, "/metrics", agentTimeout)
}

// SampleNow is like [Scrape], for the coming second in place of the agent's last window.
func SampleNow(ctx context.Context, address string) (Sample, error) {
	return scrape(ctx, address, "/sample", sampleTimeout)
}

func scrape(ctx context.Context, address, path string, timeout time.Duration) (Sample, error) {
	var families map[string]*dto.MetricFamily
	if err := get(ctx, address, path, timeout, func(body io.Reader) (err error) {
		parser := expfmt.NewTextParser(model.LegacyValidation)
		families, err = parser.TextToMetricFamilies(body)
		return err
	}); err != nil {
		return nil, err
	}
	sample := Sample{}
	for name, family := range families {
		feature, ours := strings.CutPrefix(name, MetricPrefix)
		if !ours || len(family.GetMetric()) != 1 {
			continue
		}
		metric := family.GetMetric()[0]
		switch value := metric.GetGauge().GetValue(); {
		case metric.GetGauge() == nil || math.IsNaN(value) || math.IsInf(value, 0):
		case name != PowerMetric:
			sample[feature] = value
		default:
			for _, label := range metric.GetLabel() {
				if label.GetName() == "scope" {
					sample.SetPower(value, label.GetValue())
				}
			}
		}
	}
	return sample, nil
}
