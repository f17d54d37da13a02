//go:build !purego

package forest

import "golang.org/x/sys/cpu"

var vectorized = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

func bestCut(keys []key, samples []sample, t *trial) (c cut) {
	if !vectorized {
		return bestCutGo(keys, samples, t)
	}
	bestCutAVX2(&keys[0], samples, t, &c)
	return c
}

func differences(keys []key, samples []sample) uint32 {
	if !vectorized {
		return differencesGo(keys, samples)
	}
	return differencesAVX2(&keys[0], samples)
}

func partition(keys []key, from, to []sample, c cut) (left int, low, high key) {
	if !vectorized {
		return partitionGo(keys, from, to, c)
	}
	return partitionAVX2(&keys[c.view], from, &to[0], c.key)
}

func descend(w *walk, cursors []cursor) int {
	if !vectorized {
		return descendGo(w, cursors)
	}
	return descendBMI2(w, cursors)
}

//go:noescape
func bestCutAVX2(keys *key, samples []sample, t *trial, best *cut)

//go:noescape
func differencesAVX2(keys *key, samples []sample) uint32

//go:noescape
func partitionAVX2(keys *key, from []sample, to *sample, threshold key) (left int, low, high key)

//go:noescape
func descendBMI2(w *walk, cursors []cursor) int
