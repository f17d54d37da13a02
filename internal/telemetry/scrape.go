package telemetry

import (
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// MetricPrefix precedes a feature's name in the agent's metrics.
const MetricPrefix = "joulemap_"

// get passes an agent's reply to read.
func get(ctx context.Context, client *http.Client, address, path string, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, http.NoBody)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return read(io.LimitReader(response.Body, 1<<20))
	case http.StatusNotFound:
		return ErrNoMeter
	}
	return fmt.Errorf("the agent answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
}

// Scrape fetches the live features of the agent at host:port.
func Scrape(ctx context.Context, client *http.Client, address string) (Sample, error) {
	var families map[string]*dto.MetricFamily
	if err := get(ctx, client, address, "/metrics", func(body io.Reader) (err error) {
		parser := expfmt.NewTextParser(model.LegacyValidation)
		families, err = parser.TextToMetricFamilies(body)
		return err
	}); err != nil {
		return nil, err
	}
	sample := Sample{}
	for name, family := range families {
		if feature, ok := strings.CutPrefix(name, MetricPrefix); ok && len(family.GetMetric()) == 1 {
			if gauge := family.GetMetric()[0].GetGauge(); gauge != nil && !math.IsNaN(gauge.GetValue()) && !math.IsInf(gauge.GetValue(), 0) {
				sample[feature] = gauge.GetValue()
			}
		}
	}
	return sample, nil
}
