//go:build unix

package batch

import (
	"io/fs"
	"syscall"
)

// inode is equal for all names of a file, and seldom for two files.
func inode(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
