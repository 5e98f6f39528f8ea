package heap

import "syscall"

// preferHugePages spares the heap's next 256 MiB a fault for every 4 KiB, where the kernel
// allows it. It marks garbage, since that is where the heap grows once it has been collected.
func preferHugePages() {
	for range 64 { // in pieces: the runtime clears all of an allocation that starts on a used page
		_ = syscall.Madvise(make([]byte, 4<<20), syscall.MADV_HUGEPAGE)
	}
}
