package batch

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/traceveil/traceveil/internal/walk"
	"github.com/traceveil/traceveil/pipeline"
)

// A file is one input, and where its output goes.
type file struct {
	path   string
	name   string // within the folder that it was found in
	info   fs.FileInfo
	live   bool   // a pipe or a terminal
	target string // empty for standard output
	open   func() (io.ReadCloser, error)
}

// list finds the inputs, and whether each gets a file of its own in the folder Output.
func (j *Job) list() (files []file, intoFolder bool, err error) {
	paths := j.Paths
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	output, _ := os.Stat(j.Output)
	intoFolder = output != nil && output.IsDir() || strings.HasSuffix(filepath.ToSlash(j.Output), "/")
	options := walk.Options{Hidden: true, Skip: slices.Clip(j.Own), LinkedFolder: j.notFollowed}
	if intoFolder { // an output file among the inputs is refused instead
		options.Skip = append(options.Skip, j.Output)
	}
	for _, path := range paths {
		if path == "-" {
			info := statOf(j.Stdin)
			open := func() (io.ReadCloser, error) { return keepOpen(j.Stdin), nil }
			files = append(files, file{path: path, name: "stdin", info: info, live: !isRegular(info), open: open})
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, false, err
		}
		name := filepath.Base(path)
		if info.IsDir() && len(paths) == 1 {
			name = ""
		}
		if info.IsDir() && os.SameFile(info, output) {
			return nil, false, fmt.Errorf("%s is an input; choose another folder for the output", j.Output)
		}
		found := []walk.File{{Path: path, Info: info}}
		if info.IsDir() {
			found = walk.Folder(path, options)
		}
		for _, f := range found {
			f.Name = filepath.Join(name, f.Name)
			files = append(files, newFile(f))
		}
		intoFolder = intoFolder || (info.IsDir() || len(paths) > 1) && output == nil && filepath.Ext(j.Output) == ""
	}
	if len(files) == 0 {
		return nil, false, fmt.Errorf("%s has no files", strings.Join(paths, ", "))
	}
	return files, intoFolder, nil
}

func (j *Job) notFollowed(link string) {
	fmt.Fprintf(j.Stderr, "traceveil: %s is a link to a folder, and is read only if you name it\n", position(link, 0))
}

// Inputs lists the job's files for a command that reads them more than once. What is
// not a regular file is therefore kept in memory. None of them may be among the
// command's outputs, but an earlier HTML report in a folder is skipped.
func (j *Job) Inputs(outputs ...string) ([]pipeline.Input, error) {
	files, _, err := j.list()
	if err != nil {
		return nil, err
	}
	earlier := newInputSet(nil, outputs)
	files = slices.DeleteFunc(files, func(f file) bool {
		return filepath.Ext(f.path) == ".html" && !slices.Contains(j.Paths, f.path) && earlier.check(f.info) != nil
	})
	if err := newInputSet(files, j.Own).checkOutputs(outputs); err != nil {
		return nil, err
	}
	var inputs []pipeline.Input
	for _, f := range files {
		if f.path == "-" || f.live {
			f.open = buffered(f.open)
		}
		inputs = append(inputs, pipeline.Input{Name: nameOf(f.path), Open: f.open})
	}
	return inputs, nil
}

func buffered(open func() (io.ReadCloser, error)) func() (io.ReadCloser, error) {
	read := sync.OnceValues(func() ([]byte, error) {
		r, err := open()
		if err != nil {
			return nil, err
		}
		defer r.Close()
		return io.ReadAll(r)
	})
	return func() (io.ReadCloser, error) {
		data, err := read()
		return io.NopCloser(bytes.NewReader(data)), err
	}
}

// newFile is an input that was named, or found in a folder.
func newFile(found walk.File) file {
	live := found.Err == nil && !found.Info.Mode().IsRegular()
	return file{path: found.Path, name: found.Name, info: found.Info, live: live, open: func() (io.ReadCloser, error) {
		if found.Err != nil {
			return nil, found.Err
		}
		if live {
			return os.Open(found.Path)
		}
		return os.OpenFile(found.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // which spares four system calls
	}}
}

// aim gives each file a target that is no input.
func (j *Job) aim(files []file, intoFolder bool) error {
	inputs := newInputSet(files, j.Own)
	if j.Output == "" || j.Output == "-" {
		return cmp.Or(inputs.check(statOf(j.Stdout)), inputs.checkOutputs([]string{j.Report}))
	}
	sources := map[string]string{}
	for i := range files {
		f := &files[i]
		if f.target = j.Output; intoFolder {
			f.target = filepath.Join(j.Output, f.name)
		}
		if other, taken := sources[f.target]; taken && intoFolder {
			return fmt.Errorf("%s and %s would both be written to %s", other, f.path, f.target)
		}
		sources[f.target] = f.path
	}
	return inputs.checkOutputs(append(slices.Sorted(maps.Keys(sources)), j.Report))
}

// isLive reports whether the first input is a pipe or a terminal.
func isLive(files []file) bool { return files[0].live }

func statOf(stream any) fs.FileInfo {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			return info
		}
	}
	return nil
}

// keepOpen lets the engine see that a redirected input is a file, but not close it.
func keepOpen(r io.Reader) io.ReadCloser {
	if file, ok := r.(*os.File); ok {
		widen(file)
		return unclosed{file}
	}
	return io.NopCloser(r)
}

type unclosed struct{ *os.File }

func (unclosed) Close() error { return nil }
