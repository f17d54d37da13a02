package vmperf_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/vmperf"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
)

// released returns a model that an earlier release wrote, from simulated rows,
// and rows to ask it. Neither file, nor the answers, may ever be made anew.
func released(t testing.TB) (file *model.File, rows string) {
	data, err := os.ReadFile("testdata/format1.joulemap")
	must(t, err)
	file, err = model.Decode(data)
	must(t, err)
	data, err = os.ReadFile("testdata/format1-rows.csv")
	must(t, err)
	return file, string(data)
}

const releasedQuestion = "target: ops_s, predict: [{name: a, like: {instance_type: c1.4}, features: {cpu_cores: 3}}]"

func TestAModelInFormat1StillPredicts(t *testing.T) {
	file, rows := released(t)
	want, err := os.ReadFile("testdata/format1-answers.csv")
	must(t, err)
	var got strings.Builder
	must(t, vmperf.Kind.Predict(t.Context(), file, table.Stream{Inputs: inputs(rows), Out: &got, Warn: func(string) {}}))
	if got.String() != string(want) {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
	m, err := (&trained{file: file}).ask(t, releasedQuestion)
	must(t, err)
	near(t, "the answer from a kept row", m.Predictions[0].Value, 3991.06, 1e-6)
}

// FuzzBody checks that a body which passed the file's checksum gives answers or an error, and no crash.
func FuzzBody(f *testing.F) {
	file, rows := released(f)
	for at := 0; at < len(file.Body); at += 1 + at/10 {
		f.Add(uint(at), []byte{byte(at)})
		f.Add(uint(len(file.Body)-1-at), []byte{0xf6})
	}
	answerer := resourceOf(f, releasedQuestion).(kinds.Answerer)
	f.Fuzz(func(t *testing.T, at uint, damage []byte) {
		damaged := &model.File{Kind: file.Kind, Body: append([]byte(nil), file.Body...)}
		copy(damaged.Body[at%uint(len(file.Body)):], damage)
		_ = vmperf.Kind.Predict(t.Context(), damaged, table.Stream{Inputs: inputs(rows), Out: io.Discard, Warn: func(string) {}})
		_, _ = answerer.Answer(t.Context(), damaged, answerer.Questions(nil))
	})
}
