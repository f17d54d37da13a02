package sandbox

import (
	"context"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// probe keeps the container's readiness current until the context ends. Only httpGet
// probes are run, over plain HTTP. To keep tests short, they start at once, and repeat quickly until they pass.
func (c *container) probe(ctx context.Context) {
	setReady := func(ready bool) { c.update(func(status *corev1.ContainerStatus) { status.Ready = ready }) }
	probe := c.ReadinessProbe
	if probe == nil || probe.HTTPGet == nil {
		setReady(true)
		return
	}
	for sleep(ctx, pollInterval) {
		if !c.responds(ctx) {
			continue
		}
		setReady(true)
		for failures := int32(0); failures < probe.FailureThreshold; {
			if !sleep(ctx, time.Duration(probe.PeriodSeconds)*time.Second) {
				return
			}
			failures++
			if c.responds(ctx) {
				failures = 0
			}
		}
		setReady(false)
	}
}

// responds asks the pod's own address, whatever host the probe or a redirect names.
func (c *container) responds(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(c.ReadinessProbe.TimeoutSeconds)*time.Second)
	defer cancel()
	get := c.ReadinessProbe.HTTPGet
	port := get.Port.IntValue()
	for _, named := range c.Ports {
		if named.Name == get.Port.String() {
			port = int(named.ContainerPort)
		}
	}
	url := "http://" + net.JoinHostPort(c.pod.Status.PodIP, strconv.Itoa(port)) + "/" + strings.TrimPrefix(get.Path, "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return false
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return false
	}
	return response.Body.Close() == nil && response.StatusCode < http.StatusBadRequest
}
