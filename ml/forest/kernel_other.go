//go:build !amd64 || purego

package forest

func bestCut(keys []key, samples []sample, t *trial) cut { return bestCutGo(keys, samples, t) }

func differences(keys []key, samples []sample) uint32 { return differencesGo(keys, samples) }

func partition(keys []key, from, to []sample, c cut) (left int, low, high key) {
	return partitionGo(keys, from, to, c)
}

func descend(w *walk, cursors []cursor) int { return descendGo(w, cursors) }
