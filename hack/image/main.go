// Command image builds Joulemap's container images with no container engine. Run it
// from the repository's root:
//
//	go run ./hack/image -tag joulemap:dev -o dist/joulemap.tar
//	go run ./hack/image -tag example.org/joulemap:dev-cuda -cuda -arch amd64,arm64 -push
//
// The default image has no base. The same checkout, Go release and base give the same digest.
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
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// The Dockerfiles state these too.
const (
	program  = "joulemap"
	user     = "65532:65532"
	cudaBase = "debian:12-slim"
)

// cudaEnv finds the driver where NVIDIA's runtime mounts it on a Jetson, and on GKE.
// The driver's cache of compiled kernels would need a writable home.
var cudaEnv = []string{
	"LD_LIBRARY_PATH=/usr/lib/aarch64-linux-gnu/tegra:/usr/lib/aarch64-linux-gnu/nvidia:/usr/local/nvidia/lib64",
	"NVIDIA_DRIVER_CAPABILITIES=compute,utility",
	"CUDA_CACHE_DISABLE=1",
}

type options struct {
	tag, arch, version, output, base string
	push, cuda                       bool
}

var credentials = remote.WithAuthFromKeychain(authn.DefaultKeychain)

func main() {
	var o options
	flag.StringVar(&o.tag, "tag", "joulemap:dev", "the image's `name:tag`")
	flag.StringVar(&o.arch, "arch", runtime.GOARCH, "amd64 or arm64, or amd64,arm64 to push one tag for both")
	flag.StringVar(&o.version, "version", "dev", "the version that the program reports")
	flag.StringVar(&o.output, "o", "", "write an archive for docker load or ctr import to `file`")
	flag.BoolVar(&o.push, "push", false, "push to the registry in -tag, with Docker's credentials")
	flag.BoolVar(&o.cuda, "cuda", false, "build the image that can use an NVIDIA GPU")
	flag.StringVar(&o.base, "base", cudaBase, "with -cuda, the `image` that supplies the C library")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("image: ")
	if err := run(o, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(o options, stdout io.Writer) error {
	tag, err := name.NewTag(o.tag)
	arches := strings.Split(o.arch, ",")
	switch {
	case err != nil:
		return fmt.Errorf("-tag: %w", err)
	case slices.ContainsFunc(arches, func(arch string) bool { return arch != "amd64" && arch != "arm64" }):
		return fmt.Errorf("-arch is %q, not amd64, arm64 or both", o.arch)
	case o.output == "" && !o.push:
		return errors.New("give -o, -push or both")
	case o.output != "" && len(arches) > 1:
		return errors.New("an archive holds one architecture: give one -arch, or only -push")
	}
	var image v1.Image
	var index v1.ImageIndex = empty.Index
	for _, arch := range arches {
		if image, err = o.build(arch); err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: new(linux(arch))}})
	}
	if o.output != "" {
		if err := os.MkdirAll(filepath.Dir(o.output), 0o755); err != nil {
			return err
		}
		if err := tarball.WriteToFile(o.output, tag, image); err != nil {
			return err
		}
	}
	var built interface {
		remote.Taggable
		Digest() (v1.Hash, error)
	} = image
	if len(arches) > 1 {
		built = index
	}
	if o.push {
		if err := remote.Push(tag, built, credentials); err != nil {
			return err
		}
	}
	digest, err := built.Digest()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "%s@%s\n", o.tag, digest)
	return err
}

func linux(arch string) v1.Platform { return v1.Platform{OS: "linux", Architecture: arch} }

func (o options) build(arch string) (v1.Image, error) {
	base, tags := empty.Image, ""
	config := v1.Config{
		Entrypoint: []string{"/" + program},
		User:       user,
		Labels: map[string]string{
			"org.opencontainers.image.source":   "https://github.com/joulemap/joulemap",
			"org.opencontainers.image.licenses": "Apache-2.0",
			"org.opencontainers.image.version":  o.version,
		},
	}
	if o.cuda {
		reference, err := name.ParseReference(o.base)
		if err == nil {
			base, err = remote.Image(reference, remote.WithPlatform(linux(arch)), credentials)
		}
		if err != nil {
			return nil, fmt.Errorf("-base: %w", err)
		}
		tags, config.Env = "cuda", cudaEnv
	}
	executable, err := compile(arch, o.version, tags)
	if err != nil {
		return nil, err
	}
	return pack(base, executable, arch, config)
}

// compile leaves out -trimpath, so that it shares the build cache with go build and go test.
func compile(arch, version, tags string) (executable []byte, err error) {
	dir, err := os.MkdirTemp("", "joulemap-image-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, program)
	build := exec.Command("go", "build", "-buildvcs=false", "-tags", tags, "-ldflags", "-s -w -X main.version="+version, "-o", path, "./cmd/"+program)
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch)
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, output)
	}
	return os.ReadFile(path)
}

// pack adds the executable to a base. Nothing in it depends on the time.
func pack(base v1.Image, executable []byte, arch string, config v1.Config) (v1.Image, error) {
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
	// Runtimes refuse an image that mixes Docker's media types with OCI's.
	format, err := base.MediaType()
	if err != nil {
		return nil, err
	}
	layerType := types.DockerLayer
	if format == types.OCIManifestSchema1 {
		layerType = types.OCILayer
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(files.Bytes())), nil
	}, tarball.WithCompressedCaching, tarball.WithMediaType(layerType))
	if err != nil {
		return nil, err
	}

	file, err := base.ConfigFile()
	if err != nil {
		return nil, err
	}
	if file.Architecture != "" && file.Architecture != arch {
		return nil, fmt.Errorf("-base is for %s, not %s", file.Architecture, arch)
	}
	file = file.DeepCopy()
	file.OS, file.Architecture, file.Config = "linux", arch, config
	if base, err = mutate.ConfigFile(base, file); err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}
