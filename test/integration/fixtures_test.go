package integration

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

const sampleData = "configMap: {name: joulemap-samples, key: energy.csv}"

// energyModel returns the manifest of a model that trains in no time. spec holds
// further fields, as the inside of a YAML flow mapping.
func energyModel(name, data, spec string) string {
	return fmt.Sprintf(`apiVersion: joulemap.dev/v1alpha1
kind: EnergyModel
metadata: {name: %s}
spec: {data: {%s}, algorithm: DPMMSPFA, dpmmspfa: {burnIn: 20, samples: 2, factors: 4}, %s}
`, name, data, spec)
}

func addEnergyModel(t *testing.T, name, data, spec string) *v1alpha1.EnergyModel {
	t.Helper()
	return harness.Add[*v1alpha1.EnergyModel](t, cluster, energyModel(name, data, spec))
}

func energyCSV(t *testing.T) string { return harness.Sample(t, "data/energy.csv") }

// fileServer serves the energy sample on loopback, and counts the downloads.
type fileServer struct {
	*httptest.Server
	downloads atomic.Int32
	// release lets downloads of /held go ahead.
	release func()
}

func serveEnergyCSV(t *testing.T) *fileServer {
	content, released := energyCSV(t), make(chan struct{})
	s := &fileServer{release: sync.OnceFunc(func() { close(released) })}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.downloads.Add(1)
		if r.URL.Path == "/private" && r.Header.Get("Authorization") != "Bearer s3cret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if r.URL.Path == "/held" {
			select {
			case <-released:
			case <-r.Context().Done():
			}
		}
		_, _ = w.Write([]byte(content))
	}))
	t.Cleanup(func() { s.release(); s.Close() })
	return s
}

func (s *fileServer) data(path string) string { return fmt.Sprintf("http: {url: %q}", s.URL+path) }

func (s *fileServer) awaitDownloads(t *testing.T, count int32) {
	t.Helper()
	harness.Eventually(t, func() error { return equal("downloads", s.downloads.Load(), count) })
}

// configMaps returns a resource's ConfigMaps with this in their name.
func configMaps(t *testing.T, owner v1alpha1.Object, role string) (found []corev1.ConfigMap) {
	t.Helper()
	for _, configMap := range cluster.ConfigMaps(t, owner) {
		if strings.Contains(configMap.Name, role) {
			found = append(found, configMap)
		}
	}
	return found
}

func equal[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s is %v, want %v", what, got, want)
	}
	return nil
}

func mention(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q does not mention %q", text, part)
		}
	}
}
