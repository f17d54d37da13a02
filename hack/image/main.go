// Command image builds Joulemap's container image with no container engine and no
// base image. Run it from the repository's root:
//
//	go run ./hack/image -tag joulemap:dev -o dist/joulemap.tar
//
// The same checkout and Go release give the same digest.
package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// The Dockerfile states these too.
const (
	program = "joulemap"
	user    = "65532:65532"
)

type options struct {
	tag, arch, version, output string
	push                       bool
}

func main() {
	var o options
	flag.StringVar(&o.tag, "tag", "joulemap:dev", "the image's `name:tag`")
	flag.StringVar(&o.arch, "arch", runtime.GOARCH, "amd64 or arm64")
	flag.StringVar(&o.version, "version", "dev", "the version that the program reports")
	flag.StringVar(&o.output, "o", "", "write an archive for docker load or ctr import to `file`")
	flag.BoolVar(&o.push, "push", false, "push to the registry in -tag, with Docker's credentials")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("image: ")
	if err := run(o, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(o options, stdout io.Writer) error {
	tag, err := name.NewTag(o.tag)
	switch {
	case err != nil:
		return fmt.Errorf("-tag: %w", err)
	case o.arch != "amd64" && o.arch != "arm64":
		return fmt.Errorf("-arch is %q, not amd64 or arm64", o.arch)
	case o.output == "" && !o.push:
		return errors.New("give -o, -push or both")
	}
	executable, err := compile(o.arch, o.version)
	if err != nil {
		return err
	}
	image, err := pack(executable, o.arch, o.version)
	if err != nil {
		return err
	}
	if o.output != "" {
		if err := os.MkdirAll(filepath.Dir(o.output), 0o755); err != nil {
			return err
		}
		if err := tarball.WriteToFile(o.output, tag, image); err != nil {
			return err
		}
	}
	if o.push {
		if err := remote.Write(tag, image, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
			return err
		}
	}
	digest, err := image.Digest()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "%s@%s\n", o.tag, digest)
	return err
}

// compile leaves out -trimpath, so that it shares the build cache with go build and go test.
func compile(arch, version string) (executable []byte, err error) {
	dir, err := os.MkdirTemp("", "joulemap-image-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, program)
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags", "-s -w -X main.version="+version, "-o", path, "./cmd/"+program)
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch)
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, output)
	}
	return os.ReadFile(path)
}

// pack returns an image whose only file is the executable. Nothing in it depends on the time.
func pack(executable []byte, arch, version string) (v1.Image, error) {
	var files bytes.Buffer
	archive := tar.NewWriter(&files)
	if err := archive.WriteHeader(&tar.Header{Name: program, Mode: 0o755, Size: int64(len(executable)), ModTime: time.Unix(0, 0)}); err != nil {
		return nil, err
	}
	if _, err := archive.Write(executable); err != nil {
		return nil, err
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(files.Bytes())), nil
	}, tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}

	base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + program},
			User:       user,
			Labels: map[string]string{
				"org.opencontainers.image.source":   "https://github.com/joulemap/joulemap",
				"org.opencontainers.image.licenses": "Apache-2.0",
				"org.opencontainers.image.version":  version,
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}
