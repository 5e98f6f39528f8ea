package batch

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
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

// plan lists the inputs and gives each a target that is no input.
func (j *Job) plan() (files []file, err error) {
	paths := j.Paths
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	output, _ := os.Stat(j.Output)
	intoFolder := output != nil && output.IsDir() || strings.HasSuffix(filepath.ToSlash(j.Output), "/")
	options := walk.Options{Hidden: true}
	if intoFolder { // an output file among the inputs is refused instead
		options.Skip = []string{j.Output}
	}
	for _, path := range paths {
		if path == "-" {
			info := statOf(j.Stdin)
			open := func() (io.ReadCloser, error) { return keepOpen(j.Stdin), nil }
			files = append(files, file{path: path, name: "stdin", info: info, live: info == nil || !info.Mode().IsRegular(), open: open})
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		name := filepath.Base(path)
		if info.IsDir() && len(paths) == 1 {
			name = ""
		}
		if info.IsDir() && os.SameFile(info, output) {
			return nil, fmt.Errorf("%s is an input; choose another folder for the output", j.Output)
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
		return nil, fmt.Errorf("%s has no files", strings.Join(paths, ", "))
	}
	return files, j.aim(files, intoFolder && j.Output != "")
}

// Inputs lists the files at paths, or stdin, for a command that reads them more
// than once. What is not a regular file is therefore kept in memory. None of them
// may be among the command's outputs, but an earlier HTML report in a folder is skipped.
func Inputs(paths []string, stdin io.Reader, outputs ...string) ([]pipeline.Input, error) {
	files, err := (&Job{Paths: paths, Stdin: stdin}).plan()
	if err != nil {
		return nil, err
	}
	var inputs []pipeline.Input
	for _, f := range files {
		isOutput := slices.ContainsFunc(outputs, func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && info.Mode().IsRegular() && os.SameFile(f.info, info)
		})
		switch {
		case isOutput && (f.path == "-" || slices.Contains(paths, f.path) || filepath.Ext(f.path) != ".html"):
			return nil, fmt.Errorf("%s is an input, and will not be overwritten; choose another output", position(f.path, 0))
		case isOutput:
			continue
		case f.path == "-" || f.live:
			f.open = buffered(f.open)
		}
		inputs = append(inputs, pipeline.Input{Name: position(f.path, 0), Open: f.open})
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

func (j *Job) aim(files []file, intoFolder bool) error {
	sources := map[string]string{}
	for i := range files {
		f := &files[i]
		if f.target = j.Output; j.Output == "-" {
			f.target = ""
		} else if intoFolder {
			f.target = filepath.Join(j.Output, f.name)
		}
		if other, taken := sources[f.target]; taken && intoFolder {
			return fmt.Errorf("%s and %s would both be written to %s", other, f.path, f.target)
		}
		sources[f.target] = f.path
	}
	if _, taken := sources[j.Report]; taken && j.Report != "" {
		return fmt.Errorf("the report and the output would both be written to %s", j.Report)
	} else if j.Report != "" {
		sources[j.Report] = ""
	}
	for target := range sources {
		info := statOf(j.Stdout)
		if target != "" {
			info, _ = os.Stat(target)
		}
		if info == nil || !info.Mode().IsRegular() {
			continue
		}
		if at := slices.IndexFunc(files, func(f file) bool { return os.SameFile(f.info, info) }); at >= 0 {
			return fmt.Errorf("%s is an input, and will not be overwritten; choose another output", position(files[at].path, 0))
		}
	}
	return nil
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
