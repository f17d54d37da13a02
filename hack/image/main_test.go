package main

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enterSmallModule makes the working folder a module whose cmd/joulemap builds in a moment.
func enterSmallModule(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll(filepath.Join("cmd", program), 0o755))
	check(t, os.WriteFile("go.mod", []byte("module small\n"), 0o600))
	check(t, os.WriteFile(filepath.Join("cmd", program, "main.go"), []byte("package main\nvar version string\nfunc main() { print(version) }\n"), 0o600))
}

func TestImage(t *testing.T) {
	enterSmallModule(t)
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	o := options{tag: server.Listener.Addr().String() + "/joulemap:v9", arch: runtime.GOARCH, version: "v9.8.7-test", output: "dist/image.tar", push: true}
	var first, second strings.Builder
	check(t, run(o, &first))
	check(t, run(o, &second))

	tag, err := name.NewTag(o.tag)
	check(t, err)
	pushed, err := remote.Head(tag)
	check(t, err)
	if want := o.tag + "@" + pushed.Digest.String() + "\n"; first.String() != want || second.String() != want {
		t.Errorf("two builds printed %q and %q, want the pushed %q", &first, &second, want)
	}

	image, err := tarball.ImageFromPath(o.output, &tag)
	check(t, err)
	config, err := image.ConfigFile()
	check(t, err)
	if !slices.Equal(config.Config.Entrypoint, []string{"/joulemap"}) || config.Config.User != "65532:65532" || config.Architecture != o.arch {
		t.Errorf("config = %+v", config)
	}

	files := tar.NewReader(mutate.Extract(image))
	header, err := files.Next()
	check(t, err)
	content, err := io.ReadAll(files)
	check(t, err)
	if _, err := files.Next(); header.Name != "joulemap" || header.Mode != 0o755 || !errors.Is(err, io.EOF) {
		t.Errorf("the image holds %+v and then %v, want only the executable", header, err)
	}
	executable, err := elf.NewFile(bytes.NewReader(content))
	check(t, err)
	if executable.Section(".interp") != nil || !bytes.Contains(content, []byte(o.version)) {
		t.Error("the executable is not static, or lacks its version")
	}
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]options{
		"-tag":     {tag: "Not A Tag", arch: "amd64", output: "image.tar"},
		"-arch":    {tag: "joulemap:dev", arch: "mips", output: "image.tar"},
		"-o":       {tag: "joulemap:dev", arch: "amd64"},
		"go build": {tag: "joulemap:dev", arch: "amd64", output: "image.tar"},
	} {
		t.Run(want, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := run(o, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("error = %v, want it to name %s", err, want)
			}
		})
	}
}
