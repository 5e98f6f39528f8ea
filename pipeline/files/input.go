// Package files lets the service read records from files and stdin, and write them
// to a file or stdout.
package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/traceveil/traceveil/internal/walk"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

// Reader returns an input that reads r as records arrive.
func Reader(r io.Reader) delivery.Input { return stream{r} }

type stream struct{ io.Reader }

func (s stream) Run(ctx context.Context, consumer delivery.Consumer) error {
	return consumer.Consume(ctx, newSource("-", s.Reader))
}

// Open returns an input that reads a file, or each file in a folder, once. In a
// folder it passes over hidden entries, keys, data folders and the paths in skip.
func Open(path string, skip []string) (delivery.Input, error) {
	_, err := os.Stat(path)
	return tree{path, skip}, errors.Unwrap(err)
}

type tree struct {
	root string
	skip []string
}

// Run goes on after a file that it cannot read, and reports it at the end.
func (t tree) Run(ctx context.Context, consumer delivery.Consumer) error {
	info, err := os.Stat(t.root)
	if err != nil || !info.IsDir() {
		return read(ctx, t.root, consumer, false)
	}
	serial, isSerial := consumer.(delivery.Serial)
	if isSerial {
		consumer = serial.Series()
	}
	var failures []error
	for _, file := range walk.Folder(t.root, walk.Options{Skip: t.skip}) {
		if ctx.Err() != nil {
			failures = append(failures, ctx.Err())
			break
		}
		if file.Err == nil {
			file.Err = read(ctx, file.Path, consumer, isSerial)
		}
		failures = append(failures, file.Err)
	}
	if isSerial { // the source that was promised
		failures = append(failures, consumer.Consume(ctx, newSource(t.root, strings.NewReader(""))))
	}
	return errors.Join(failures...)
}

func read(ctx context.Context, path string, consumer delivery.Consumer, followed bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	source := newSource(path, file)
	source.followed = followed
	if err = consumer.Consume(ctx, source); ctx.Err() != nil {
		err = errors.New("stopped before the end")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
