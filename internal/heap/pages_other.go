//go:build !linux

package heap

type fresh struct{ pieces []uintptr }

func reserve() *fresh { return new(fresh) }

func (*fresh) ready(int) {}
