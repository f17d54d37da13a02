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
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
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

// startRegistry returns the address of an empty registry on loopback.
func startRegistry(t *testing.T) string {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func parse(t *testing.T, text string) name.Tag {
	tag, err := name.NewTag(text)
	check(t, err)
	return tag
}

func onlyExecutable(t *testing.T, archive io.ReadCloser) (*elf.File, []byte) {
	files := tar.NewReader(archive)
	header, err := files.Next()
	check(t, err)
	content, err := io.ReadAll(files)
	check(t, err)
	if _, err := files.Next(); header.Name != "joulemap" || header.Mode != 0o755 || !errors.Is(err, io.EOF) {
		t.Errorf("the archive holds %+v and then %v, want only the executable", header, err)
	}
	executable, err := elf.NewFile(bytes.NewReader(content))
	check(t, errors.Join(err, archive.Close()))
	return executable, content
}

func TestImage(t *testing.T) {
	enterSmallModule(t)
	o := options{tag: startRegistry(t) + "/joulemap:v9", arch: runtime.GOARCH, version: "v9.8.7-test", output: "dist/image.tar", push: true}
	var first, second strings.Builder
	check(t, run(o, &first))
	check(t, run(o, &second))

	tag := parse(t, o.tag)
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

	executable, content := onlyExecutable(t, mutate.Extract(image))
	if executable.Section(".interp") != nil || !bytes.Contains(content, []byte(o.version)) {
		t.Error("the executable is not static, or lacks its version")
	}
}

func TestCUDAImageForBothArchitectures(t *testing.T) {
	enterSmallModule(t)
	check(t, os.WriteFile(filepath.Join("cmd", program, "cuda.go"), []byte("//go:build cuda\npackage main\nfunc init() { print(\"the GPU code\") }\n"), 0o600))
	host := startRegistry(t)
	o := options{tag: host + "/joulemap:cuda", arch: "amd64,arm64", base: host + "/base:1", cuda: true, push: true}
	var bases v1.ImageIndex = empty.Index
	for arch := range strings.SplitSeq(o.arch, ",") {
		base, err := mutate.AppendLayers(mutate.MediaType(empty.Image, types.OCIManifestSchema1), static.NewLayer([]byte(arch), types.OCILayer))
		check(t, err)
		bases = mutate.AppendManifests(bases, mutate.IndexAddendum{Add: base, Descriptor: v1.Descriptor{Platform: new(linux(arch))}})
	}
	check(t, remote.Push(parse(t, o.base), bases))
	check(t, run(o, io.Discard))

	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		image, err := remote.Image(parse(t, o.tag), remote.WithPlatform(linux(arch)))
		check(t, err)
		manifest, err := image.Manifest()
		check(t, err)
		config, err := image.ConfigFile()
		check(t, err)
		baseDigest, _, err := v1.SHA256(strings.NewReader(arch))
		check(t, err)
		if layers := manifest.Layers; len(layers) != 2 || layers[0].Digest != baseDigest || layers[1].MediaType != types.OCILayer || !slices.Equal(config.Config.Env, cudaEnv) {
			t.Fatalf("%s: layers %+v, config %+v", arch, layers, config.Config)
		}
		layer, err := image.LayerByDigest(manifest.Layers[1].Digest)
		check(t, err)
		archive, err := layer.Uncompressed()
		check(t, err)
		if executable, content := onlyExecutable(t, archive); executable.Machine != machine || !bytes.Contains(content, []byte("the GPU code")) {
			t.Errorf("%s: the executable is for %v, or lacks the cuda tag", arch, executable.Machine)
		}
	}
}

func TestDockerfilesAgree(t *testing.T) {
	shared := []string{"USER " + user, `ENTRYPOINT ["/` + program + `"]`}
	for file, wants := range map[string][]string{"Dockerfile": shared, "Dockerfile.cuda": slices.Concat(shared, cudaEnv, []string{"FROM " + cudaBase, "-tags cuda"})} {
		text, err := os.ReadFile(filepath.Join("..", "..", file))
		check(t, err)
		for _, want := range wants {
			if !bytes.Contains(text, []byte(want)) {
				t.Errorf("%s lacks %s", file, want)
			}
		}
	}
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]options{
		"-tag":      {tag: "Not A Tag", arch: "amd64", output: "image.tar"},
		"-arch":     {tag: "joulemap:dev", arch: "mips", output: "image.tar"},
		"-o":        {tag: "joulemap:dev", arch: "amd64"},
		"one -arch": {tag: "joulemap:dev", arch: "amd64,arm64", output: "image.tar"},
		"-base":     {tag: "joulemap:dev", arch: "amd64", output: "image.tar", cuda: true, base: "Not An Image"},
		"go build":  {tag: "joulemap:dev", arch: "amd64", output: "image.tar"},
	} {
		t.Run(want, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := run(o, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("error = %v, want it to name %s", err, want)
			}
		})
	}
}
