package batch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// CheckOutputs refuses an output that is one of the inputs, under whatever name, or is
// also another output. Empty paths are passed over.
func CheckOutputs(outputs, inputs []string) error {
	return newInputSet(nil, inputs).checkOutputs(outputs)
}

// An inputSet holds the regular files that a command reads, by inode.
type inputSet map[uint64][]file

func newInputSet(files []file, paths []string) inputSet {
	set := inputSet{}
	for _, f := range files {
		set.add(f)
	}
	for _, path := range paths {
		info, _ := os.Stat(path)
		set.add(file{path: path, info: info})
	}
	return set
}

func (s inputSet) add(f file) {
	if isRegular(f.info) {
		s[inode(f.info)] = append(s[inode(f.info)], f)
	}
}

func (s inputSet) check(output fs.FileInfo) error {
	if !isRegular(output) {
		return nil
	}
	for _, f := range s[inode(output)] {
		if os.SameFile(f.info, output) {
			return fmt.Errorf("%s is an input, and will not be overwritten; choose another output", position(f.path, 0))
		}
	}
	return nil
}

func (s inputSet) checkOutputs(outputs []string) error {
	here, _ := os.Getwd()
	taken := map[string]bool{}
	for _, path := range outputs {
		info, _ := os.Stat(path)
		if path == "" || info != nil && !isRegular(info) {
			continue
		}
		if err := s.check(info); err != nil {
			return err
		}
		full := filepath.Clean(path)
		if !filepath.IsAbs(full) {
			full = filepath.Join(here, path)
		}
		if taken[full] {
			return fmt.Errorf("two outputs would both be written to %s", path)
		}
		taken[full] = true
	}
	return nil
}

func isRegular(info fs.FileInfo) bool { return info != nil && info.Mode().IsRegular() }
