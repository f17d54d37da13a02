//go:build !linux

package agent

// ShedStartUp does nothing here.
func ShedStartUp() error { return nil }
