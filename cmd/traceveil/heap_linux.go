package main

import "syscall"

// preferHugePages spares the memory a fault for every 4 KiB, where the kernel allows it.
func preferHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
