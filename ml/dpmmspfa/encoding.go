package dpmmspfa

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// The stored form is little-endian, with counts as uint32:
//
//	"dpm1", columns, classes, features, factors, samples
//	each class:   its share (float64)
//	each feature: its column and its mean and spread (float64s)
//	each sample:  its number of clusters, then parameters.each (float32s)
const magic = "dpm1"

// each visits the stored numbers of a sample: D', gamma, and for each cluster log
// pi, the lower part of its whiten matrix and its machines.
func (p *parameters) each(visit func(*float64)) {
	all := func(values []float64) {
		for i := range values {
			visit(&values[i])
		}
	}
	all(p.loadings)
	all(p.noise)
	factors := len(p.loadings) / len(p.noise)
	for c := range p.components {
		visit(&p.components[c].logWeight)
		for i := range factors {
			all(p.components[c].whiten[i*(factors+1):][:i+2])
		}
		all(p.components[c].machines)
	}
}

// round drops the digits that storing would, so that a stored model predicts
// exactly as a fresh one does.
func (p *parameters) round() {
	p.each(func(value *float64) { *value = float64(float32(*value)) })
}

// MarshalBinary implements [encoding.BinaryMarshaler].
func (m *Model) MarshalBinary() ([]byte, error) {
	data := []byte(magic)
	counts := func(values ...int) {
		for _, value := range values {
			data = binary.LittleEndian.AppendUint32(data, uint32(value))
		}
	}
	numbers := func(values ...float64) {
		for _, value := range values {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
		}
	}
	counts(m.columns, len(m.shares), len(m.scalings), m.factors, len(m.samples))
	numbers(m.shares...)
	for _, s := range m.scalings {
		counts(s.column)
		numbers(s.mean, s.spread)
	}
	for _, sample := range m.samples {
		counts(len(sample.components))
		sample.each(func(value *float64) { data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(*value))) })
	}
	return data, nil
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler]. It accepts only models
// that score every row finitely, and leaves m unchanged on error.
func (m *Model) UnmarshalBinary(data []byte) error {
	d := decoder{data: data}
	decoded := d.model()
	if d.err == nil {
		d.err = decoded.prepare()
	}
	if d.err != nil {
		return fmt.Errorf("dpmmspfa: damaged model: %w", d.err)
	}
	*m = decoded
	return nil
}

// decoder reads a stored model. It keeps its first error and then reads zeros.
type decoder struct {
	data []byte
	err  error
}

func (d *decoder) require(ok bool, complaint string) bool {
	if !ok && d.err == nil {
		d.err = errors.New(complaint)
	}
	return d.err == nil
}

func (d *decoder) take(n int) []byte {
	if !d.require(n <= len(d.data), "it ends early") {
		return make([]byte, n)
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) count(name string, low, high int) int {
	n := int(binary.LittleEndian.Uint32(d.take(4)))
	if !d.require(n >= low && n <= high, name+" is out of range") {
		return 0
	}
	return n
}

func (d *decoder) finite(value float64) float64 {
	d.require(math.Abs(value) <= math.MaxFloat64, "a number is not finite")
	return value
}

func (d *decoder) number() float64 {
	return d.finite(math.Float64frombits(binary.LittleEndian.Uint64(d.take(8))))
}

func (d *decoder) model() Model {
	d.require(string(d.take(len(magic))) == magic, "it is in another format")
	m := Model{columns: d.count("the number of columns", 1, math.MaxInt32)}
	m.shares = make([]float64, d.count("the number of classes", 1, ClassLimit))
	features := d.count("the number of features", 0, min(m.columns, len(d.data)))
	m.factors = d.count("the number of factors", min(1, features), min(features, FactorLimit))
	samples := d.count("the number of samples", min(1, features), min(1, features)*len(d.data))
	for class := range m.shares {
		m.shares[class] = d.number()
		d.require(m.shares[class] >= 0 && m.shares[class] <= 1, "a class's share is out of range")
	}
	d.require(len(m.present()) > min(1, samples), "it has too few classes")
	for len(m.scalings) < features && d.err == nil {
		m.scalings = append(m.scalings, d.scaling(m.columns))
	}
	for size := m.dimensions(); len(m.samples) < samples && d.err == nil; {
		m.samples = append(m.samples, d.sample(size))
	}
	d.require(len(d.data) == 0, "bytes follow its end")
	return m
}

func (d *decoder) scaling(columns int) scaling {
	s := scaling{column: d.count("a feature's column", 0, columns-1), mean: d.number(), spread: d.number()}
	d.require(s.spread > 0, "a feature's spread is not positive")
	return s
}

func (d *decoder) sample(size dimensions) parameters {
	clusters := d.count("a number of clusters", 1, ClusterLimit)
	// Nothing is allocated for numbers that the data is too short to hold.
	numbers := (size.factors + 1) * (size.features + clusters*(size.machines+size.factors/2))
	if !d.require(numbers <= len(d.data)/4, "it ends early") {
		return parameters{}
	}
	p := newParameters(size, clusters)
	p.each(func(value *float64) {
		*value = d.finite(float64(math.Float32frombits(binary.LittleEndian.Uint32(d.take(4)))))
	})
	d.require(slices.Min(p.noise) > 0, "a noise precision is not positive")
	return p
}
