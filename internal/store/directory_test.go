package store_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/store"
)

func directory(t *testing.T) store.Directory {
	return store.Directory{Root: t.TempDir(), Owner: &v1alpha1.EnergyModel{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "rack"}}}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	d, content := directory(t), []byte("whole")
	digest, full := model.Digest(content), errors.New("no space left")
	if err := d.Write(digest, store.ModelSuffix, store.Bytes(content)); err != nil {
		t.Fatal(err)
	}
	if err := d.Write(digest, store.ModelSuffix, func(w io.Writer) error {
		_, _ = io.WriteString(w, "ha")
		return full
	}); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	if _, err := store.ReadMounted(filepath.Join(d.Root, "team/energymodel/rack/*"), digest); err != nil {
		t.Error(err)
	}
	if _, err := store.ReadMounted(filepath.Join(d.Root, "team/energymodel/rack/*"), model.Digest(nil)); !errors.Is(err, model.ErrDamaged) {
		t.Errorf("other content gave %v", err)
	}
}

func TestPruneKeepsTheNewestTheProtectedAndOthersFiles(t *testing.T) {
	d := directory(t)
	folder := filepath.Join(d.Root, "team/energymodel/rack")
	name := func(age int, suffix string) string { return fmt.Sprintf("%064d%s", age, suffix) }
	for age := range 5 {
		written := time.Now().Add(-time.Duration(age) * time.Hour)
		if err := errors.Join(
			d.Write("sha256:"+name(age, ""), ".csv", store.Bytes(nil)),
			d.Write("sha256:"+name(age, ""), store.ModelSuffix, store.Bytes(nil)),
			os.Chtimes(filepath.Join(folder, name(age, store.ModelSuffix)), written, written),
		); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(
		os.WriteFile(filepath.Join(folder, "notes.txt"), nil, 0o644),
		os.WriteFile(filepath.Join(folder, "."+name(0, ".joulemap123")), nil, 0o644),
		d.Prune(2, "sha256:"+name(4, "")),
	); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(folder)
	var got, want []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	for _, age := range []int{0, 1, 4} {
		want = append(want, name(age, ".csv"), name(age, store.ModelSuffix))
	}
	if !slices.Equal(got, append(want, "notes.txt")) {
		t.Errorf("left: %q", got)
	}
}

func TestTidyRemovesOnlyUnfinishedWrites(t *testing.T) {
	d, digest := directory(t), model.Digest(nil)
	whole := filepath.Join(d.Root, store.Path(d.Owner, digest, store.ModelSuffix))
	if err := errors.Join(
		d.Tidy(), // there is no folder yet
		d.Write(digest, store.ModelSuffix, store.Bytes(nil)),
		os.WriteFile(filepath.Join(filepath.Dir(whole), "."+filepath.Base(whole)+"123"), nil, 0o644),
		d.Tidy(),
	); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(whole), "*")); !slices.Equal(left, []string{whole}) {
		t.Errorf("left: %q", left)
	}
}
