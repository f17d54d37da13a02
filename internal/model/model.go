// Package model is the file that every kind of model is stored in:
//
//	"JOULEMAP"  format (uint16, big-endian)  gzip(CBOR of File)  SHA-256 of all before
//
// A file holds no times and no node names, so equal fits give equal bytes.
package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/gzip"
)

const (
	magic  = "JOULEMAP"
	format = 1

	// maxDecodedBytes bounds what a file may unpack to.
	maxDecodedBytes = 1 << 30
	// maxExpansion bounds it by the file's own size too. Fitted numbers barely
	// compress, and the manager must not be made to unpack a bomb.
	maxExpansion = 32
)

// ErrDamaged marks a model that is missing, cut short or altered.
var ErrDamaged = errors.New("the model is damaged")

// File is a model of any kind.
type File struct {
	// Kind is the kind of resource that it was trained for.
	Kind string `json:"kind"`
	// Rows is how many rows it learnt from.
	Rows int64 `json:"rows"`
	// Findings are its scores and description, as the JSON of the kind's status fields.
	Findings json.RawMessage `json:"findings"`
	// Body is what the kind needs to predict.
	Body cbor.RawMessage `json:"body"`
}

var (
	// Sorted keys make the bytes a function of the content.
	encoding, _ = cbor.EncOptions{Sort: cbor.SortCoreDeterministic, ShortestFloat: cbor.ShortestFloat16}.UserBufferEncMode()
	// Names and categories are kept in the bytes of their file, whatever its encoding.
	decoding, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: 1 << 27, MaxMapPairs: 1 << 20}.DecMode()
)

// New packs a kind's findings and body. Fields are stored under their JSON
// names, and an [encoding.BinaryMarshaler] as its bytes.
func New[Findings, Body any](kind string, rows int, findings Findings, body Body) (*File, error) {
	file := &File{Kind: kind, Rows: int64(rows)}
	var err error
	if file.Findings, err = json.Marshal(findings); err != nil {
		return nil, fmt.Errorf("encoding the scores: %w", err)
	}
	if file.Body, err = marshal(body); err != nil {
		return nil, fmt.Errorf("encoding the model: %w", err)
	}
	return file, nil
}

// marshal spares a large model the two copies that [cbor.Marshal] makes and keeps.
func marshal[T any](value T) ([]byte, error) {
	var buffer bytes.Buffer
	err := encoding.MarshalToBuffer(value, &buffer)
	return buffer.Bytes(), err
}

// Validator is a body that can tell whether its parts fit together.
type Validator interface{ Validate() error }

// Unpack decodes and checks the body of a model that must be of this kind.
func (f *File) Unpack(kind string, body Validator) error {
	if f.Kind != kind {
		return fmt.Errorf("the model is of kind %s, not %s", f.Kind, kind)
	}
	err := decoding.Unmarshal(f.Body, body)
	if err == nil {
		err = body.Validate()
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}

// Encode returns the bytes of the file.
func (f *File) Encode() ([]byte, error) {
	plain, err := marshal(f)
	if err != nil {
		return nil, err
	}
	if len(plain) > maxDecodedBytes {
		return nil, fmt.Errorf("the model takes %d MiB; the limit is %d MiB", len(plain)>>20, maxDecodedBytes>>20)
	}
	data, err := seal(plain, gzip.BestSpeed)
	if err == nil && len(plain) > decodedLimit(data) {
		return seal(plain, gzip.HuffmanOnly) // which shrinks nothing more than eightfold
	}
	return data, err
}

func decodedLimit(data []byte) int { return min(maxDecodedBytes, 1<<20+maxExpansion*len(data)) }

func seal(plain []byte, level int) ([]byte, error) {
	buffer := bytes.NewBuffer(binary.BigEndian.AppendUint16([]byte(magic), format))
	buffer.Grow(len(plain) + 4096)
	zip, err := gzip.NewWriterLevel(buffer, level)
	if err != nil {
		return nil, err
	}
	_, err = zip.Write(plain)
	if err := errors.Join(err, zip.Close()); err != nil {
		return nil, err
	}
	sum := sha256.Sum256(buffer.Bytes())
	return append(buffer.Bytes(), sum[:]...), nil
}

// Decode reads the bytes of a file.
func Decode(data []byte) (*File, error) {
	const header = len(magic) + 2
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("not a Joulemap model")
	}
	end := len(data) - sha256.Size
	if end < header || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return nil, fmt.Errorf("%w: it is cut short or altered", ErrDamaged)
	}
	if found := binary.BigEndian.Uint16(data[len(magic):]); found > format {
		return nil, fmt.Errorf("the model is in format %d and this release reads up to %d: upgrade Joulemap", found, format)
	}
	file, err := inflate(data[header:end], decodedLimit(data))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return file, nil
}

func inflate(packed []byte, limit int) (*File, error) {
	zip, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	plain := bytes.NewBuffer(make([]byte, 0, len(packed)+len(packed)/8))
	if _, err := plain.ReadFrom(io.LimitReader(zip, int64(limit))); err != nil {
		return nil, err
	}
	var file File
	return &file, decoding.Unmarshal(plain.Bytes(), &file)
}

// Digest is the name of a file with these bytes.
func Digest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// Verify checks that data is the file that digest names.
func Verify(data []byte, digest string) error {
	if Digest(data) != digest {
		return fmt.Errorf("%w: the stored bytes are not %s", ErrDamaged, digest)
	}
	return nil
}
