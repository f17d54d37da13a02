package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"joulemap": main})
}

// TestScripts runs testdata/script. $SAMPLES is config/samples, and [data] holds
// where $JOULEMAP_DATA names the folder of public data.
func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("../../config/samples")
	if err != nil {
		t.Fatal(err)
	}
	data := os.Getenv("JOULEMAP_DATA")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Condition:           func(name string) (bool, error) { return name == "data" && data != "", nil },
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLES", samples)
			env.Setenv("JOULEMAP_DATA", data)
			return nil
		},
	})
}
