//go:build !linux

package batch

import "os"

func widen(*os.File) {}
