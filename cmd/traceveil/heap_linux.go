package main

import "syscall"

// preferHugePages spares the heap's next 256 MiB a fault for every 4 KiB, where the kernel
// allows it. It marks garbage, since that is where the heap grows once it has been collected.
func preferHugePages() {
	for _, piece := range untouched(256 << 20) {
		_ = syscall.Madvise(piece, syscall.MADV_HUGEPAGE)
	}
}
