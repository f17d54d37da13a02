// Package source turns a place where data lies into streams of plain bytes,
// and asks Prometheus for history and live features.
package source

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/joulemap/joulemap/internal/table"
)

// maxBytes bounds one file after decompression.
const maxBytes = 16 << 30

// UnavailableError marks data that may be there on another try.
type UnavailableError struct{ error }

// Unwrap returns the cause.
func (e UnavailableError) Unwrap() error { return e.error }

// Files returns local files. The name "-" is standard input.
func Files(names []string, stdin io.Reader) []table.Input {
	inputs := make([]table.Input, len(names))
	for i, name := range names {
		if name == "-" {
			inputs[i] = input("standard input", func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil })
		} else {
			inputs[i] = input(name, func() (io.ReadCloser, error) { return os.Open(name) })
		}
	}
	return inputs
}

// ConfigMap returns a key of the ConfigMap that is mounted at dir. A kubelet
// may serve old content for a while, which the checksum gives away.
func ConfigMap(dir, key, checksum string) ([]table.Input, error) {
	data, err := fs.ReadFile(os.DirFS(dir), key)
	if err != nil {
		return nil, UnavailableError{err}
	}
	if Checksum(data) != checksum {
		return nil, UnavailableError{fmt.Errorf("%s: the mounted ConfigMap is not the version that this run is for", key)}
	}
	return []table.Input{input(key, table.InMemory(key, data).Open)}, nil
}

// Checksum returns the SHA-256 of data in hexadecimal.
func Checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Volume returns the files under root that match a glob, in name order. No
// path or link leads out of root.
func Volume(root *os.Root, pattern string) ([]table.Input, error) {
	names, err := fs.Glob(root.FS(), strings.TrimPrefix(path.Clean(pattern), "/"))
	if err != nil {
		return nil, fmt.Errorf("spec.data.pvc.path: %w", err)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		info, err := root.Stat(name)
		hidden := strings.HasPrefix(path.Base(name), ".") && !strings.HasPrefix(path.Base(pattern), ".")
		return hidden || err == nil && info.IsDir()
	})
	if len(names) == 0 {
		return nil, UnavailableError{fmt.Errorf("spec.data.pvc.path: no file on the volume matches %q", pattern)}
	}
	inputs := make([]table.Input, len(names))
	for i, name := range names {
		inputs[i] = input(name, func() (io.ReadCloser, error) { return root.Open(name) })
	}
	return inputs, nil
}

// input unpacks gzip, and bounds the size.
func input(name string, open func() (io.ReadCloser, error)) table.Input {
	return table.Input{Name: name, Open: func() (io.ReadCloser, error) {
		file, err := open()
		if err != nil {
			return nil, err
		}
		buffered := bufio.NewReaderSize(file, 64<<10)
		var plain io.Reader = buffered
		start, err := buffered.Peek(2)
		if string(start) == "\x1f\x8b" {
			plain, err = gzip.NewReader(buffered)
		} else if errors.Is(err, io.EOF) {
			err = nil
		}
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", name, err), file.Close())
		}
		return &bounded{Reader: plain, Closer: file}, nil
	}}
}

type bounded struct {
	io.Reader
	io.Closer
	read int64
}

func (b *bounded) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if b.read += int64(n); b.read > maxBytes {
		return 0, fmt.Errorf("larger than %d GiB", maxBytes>>30)
	}
	return n, err
}
