package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
)

// ModelSuffix ends the name of a model file.
const ModelSuffix = ".joulemap"

// ownFile matches the files made here: a model, a file beside it, or, with a
// leading dot, a write that never finished.
var ownFile = regexp.MustCompile(`^\.?([0-9a-f]{64})\.`)

// Directory holds one resource's models as files on a volume.
type Directory struct {
	// Root is where the volume is mounted.
	Root  string
	Owner v1alpha1.Object
}

func folder(owner v1alpha1.Object) string {
	return path.Join(owner.GetNamespace(), strings.ToLower(run.KindOf(owner)), owner.GetName())
}

// Path returns where on its volume a model's file with this suffix lies.
func Path(owner v1alpha1.Object, digest, suffix string) string {
	return path.Join(folder(owner), strings.TrimPrefix(digest, "sha256:")+suffix)
}

// Location returns the address of a model on a claim.
func Location(owner v1alpha1.Object, claim, digest string) string {
	return "pvc://" + claim + "/" + Path(owner, digest, ModelSuffix)
}

// Claim returns the claim that holds a model, or "" if only ConfigMaps do.
func Claim(stored *v1alpha1.StoredModel) string {
	rest, onClaim := strings.CutPrefix(stored.Location, "pvc://")
	if !onClaim {
		return ""
	}
	claim, _, _ := strings.Cut(rest, "/")
	return claim
}

// Write makes the file with this suffix for a model. It appears whole or not at all.
func (d Directory) Write(digest, suffix string, content func(io.Writer) error) error {
	name := filepath.Join(d.Root, Path(d.Owner, digest, suffix))
	err := os.MkdirAll(filepath.Dir(name), 0o775)
	if err == nil {
		err = WriteFile(name, content)
	}
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w; the volume must be writable by user or group 65532, and fsGroup does not apply to hostPath volumes", err)
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("%w; make room on the volume of spec.storage.pvc, or enlarge it", err)
	}
	return err
}

// WriteFile writes under a temporary name, syncs, and renames.
func WriteFile(name string, content func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(name, renameio.WithTempDir(filepath.Dir(name)), renameio.WithPermissions(0o664))
	if err != nil {
		return err
	}
	if err = content(file); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	return errors.Join(err, file.Cleanup())
}

// Bytes is the content of a file that holds data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Tidy removes what a worker that was killed left unfinished, which may be
// what fills the volume. It leaves every model.
func (d Directory) Tidy() error {
	if err := d.Prune(math.MaxInt); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Prune removes the models that [Retain] does not keep, the files beside them,
// and unfinished writes. It leaves every other file alone.
func (d Directory) Prune(keep int, protected ...string) error {
	dir := filepath.Join(d.Root, folder(d.Owner))
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var digests []string
	written := map[string]time.Time{}
	for _, entry := range entries {
		if match := ownFile.FindStringSubmatch(entry.Name()); match != nil && entry.Name() == match[1]+ModelSuffix {
			info, err := entry.Info()
			if err != nil {
				return err
			}
			digests = append(digests, "sha256:"+match[1])
			written["sha256:"+match[1]] = info.ModTime()
		}
	}
	slices.SortStableFunc(digests, func(a, b string) int { return written[b].Compare(written[a]) })
	retained := Retain(digests, keep, protected...)
	for _, entry := range entries {
		match := ownFile.FindStringSubmatch(entry.Name())
		if match != nil && (entry.Name()[0] == '.' || !slices.Contains(retained, "sha256:"+match[1])) {
			if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadMounted returns the verified bytes of a model whose file, or chunks, match a glob.
func ReadMounted(pattern, digest string) ([]byte, error) {
	names, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%w: %s is not on the volume", model.ErrDamaged, digest)
	}
	var data []byte
	for _, name := range names {
		chunk, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		data = append(data, chunk...)
	}
	return data, model.Verify(data, digest)
}
