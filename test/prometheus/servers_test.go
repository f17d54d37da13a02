//go:build e2e

// Package prometheus_test runs the built-in queries on a real Prometheus, on
// loopback. It needs prometheus, promtool and prometheus-node-exporter.
package prometheus_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"math"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/cli"
	"github.com/joulemap/joulemap/internal/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

func write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited a minute for %s", what)
		}
	}
}

// serve runs a program until stop is called or the test ends, and waits for it to answer at a URL.
func serve(t testing.TB, ready, program string, args ...string) (stop func()) {
	t.Helper()
	var log bytes.Buffer
	command := exec.Command(program, args...)
	command.Stderr = &log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() { _, _ = command.Process.Kill(), command.Wait() }
	t.Cleanup(func() {
		if stop(); t.Failed() {
			t.Logf("%s ended with:\n%s", program, log.Bytes()[max(0, log.Len()-600):])
		}
	})
	await(t, program, func() bool {
		response, err := http.Get(ready)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return stop
}

func prometheus(t testing.TB, storage, config string, flags ...string) v1alpha1.PrometheusServer {
	t.Helper()
	address := freeAddress()
	serve(t, "http://"+address+"/-/ready", "prometheus", append(flags, "--web.listen-address="+address,
		"--config.file="+write(t, "prometheus.yml", config), "--storage.tsdb.path="+storage, "--storage.tsdb.retention.time=1y")...)
	return v1alpha1.PrometheusServer{URL: "http://" + address}
}

// past holds OpenMetrics lines by series.
type past map[string][]byte

func (p past) add(at time.Time, value float64, series string, args ...any) {
	series = fmt.Sprintf(series, args...)
	p[series] = fmt.Appendf(p[series], "%s %g %d\n", series, value, at.Unix())
}

// serve backfills a new Prometheus.
func (p past) serve(t testing.TB, flags ...string) v1alpha1.PrometheusServer {
	t.Helper()
	var text strings.Builder
	for _, series := range slices.Sorted(maps.Keys(p)) {
		text.Write(p[series])
	}
	storage := t.TempDir()
	if output, err := exec.Command("promtool", "tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=500h",
		write(t, "past.om", text.String()+"# EOF\n"), storage).CombinedOutput(); err != nil {
		t.Fatalf("promtool: %v: %s", err, output)
	}
	return prometheus(t, storage, "", flags...)
}

// row is a line of CSV, by column.
type row map[string]string

func (r row) number(column string) float64 {
	return must(strconv.ParseFloat(cmp.Or(r[column], "NaN"), 64))
}

func parse(file io.Reader) []row {
	records := must(csv.NewReader(file).ReadAll())
	rows := make([]row, len(records)-1)
	for i, record := range records[1:] {
		rows[i] = row{}
		for j, name := range records[0] {
			rows[i][name] = record[j]
		}
	}
	return rows
}

func byName(inputs []table.Input) map[string][]row {
	files := map[string][]row{}
	for _, input := range inputs {
		files[input.Name] = parse(must(input.Open()))
	}
	return files
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %g, want %g ± %g", what, got, want, tolerance)
	}
}

func mentions(t testing.TB, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q lacks %q", fmt.Sprint(got), part)
		}
	}
}

// joulemap runs the command line, and returns what it prints.
func joulemap(t testing.TB, args ...string) (stdout []byte, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	root := cli.New("test")
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&errs)
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Fatalf("joulemap %s: %v", args[0], err)
	}
	return out.Bytes(), errs.String()
}
