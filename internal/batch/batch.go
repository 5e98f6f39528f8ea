// Package batch runs the engine over files and folders: it finds the inputs,
// writes the outputs without ever touching an input, and tells the user how it went.
package batch

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A Job is one call of a command that reads traces from files.
type Job struct {
	Paths  []string // files, folders, or "-" for Stdin, which is also the default
	Output string   // a file or a folder; empty for Stdout
	Report string   // a file for the removals; empty for none
	Quiet  bool
	// Own lists the command's own files, such as its config and keys. They are never
	// overwritten, and are not taken for traces when they lie in a folder of them.
	Own []string

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A PathError is a mistake in the paths that a job was given. Nothing has been written.
type PathError struct{ error }

// Run does the job, and returns how many records and files could not be processed.
func (j *Job) Run(ctx context.Context, engine *pipeline.Engine) (failures int, err error) {
	files, intoFolder, err := j.list()
	if err == nil {
		err = j.aim(files, intoFolder)
	}
	if err != nil {
		return 0, PathError{err}
	}
	out := &outputs{stdout: j.Stdout, files: files, buffer: bufio.NewWriterSize(nil, 128<<10)}
	defer out.discard()
	report, err := openReport(j.Report)
	if err != nil {
		return 0, PathError{err}
	}
	defer report.discard()
	summary := newSummary(j.Stderr, j.Quiet, engine.Level(), files)

	inputs := make([]pipeline.Input, len(files))
	for i, f := range files {
		inputs[i] = pipeline.Input{Name: f.path, Open: f.open}
	}
	err = engine.Lend(ctx, inputs, func(results []pipeline.Result) error {
		for i := range results {
			r := &results[i]
			if r.Err != nil {
				failures++
				summary.problem(position(files[r.Input].path, r.Line), r.Err)
			}
			summary.add(r)
			if err := errors.Join(out.write(r), report.write(files[r.Input].path, r)); err != nil {
				return err
			}
		}
		summary.progress(results[len(results)-1].Input)
		return out.flush()
	})
	if errors.Is(err, context.Canceled) {
		if err = errors.New("interrupted; the file in progress was not written"); isLive(files) {
			err = nil // that is how a stream is ended
		}
	}
	if err == nil {
		err = errors.Join(out.commit(), report.commit())
	}
	if intoFolder && err == nil {
		summary.checkNames(ctx, engine, files)
	}
	summary.finish(err == nil)
	return failures, err
}

func nameOf(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

// position is fit to print, whatever the file is named.
func position(path string, line int) string {
	if line == 0 {
		return plain.Line(nameOf(path))
	}
	return fmt.Sprintf("%s:%d", plain.Line(nameOf(path)), line)
}

// A report lists removals, one JSON object a line. A nil report lists nothing.
type report struct {
	file   *File
	buffer *bufio.Writer
}

func openReport(path string) (*report, error) {
	if path == "" {
		return nil, nil
	}
	file, err := Create(path, 0o666)
	if err != nil {
		return nil, err
	}
	return &report{file, bufio.NewWriter(file)}, nil
}

func (r *report) write(path string, result *pipeline.Result) error {
	for i := 0; r != nil && i < len(result.Removals); i++ {
		err := json.NewEncoder(r.buffer).Encode(struct {
			File  string      `json:"file"`
			Line  int         `json:"line"`
			Route trace.Route `json:"route"`
			pipeline.Removal
		}{path, result.Line, result.Route, result.Removals[i]})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *report) commit() error {
	if r == nil {
		return nil
	}
	return errors.Join(r.buffer.Flush(), r.file.Commit())
}

func (r *report) discard() {
	if r != nil {
		r.file.Discard()
	}
}
