// Package store keeps models and results, in ConfigMaps and in directories.
package store

import "slices"

// Retain returns the digests to keep, in the order given, which is newest
// first: the first keep of them, and the protected ones.
func Retain(digests []string, keep int, protected ...string) []string {
	var retained []string
	for age, digest := range digests {
		if age < keep || slices.Contains(protected, digest) {
			retained = append(retained, digest)
		}
	}
	return retained
}
