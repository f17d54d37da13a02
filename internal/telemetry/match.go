package telemetry

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/prometheus/common/model"
)

// Node is what a series is matched to.
type Node struct {
	Name string `json:"name"`
	// Addresses are its IP addresses and host names.
	Addresses []string `json:"addresses,omitempty"`
	// Group is what its rows carry in the group column, such as its hardware type.
	Group string `json:"group,omitempty"`
}

const (
	// unameLabel is the host name in node_uname_info. Machines may share one, so it counts last.
	unameLabel model.LabelName = "nodename"
	// DeviceLabel names a disk or an interface.
	DeviceLabel model.LabelName = "device"
)

// decisiveLabels hold nothing but a node's name. A series that has one is about
// that node, though its instance may be a collector that serves many.
var decisiveLabels = model.LabelNames{"node_name", "node", "kubernetes_node"}

// nodeLabels returns the labels that may name a series' node, the surest first.
func nodeLabels(chosen string) model.LabelNames {
	labels := slices.Concat(decisiveLabels, model.LabelNames{"exported_instance", model.InstanceLabel, "Hostname", "hostname", unameLabel})
	if chosen != "" {
		return append(model.LabelNames{model.LabelName(chosen)}, labels...)
	}
	return labels
}

// Matcher finds the node that a series is about. What fits two nodes fits neither.
type Matcher struct {
	labels model.LabelNames
	// These lead to a node from its own name, its other names and addresses, and
	// the first part of any of them.
	names, aliases, short index
}

// index holds "" for a key that several nodes have.
type index map[string]string

func (i index) add(key, node string) {
	if other, taken := i[key]; taken && other != node {
		node = ""
	}
	i[key] = node
}

// NewMatcher returns a matcher that looks at nodeLabel first, if that is not "".
func NewMatcher(nodeLabel string, nodes []Node) *Matcher {
	m := &Matcher{labels: nodeLabels(nodeLabel), names: index{}, aliases: index{}, short: index{}}
	for _, node := range nodes {
		m.names[strings.ToLower(node.Name)] = node.Name
		m.alias(node.Name, node.Name)
		for _, address := range node.Addresses {
			m.alias(address, node.Name)
		}
	}
	return m
}

func (m *Matcher) alias(value, node string) {
	if value == "" {
		return
	}
	m.aliases.add(strings.ToLower(value), node)
	m.aliases.add(host(value), node)
	if first, qualified := shorten(host(value)); qualified {
		m.short.add(first, node)
	}
}

// Match returns the name of a series' node, or "". A match by node_uname_info
// holds from then on for every series of the same instance.
func (m *Matcher) Match(series model.Metric) string {
	for _, label := range m.labels {
		if series[label] == "" {
			continue
		}
		node := m.find(string(series[label]))
		if node != "" && label == unameLabel {
			m.alias(string(series[model.InstanceLabel]), node)
		}
		if node != "" || slices.Contains(decisiveLabels, label) {
			return node
		}
	}
	return ""
}

func (m *Matcher) find(value string) string {
	whole := strings.ToLower(value)
	if node := cmp.Or(m.names[whole], m.aliases[whole]); node != "" {
		return node
	}
	name := host(value)
	if node := cmp.Or(m.names[name], m.aliases[name]); node != "" {
		return node
	}
	first, qualified := shorten(name)
	if !qualified {
		return m.short[name]
	}
	// web.east is not the node web.west.
	node := cmp.Or(m.names[first], m.aliases[first])
	if _, elsewhere := shorten(host(node)); elsewhere {
		return ""
	}
	return node
}

// Adopt makes a node of a series' own [Matcher.Identity], where there is no list
// of nodes, and gives it the other names that the series has for it.
func (m *Matcher) Adopt(series model.Metric) string {
	node := m.Identity(series)
	if node == "" {
		return ""
	}
	m.names[strings.ToLower(node)] = node
	for _, label := range m.labels {
		m.alias(string(series[label]), node)
	}
	return node
}

// Identity is what a series calls its node, or "" if it has no label for that.
func (m *Matcher) Identity(series model.Metric) string {
	for _, label := range m.labels {
		if value := series[label]; value != "" {
			return string(value)
		}
	}
	return ""
}

// Target is the same for two series if and only if they name their node alike.
func (m *Matcher) Target(series model.Metric) string {
	var key strings.Builder
	for _, label := range m.labels {
		key.WriteString(string(series[label]))
		key.WriteByte(model.SeparatorByte)
	}
	return key.String()
}

// host drops a port, and spells each name or address in one way.
func host(value string) string {
	if name, _, err := net.SplitHostPort(value); err == nil {
		value = name
	}
	if address, err := netip.ParseAddr(strings.Trim(value, "[]")); err == nil {
		return address.Unmap().String()
	}
	return strings.TrimSuffix(strings.ToLower(value), ".")
}

// shorten returns the first part of a name that has a domain.
func shorten(name string) (first string, qualified bool) {
	if _, err := netip.ParseAddr(name); err == nil {
		return name, false
	}
	first, _, qualified = strings.Cut(name, ".")
	return first, qualified
}
