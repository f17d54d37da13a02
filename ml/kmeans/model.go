package kmeans

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
	"github.com/joulemap/joulemap/ml/parallel"
)

const (
	// A stored model is this tag, the numbers of centroids and columns as
	// uint32, then the centroids as float64, all little-endian.
	modelTag    = "KMN1"
	modelHeader = len(modelTag) + 8

	// largest bounds a coordinate, so that sums of squares stay finite.
	largest = 1e150
)

var errNoModel = errors.New("kmeans: the model has no centroids")

// Model assigns rows to a set of centroids. It is safe for concurrent use.
type Model struct {
	centroids *mat.Dense
}

// NewModel copies centroids, one a row, such as those of a Result.
func NewModel(centroids mat.Matrix) (*Model, error) {
	k, cols := centroids.Dims()
	if k < 1 || cols < 1 {
		return nil, errNoModel
	}
	m := &Model{centroids: mat.DenseCopyOf(centroids)}
	for c := range k {
		if err := checkRow(c, m.centroids.RawRowView(c)); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func checkRow(i int, row []float64) error {
	if j := slices.IndexFunc(row, func(v float64) bool { return !(math.Abs(v) <= largest) }); j >= 0 {
		return cellError(i, j, row[j])
	}
	return nil
}

// Centroids returns a copy of the centroids, one a row. It is empty for the zero Model.
func (m *Model) Centroids() *mat.Dense {
	if m.centroids == nil {
		return new(mat.Dense)
	}
	return mat.DenseCopyOf(m.centroids)
}

// Assign returns the nearest centroid of each row of x, the first in a tie, and
// the Euclidean distance to it. It works in float64, and each row's answer
// depends on that row alone.
func (m *Model) Assign(ctx context.Context, x mat.Matrix) (clusters []int32, distances []float64, err error) {
	if m.centroids == nil {
		return nil, nil, errNoModel
	}
	rows, cols := x.Dims()
	if _, want := m.centroids.Dims(); cols != want {
		return nil, nil, fmt.Errorf("kmeans: the rows have %d columns, and the model %d", cols, want)
	}
	clusters, distances = make([]int32, rows), make([]float64, rows)
	cuts := fixedBlocks(rows)
	errs := make([]error, cuts.count())
	parallel.For(parallel.Workers(len(errs)), len(errs), func(_, block int) {
		if errs[block] = ctx.Err(); errs[block] != nil {
			return
		}
		row := unshared[float64](cols)
		for i, end := cuts.span(block); i < end; i++ {
			if err := checkRow(i, mat.Row(row, i, x)); err != nil {
				errs[block] = err
				return
			}
			clusters[i], distances[i] = m.nearest(row)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, nil, err
	}
	return clusters, distances, nil
}

func (m *Model) nearest(row []float64) (cluster int32, distance float64) {
	k, _ := m.centroids.Dims()
	least := math.Inf(1)
	for c := range k {
		if square := kernel.SquaredDistance(row, m.centroids.RawRowView(c)); square < least {
			cluster, least = int32(c), square
		}
	}
	return cluster, math.Sqrt(least)
}

// MarshalBinary implements encoding.BinaryMarshaler.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.centroids == nil {
		return nil, errNoModel
	}
	k, cols := m.centroids.Dims()
	data := binary.LittleEndian.AppendUint32([]byte(modelTag), uint32(k))
	data = binary.LittleEndian.AppendUint32(data, uint32(cols))
	return binary.Append(data, binary.LittleEndian, m.centroids.RawMatrix().Data)
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler. It leaves m unchanged on an error.
func (m *Model) UnmarshalBinary(data []byte) error {
	if len(data) < modelHeader || string(data[:len(modelTag)]) != modelTag {
		return errors.New("kmeans: not a stored k-means model")
	}
	shape, body := data[len(modelTag):], data[modelHeader:]
	k, cols := binary.LittleEndian.Uint32(shape), binary.LittleEndian.Uint32(shape[4:])
	if len(body) == 0 || len(body)%8 != 0 || uint64(k)*uint64(cols) != uint64(len(body)/8) {
		return fmt.Errorf("kmeans: the stored model is damaged: %d bytes for %d centroids of %d columns", len(body), k, cols)
	}
	values := make([]float64, len(body)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(body[8*i:]))
	}
	decoded, err := NewModel(mat.NewDense(int(k), int(cols), values))
	if err != nil {
		return err
	}
	*m = *decoded
	return nil
}
