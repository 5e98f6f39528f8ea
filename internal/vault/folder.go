package vault

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"strings"
)

// Partial ends the name of a file that [Folder.Put] has not finished.
const Partial = ".partial"

// A Folder is a [Store] on the local disk. No key can reach outside it.
type Folder struct{ root *os.Root }

// OpenFolder opens the folder at dir, making it if needed.
func OpenFolder(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Folder{root}, nil
}

// Close releases the folder.
func (f *Folder) Close() error { return f.root.Close() }

// Put writes beside the object and renames, so a crash can leave a file ending
// in [Partial] but never half an object. List shows such files, so that expiry
// removes them.
func (f *Folder) Put(_ context.Context, key string, data []byte) error {
	// Any process's [Folder.Delete] may take the folder away while it is empty.
	const tries = 16
	err := fs.ErrNotExist
	for try := 0; try < tries && errors.Is(err, fs.ErrNotExist); try++ {
		if err = f.makeDir(path.Dir(key)); err == nil {
			err = f.place(key, data, (*os.File).Sync)
		}
	}
	if err != nil {
		return err
	}
	if err := f.sync(path.Dir(key)); !errors.Is(err, fs.ErrNotExist) { // or else the object is already deleted
		return err
	}
	return nil
}

// Jot is Put without the wait for the disk, for a key in a folder that exists. The
// object outlives a crash of the program, and a power cut only after [Folder.Flush].
func (f *Folder) Jot(key string, data []byte) error {
	return f.place(key, data, func(*os.File) error { return nil })
}

// Flush waits until an object that was jotted is on the disk.
func (f *Folder) Flush(key string) error { return errors.Join(f.sync(key), f.sync(path.Dir(key))) }

func (f *Folder) place(key string, data []byte, finish func(*os.File) error) error {
	partial := key + "." + rand.Text() + Partial
	if err := f.write(partial, data, finish); err != nil {
		return err
	}
	if err := f.root.Rename(partial, key); err != nil {
		return errors.Join(err, f.root.Remove(partial))
	}
	return nil
}

// write makes a new file. It leaves nothing on failure.
func (f *Folder) write(name string, data []byte, finish func(*os.File) error) error {
	file, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, finish(file), file.Close()); err != nil {
		return errors.Join(err, f.root.Remove(name))
	}
	return nil
}

// makeDir is MkdirAll that survives a power cut.
func (f *Folder) makeDir(dir string) error {
	if _, err := f.root.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == "." {
		return err
	}
	if err := f.makeDir(path.Dir(dir)); err != nil {
		return err
	}
	if err := f.root.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return f.sync(path.Dir(dir))
}

func (f *Folder) sync(name string) error {
	file, err := f.root.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Get implements [Store].
func (f *Folder) Get(_ context.Context, key string) ([]byte, error) {
	return f.root.ReadFile(key)
}

// Stat describes an object without reading it.
func (f *Folder) Stat(key string) (fs.FileInfo, error) { return f.root.Stat(key) }

// List implements [Store].
func (f *Folder) List(_ context.Context, folder string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		start := path.Clean(strings.TrimSuffix(folder, "/"))
		err := fs.WalkDir(f.root.FS(), start, func(key string, entry fs.DirEntry, err error) error {
			var info fs.FileInfo
			if err == nil {
				info, err = entry.Info()
			}
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return nil // never written, or deleted during the walk
			case err != nil:
				return err
			case !info.IsDir() && !yield(Object{key, info.Size(), info.ModTime()}, nil):
				return fs.SkipAll
			}
			return nil
		})
		if err != nil {
			yield(Object{}, err)
		}
	}
}

// Delete also removes the object's folder once that is empty.
func (f *Folder) Delete(_ context.Context, key string) error {
	if err := f.root.Remove(key); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_ = f.root.Remove(path.Dir(key)) // fails while other objects remain
	return nil
}
