package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestDemo(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), "", &out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	for _, want := range []string{`energymodel.* True`, `busy .* 5\n`, `quiet .* 1\n`, `batch +quiet\n`, `quiet +1[0-2] pods`,
		`workloadtrace.* True`, `vmperformancemodel.* True`, `edgeclusterjob.* True`, `W without Joulemap`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
