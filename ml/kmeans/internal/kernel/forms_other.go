//go:build purego || !amd64

package kernel

func vectorForms() []Form { return nil }
