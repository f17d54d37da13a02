//go:build !linux

package resident

// ShedStartUp does nothing here.
func ShedStartUp() error { return nil }
