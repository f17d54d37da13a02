package model

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type body struct {
	Names   map[string]int `json:"names"`
	Weights []float64      `json:"weights"`
}

func (b *body) Validate() error {
	if len(b.Weights) == 0 {
		return errors.New("no weights")
	}
	return nil
}

func encode(t rapid.TB, b body) []byte {
	file, err := New("Test", 3, map[string]int{"score": 1}, b)
	if err != nil {
		t.Fatal(err)
	}
	data, err := file.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func open(data []byte, kind string) (b body, err error) {
	file, err := Decode(data)
	if err == nil {
		err = file.Unpack(kind, &b)
	}
	return b, err
}

func resealed(content []byte) []byte {
	sum := sha256.Sum256(content)
	return slices.Concat(content, sum[:])
}

func TestFilesComeBackWholeOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := body{rapid.MapOf(rapid.String(), rapid.Int()).Draw(t, "names"), rapid.SliceOfN(rapid.Float64(), 1, 50).Draw(t, "weights")}
		want.Names["caf\xe9"] = 1
		data := encode(t, want)
		if got, err := open(data, "Test"); err != nil || !reflect.DeepEqual(got, want) || !bytes.Equal(data, encode(t, got)) {
			t.Fatalf("got %v, %v", got, err)
		}
		at := rapid.IntRange(len(magic), len(data)-1).Draw(t, "at")
		altered := slices.Clone(data)
		altered[at] ^= rapid.ByteMin(1).Draw(t, "bits")
		for _, damaged := range [][]byte{data[:at], altered} {
			if _, err := Decode(damaged); !errors.Is(err, ErrDamaged) || !errors.Is(Verify(damaged, Digest(data)), ErrDamaged) {
				t.Fatalf("a damaged file gave %v", err)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	good := encode(t, body{Weights: []float64{1}})
	newer := slices.Clone(good[:len(good)-sha256.Size])
	newer[len(magic)+1]++
	file, _ := New("Test", 1, 0, body{Weights: make([]float64, 4<<20)})
	plain, _ := encoding.Marshal(file)
	bomb, _ := seal(plain, gzip.BestCompression)
	for want, c := range map[string]struct {
		data []byte
		kind string
	}{
		"not a Joulemap model":    {[]byte("cpu,power_w\n"), "Test"},
		"format 2 and this":       {resealed(newer), "Test"},
		"of kind Test, not Other": {good, "Other"},
		"is damaged: no weights":  {encode(t, body{}), "Test"},
		"damaged: unexpected EOF": {bomb, "Test"},
	} {
		if _, err := open(c.data, c.kind); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := open(encode(t, body{Weights: make([]float64, 4<<20)}), "Test"); err != nil {
		t.Errorf("a model that compresses as well as a bomb does not come back: %v", err)
	}
}

// The checksum would turn every mutation away, so the fuzzer's bytes are sealed as a writer would.
func FuzzDecode(f *testing.F) {
	file, _ := New("Test", 3, 0, body{Names: map[string]int{"a": 1}, Weights: []float64{0.5}})
	plain, _ := encoding.Marshal(file)
	f.Add(plain)
	f.Fuzz(func(t *testing.T, plain []byte) {
		sealed, err := seal(plain, gzip.NoCompression)
		if err != nil {
			t.Fatal(err)
		}
		for _, data := range [][]byte{sealed, resealed(slices.Concat([]byte(magic), []byte{0, format}, plain))} {
			if b, err := open(data, "Test"); err == nil && len(b.Weights) == 0 {
				t.Error("a body that is not valid was opened")
			}
		}
	})
}
