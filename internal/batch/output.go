package batch

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/pipeline"
)

// A File appears under its name only once it is complete.
type File struct {
	*os.File
	target string // empty once it has its name, and for a device or a pipe
}

// Create starts a file, and the folders above it. If it replaces a file, it gets no
// permission that the old one lacked, and a link to that file stays a link.
func Create(path string, mode fs.FileMode) (*File, error) {
	if info, err := os.Stat(path); err == nil {
		if !isRegular(info) {
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			return &File{File: file}, err
		}
		for _, stream := range []*os.File{os.Stdout, os.Stderr} { // named as /dev/stdout, and sent to a file
			if os.SameFile(info, statOf(stream)) {
				return &File{File: stream}, nil
			}
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
		mode &= info.Mode()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".traceveil-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil { // under the name that the user knows
		return nil, &fs.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)}
	}
	return &File{file, path}, nil
}

// Close leaves standard output and standard error open.
func (f *File) Close() error {
	if f.File == os.Stdout || f.File == os.Stderr {
		return nil
	}
	return f.File.Close()
}

// Write makes a file with the given content, or leaves none.
func Write(path string, mode fs.FileMode, content func(io.Writer) error) error {
	file, err := Create(path, mode)
	if err != nil {
		return err
	}
	defer file.Discard()
	buffer := bufio.NewWriter(file)
	if err := errors.Join(content(buffer), buffer.Flush()); err != nil {
		return err
	}
	return file.Commit()
}

// Commit closes the file and gives it its name.
func (f *File) Commit() error {
	if err := f.Close(); err != nil {
		return err
	}
	return f.show()
}

// show gives the file its name, complete or not.
func (f *File) show() error {
	if f.target == "" {
		return nil
	}
	err := os.Rename(f.Name(), f.target)
	if err == nil {
		f.target = ""
	}
	return err
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	if _ = f.Close(); f.target != "" {
		_ = os.Remove(f.Name())
	}
}

// outputs writes results to the targets of their inputs.
type outputs struct {
	stdout io.Writer
	files  []file
	buffer *bufio.Writer

	opened   bool
	input    int
	file     *File
	zipper   *gzip.Writer
	openLine bool // the last byte written was not a line end
}

func (o *outputs) write(r *pipeline.Result) error {
	if r.Err != nil && len(r.Data) == 0 { // an input that cannot be read leaves an earlier output as it is
		return nil
	}
	if target := o.files[r.Input].target; !o.opened || target != o.files[o.input].target {
		if err := errors.Join(o.commit(), o.open(target)); err != nil {
			return err
		}
	}
	if len(r.Data) == 0 {
		o.input = r.Input
		return nil
	}
	if o.openLine && r.Line == 1 { // two files in one output must not share a line
		_ = o.buffer.WriteByte('\n')
	}
	o.input, o.openLine = r.Input, r.Data[len(r.Data)-1] != '\n' && !frame.IsBinary(string(r.Data[:min(len(r.Data), 4096)]))
	_, err := o.buffer.Write(r.Data)
	return err
}

func (o *outputs) open(target string) (err error) {
	w := o.stdout
	if target != "" {
		if o.file, err = Create(target, 0o666); err != nil {
			o.file = nil
			return err
		}
		if isLive(o.files) { // the input may never end
			if err := o.file.show(); err != nil {
				return err
			}
		}
		if w = o.file; filepath.Ext(target) == ".gz" {
			o.zipper = gzip.NewWriter(o.file)
			w = o.zipper
		}
	}
	o.buffer.Reset(w)
	o.opened, o.openLine = true, false
	return nil
}

func (o *outputs) flush() error { return o.buffer.Flush() }

func (o *outputs) commit() error {
	err := o.flush()
	if o.zipper != nil && err == nil {
		err = o.zipper.Close()
	}
	if o.file != nil && err == nil {
		err = o.file.Commit()
	}
	o.discard()
	return err
}

func (o *outputs) discard() {
	if o.file != nil {
		o.file.Discard()
	}
	o.file, o.zipper = nil, nil
}
