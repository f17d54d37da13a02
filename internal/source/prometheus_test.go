package source

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// These tests are of what a real server cannot be made to do. The queries are tested in test/prometheus.

func TestMain(m *testing.M) {
	backOff = []time.Duration{time.Millisecond, time.Millisecond, time.Millisecond}
	os.Exit(m.Run())
}

func vector(w io.Writer, extra string, samples ...string) {
	_, _ = fmt.Fprintf(w, `{"status":"success",%s"data":{"resultType":"vector","result":[%s]}}`, extra, strings.Join(samples, ","))
}

func point(instance, value string) string {
	return fmt.Sprintf(`{"metric":{"instance":%q},"value":[1,%q]}`, instance, value)
}

func healthy(w http.ResponseWriter, _ *http.Request) { vector(w, "", point("a:9100", "7")) }

// live reads load1_tasks of the nodes a and b.
func live(t *testing.T, spec v1alpha1.PrometheusServer, credentials Credentials) (map[string]telemetry.Sample, []string, error) {
	p, err := NewPrometheus("spec.publish.prometheus", &spec, credentials)
	if err != nil {
		return nil, nil, err
	}
	return p.Live(t.Context(), []telemetry.Node{{Name: "a"}, {Name: "b"}}, []string{"load1_tasks"}, v1alpha1.ScopeGPU)
}

func works(t *testing.T, spec v1alpha1.PrometheusServer, credentials Credentials) {
	t.Helper()
	if samples, _, err := live(t, spec, credentials); err != nil || samples["a"]["load1_tasks"] != 7 {
		t.Errorf("got %v, %v", samples, err)
	}
}

func TestPassingFailuresAreTriedAgain(t *testing.T) {
	var requests atomic.Int32
	server := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("query") == "" {
			t.Error("a request has lost its query")
		}
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			w.WriteHeader(http.StatusTooManyRequests)
		case 3:
			w.Header().Set("Content-Length", "1000") // more than follows
			fallthrough
		default:
			healthy(w, r)
		}
	})
	works(t, v1alpha1.PrometheusServer{URL: server.URL}, Credentials{})
}

func TestAProxyThatAllowsOnlyGET(t *testing.T) {
	server := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.URL.Path != "/prefix/api/v1/query" {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		healthy(w, r)
	})
	works(t, v1alpha1.PrometheusServer{URL: server.URL + "/prefix/"}, Credentials{})
}

func TestFailuresNameTheirCauseAndNoCredential(t *testing.T) {
	reply := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, strings.ReplaceAll(body, "ECHO", r.Header.Get("Authorization")+" "+r.Header.Get("X-Key")))
		}
	}
	for name, tc := range map[string]struct {
		handler http.HandlerFunc
		want    string
		passing bool
	}{
		"down":         {reply(502, "ECHO"), "spec.publish.prometheus: the server answered 502", true},
		"unauthorised": {reply(401, "ECHO"), "401 Unauthorized", false},
		"refusal":      {reply(422, `{"status":"error","errorType":"execution","error":"not for ECHO"}`), "not for Bearer [secret] [secret]", false},
		"a web page":   {reply(200, "<html>ECHO"), "does not answer as the Prometheus API does", false},
		"no result":    {reply(200, `{"status":"success"}`), "not an instant vector", false},
		"a scalar":     {reply(200, `{"status":"success","data":{"resultType":"scalar","result":[1,"2"]}}`), "not an instant vector", false},
		"a login page": {func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/login?s=hunter2", http.StatusFound)
		}, "redirects to http://127.0.0.1", false},
		"silence": {func(_ http.ResponseWriter, r *http.Request) {
			_ = r.ParseForm() // a server sees its client leave only after the body
			<-r.Context().Done()
		}, "within the timeout of 20ms", true},
	} {
		t.Run(name, func(t *testing.T) {
			spec := v1alpha1.PrometheusServer{URL: listen(t, tc.handler).URL, Headers: map[string]string{"X-Key": "key-of-hunter2"}}
			if name == "silence" {
				spec.Timeout = "20ms"
			}
			_, _, err := live(t, spec, Credentials{Token: "hunter2"})
			fails(t, err, tc.want, tc.passing)
		})
	}
}

func TestABadSpecNamesItsField(t *testing.T) {
	for want, spec := range map[string]v1alpha1.PrometheusServer{
		"prometheus.headers: put credentials": {Headers: map[string]string{"authorization": "hunter2"}},
		`prometheus.headers: "X-Key"`:         {Headers: map[string]string{"X-Key": "hunter2\n"}},
		"prometheus.matchLabels":              {MatchLabels: map[string]string{"a b": ""}},
		`prometheus.queries: "node"`:          {Queries: map[string]v1alpha1.PromQL{"node": "up"}},
	} {
		_, err := NewPrometheus("prometheus", &spec, Credentials{})
		fails(t, err, want, false)
	}
	_, err := ReadHistory(t.Context(), &v1alpha1.PrometheusSource{Range: "9999d", Step: "1s"}, Credentials{}, Request{})
	fails(t, err, "spec.data.prometheus.range", false)
}

func TestCredentialsGoToTheServerAlone(t *testing.T) {
	elsewhere := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header), "Basic") || r.Header.Get("X-Scope-OrgID") != "" {
			t.Errorf("another server got %v", r.Header)
		}
		healthy(w, r)
	})
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "me" || password != "hunter2" || r.Header.Get("X-Scope-OrgID") != "team" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusTemporaryRedirect)
	}))
	defer server.Close()
	spec := v1alpha1.PrometheusServer{URL: server.URL, Headers: map[string]string{"X-Scope-OrgID": "team"}}
	works(t, spec, Credentials{Username: "me", Password: "hunter2", CA: authority(server)})
	_, _, err := live(t, spec, Credentials{Username: "me", Password: "hunter2"})
	fails(t, err, "certificate", false)
}

func TestAPartialReplyHasItsWarnings(t *testing.T) {
	for name, b := range map[string]struct{ age, load string }{"NaN": {"1", "NaN"}, "infinite": {"1", "+Inf"}, "old": {"200", "3"}} {
		server := listen(t, func(w http.ResponseWriter, r *http.Request) {
			value := b.load
			if strings.Contains(r.FormValue("query"), "timestamp") {
				value = b.age
			}
			vector(w, `"warnings":["a store is down"],`, point("a", "7"), point("b", value), point("c:9100", "1"))
		})
		samples, warnings, err := live(t, v1alpha1.PrometheusServer{URL: server.URL}, Credentials{})
		if err != nil || len(samples) != 1 || len(warnings) != 2 || !strings.Contains(warnings[0], "c:9100 match no node") || warnings[1] != "Prometheus warns: a store is down" {
			t.Errorf("%s: got %v, %q, %v", name, samples, warnings, err)
		}
	}
}

func TestLiveQueriesDoNotGrowWithTheNodes(t *testing.T) {
	cost := func(size int) (requests, characters int64) {
		nodes, points := make([]telemetry.Node, size), make([]string, size)
		for i := range nodes {
			nodes[i].Name = fmt.Sprint("n", i)
			points[i] = point(nodes[i].Name, "1")
		}
		var count, length atomic.Int64
		server := listen(t, func(w http.ResponseWriter, r *http.Request) {
			count.Add(1)
			length.Add(int64(len(r.FormValue("query"))))
			vector(w, "", points...)
		})
		p := must(NewPrometheus("prometheus", &v1alpha1.PrometheusServer{URL: server.URL}, Credentials{}))
		if samples, _, err := p.Live(t.Context(), nodes, telemetry.Names(), v1alpha1.ScopeWall); err != nil || len(samples) != size {
			t.Fatalf("%d samples, %v", len(samples), err)
		}
		return count.Load(), length.Load()
	}
	requests, characters := cost(1)
	if r, c := cost(500); r != requests || c != characters || requests != 31 {
		t.Errorf("%d queries of %d characters for one node, and %d of %d for 500", requests, characters, r, c)
	}
}

func FuzzReply(f *testing.F) {
	f.Add(`{"resultType":"matrix","result":[{"metric":{"instance":"a","mode":"idle"},"values":[[30,"1"],[60,"2"],[-1e18,"NaN"]]}]}`)
	f.Add(`{"resultType":"matrix","result":[null]}`)
	var data atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/series") {
			_, _ = io.WriteString(w, `{"status":"success","data":[]}`)
		} else {
			_, _ = fmt.Fprintf(w, `{"status":"success","data":%s}`, data.Load())
		}
	}))
	defer server.Close()
	spec := &v1alpha1.PrometheusSource{PrometheusServer: v1alpha1.PrometheusServer{URL: server.URL}, Range: "1m", Step: "30s"}
	f.Fuzz(func(t *testing.T, reply string) {
		data.Store(reply)
		for _, disks := range []bool{false, true} {
			history, err := ReadHistory(t.Context(), spec, Credentials{}, Request{End: time.Unix(60, 0), Disks: disks})
			if err == nil && len(history.Inputs) == 0 {
				t.Errorf("got %v, %v", history, err)
			}
		}
	})
}
