//go:build purego || !(amd64 || arm64)

package kernel

func vectorForms() []*Form { return nil }
