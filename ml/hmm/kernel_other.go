//go:build !amd64

package hmm

// With vectorised false, the functions below are never called.
var vectorised = false

func propagateVector(_, _, _ *float64, _ *uint8, _, _, _ int) {}

func addOuterVector(_, _, _ *float64, _, _ int) {}

func addBySymbolVector(_, _, _ *float64, _ *uint8, _, _ int) {}
