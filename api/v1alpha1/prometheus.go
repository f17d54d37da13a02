package v1alpha1

// PromQL is a Prometheus query.
//
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=8192
type PromQL string

// PrometheusServer says how to ask a Prometheus, or a server with its query API, about nodes.
type PrometheusServer struct {
	// url of the server, without /api/v1.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/?#@ ]+(/[^?#]*)?$')",message="must be an http or https URL without a query, user name or password; use secretName for credentials"
	URL string `json:"url"`

	// secretName is a Secret with the key token, or username and password, and
	// optionally ca.crt. It must be labelled joulemap.dev/credential=true.
	// +optional
	SecretName ObjectName `json:"secretName,omitempty"`

	// headers are sent with each request, such as X-Scope-OrgID for a tenant.
	// +kubebuilder:validation:MaxProperties=16
	// +optional
	Headers map[string]string `json:"headers,omitempty"`

	// queries replace built-in ones, by the name of a feature or power_w, and any
	// other name adds a feature. Each gives one series for each node. A
	// WorkloadTrace takes reads and writes: rates per second, with a device label.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Queries map[string]PromQL `json:"queries,omitempty"`

	// nodeLabel is the label of a series to look at first for its node's name or
	// address. After it come node, instance and others that exporters use.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[a-zA-Z_][a-zA-Z0-9_]*$`
	// +optional
	NodeLabel string `json:"nodeLabel,omitempty"`

	// matchLabels confine the built-in queries to series with these labels, such
	// as one cluster of the several that a server holds.
	// +kubebuilder:validation:MaxProperties=16
	// +optional
	MatchLabels map[string]string `json:"matchLabels,omitempty"`

	// timeout for each request, 2m by default.
	// +optional
	Timeout Duration `json:"timeout,omitempty"`
}

// PrometheusSource is recent history from Prometheus.
type PrometheusSource struct {
	PrometheusServer `json:",inline"`

	// range is how far back from the start of a run to read.
	// +kubebuilder:default="24h"
	// +optional
	Range Duration `json:"range,omitempty"`

	// step is the time between rows. For a WorkloadTrace, make it a multiple of the scrape interval.
	// +kubebuilder:default="30s"
	// +kubebuilder:validation:XValidation:rule="self.contains('d') || duration(self) >= duration('1s')",message="must be at least 1s"
	// +optional
	Step Duration `json:"step,omitempty"`
}
