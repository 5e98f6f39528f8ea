//go:build !linux

package heap

type fresh []uintptr

func reserve() fresh { return nil }

func (fresh) ready(int) {}
