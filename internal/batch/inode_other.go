//go:build !unix

package batch

import "io/fs"

func inode(fs.FileInfo) uint64 { return 0 }
