package batch

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold a whole read of the engine's, so that a fast writer fills larger batches.
// Anything else stays as it is.
func widen(file *os.File) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
