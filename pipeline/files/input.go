// Package files lets the service read records from files and stdin, and write them
// to a file or stdout.
package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/vault"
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
		return read(ctx, t.root, consumer)
	}
	var failures []error
	err = fs.WalkDir(os.DirFS(t.root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(t.root, name)
		switch {
		case err != nil:
			failures = append(failures, err)
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || t.skips(path)):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			failures = append(failures, read(ctx, path, consumer))
		}
		return ctx.Err()
	})
	return errors.Join(append(failures, err)...)
}

// skips also covers what is neither a file nor a folder, such as a socket.
func (t tree) skips(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false // reported when it is opened
	}
	return !info.Mode().IsRegular() && !info.IsDir() || vault.IsPrivate(path, info) || slices.ContainsFunc(t.skip, func(skipped string) bool {
		other, err := os.Stat(skipped)
		return err == nil && os.SameFile(info, other)
	})
}

func read(ctx context.Context, path string, consumer delivery.Consumer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err = consumer.Consume(ctx, newSource(path, file)); ctx.Err() != nil {
		err = errors.New("stopped before the end")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
