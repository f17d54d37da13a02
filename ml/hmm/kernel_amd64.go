package hmm

import "golang.org/x/sys/cpu"

var vectorised = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// Each of these needs at least one step. propagateVector needs a width above 2.

//go:noescape
func propagateVector(row, matrix, emit *float64, symbol *uint8, steps, width, direction int)

//go:noescape
func addOuterVector(sum, x, y *float64, steps, width int)

//go:noescape
func addBySymbolVector(sum, x, y *float64, symbols *uint8, steps, width int)
