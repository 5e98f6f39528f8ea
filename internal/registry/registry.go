// Package registry carries the skills that are registered in the console to every worker.
//
// Each skill is an index file in a folder of the console's, and a copy of that file in the
// vault, as memory/skills/FILE in a [vault.Box]. So the state key opens it, as it does the
// skills in saved memory, and a worker needs no further key or permission.
package registry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/vault"
)

const (
	suffix = ".index.yaml"
	// complete is written to the folder of copies after them.
	complete = ".gitignore"
)

// A Registry is one process's view of the registered skills.
type Registry struct {
	Store vault.Store
	Key   vault.StateKey
	// Dir holds the skills that were registered here. They win over those in the vault.
	Dir string
	// Copies holds the vault's other skills, since an engine is built from files.
	Copies string

	fetched map[string]vault.Object // by file name; only Fetch uses it
}

// Files lists the indexes to protect, in the same order in every process.
func (r *Registry) Files() []string {
	files := indexes(r.Copies)
	maps.Copy(files, indexes(r.Dir))
	return slices.SortedFunc(maps.Values(files), func(a, b string) int { return cmp.Compare(filepath.Base(a), filepath.Base(b)) })
}

// indexes maps the names of a folder's index files to their paths.
func indexes(dir string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(dir) // there is none until a skill is registered
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			files[entry.Name()] = filepath.Join(dir, entry.Name())
		}
	}
	return files
}

func box(key vault.StateKey) vault.Box { return key.Box("skills") }

// Add registers a skill.
func (r *Registry) Add(ctx context.Context, s skill.Skill) error {
	var index bytes.Buffer
	if err := skill.Write(&index, []skill.Skill{s}); err != nil {
		return err
	}
	name := url.QueryEscape(s.Name) + suffix
	if err := r.put(ctx, vault.SkillsFolder+name, index.Bytes()); err != nil {
		return err
	}
	return write(ctx, r.Dir, name, index.Bytes())
}

func write(ctx context.Context, dir, name string, data []byte) error {
	folder, err := vault.OpenFolder(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Put(ctx, name, data), folder.Close())
}

func (r *Registry) put(ctx context.Context, key string, index []byte) error {
	return r.Store.Put(ctx, key, box(r.Key).Lock(key, index))
}

func (r *Registry) get(ctx context.Context, key string, with vault.StateKey) ([]byte, error) {
	locked, err := r.Store.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	return box(with).Unlock(key, locked)
}

// Share puts in the vault each file of Dir that it lacks or has in another form, as after
// an edit or an upgrade. A file that is no index stays here. It deletes nothing, so a lost
// disk takes no protection away.
func (r *Registry) Share(ctx context.Context) error {
	var errs []error
	for name, file := range indexes(r.Dir) {
		index, err := os.ReadFile(file)
		if shared, _ := r.get(ctx, vault.SkillsFolder+name, r.Key); err == nil && !bytes.Equal(shared, index) {
			if _, err = skill.ReadIndex(file); err == nil {
				err = r.put(ctx, vault.SkillsFolder+name, index)
			}
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// Relock locks under the state key each skill that lies under an earlier one.
func (r *Registry) Relock(ctx context.Context, earlier []vault.StateKey) error {
	keys, err := vault.Keys(ctx, r.Store, vault.SkillsFolder, suffix)
	for _, key := range keys {
		if _, unread := r.get(ctx, key, r.Key); !errors.Is(unread, vault.ErrDamaged) {
			continue
		}
		for _, old := range earlier {
			if index, unread := r.get(ctx, key, old); unread == nil {
				err = errors.Join(err, r.put(ctx, key, index))
			}
		}
	}
	return err
}

// Known reports whether Copies holds the outcome of an earlier Fetch, by any process.
func (r *Registry) Known() bool {
	_, err := os.Stat(filepath.Join(r.Copies, complete))
	return err == nil
}

// Fetch makes Copies agree with the vault, and reports whether [Registry.Files] or their
// content may have changed, even with an error. It is not for concurrent use.
func (r *Registry) Fetch(ctx context.Context) (changed bool, err error) {
	own, wanted := indexes(r.Dir), map[string]vault.Object{}
	for object, err := range r.Store.List(ctx, vault.SkillsFolder) {
		if err != nil {
			return false, err
		}
		if name := path.Base(object.Key); strings.HasSuffix(name, suffix) && own[name] == "" {
			wanted[name] = object
		}
	}
	have := indexes(r.Copies)
	for name, object := range wanted {
		if last := r.fetched[name]; have[name] != "" && last.Size == object.Size && last.Modified.Equal(object.Modified) {
			continue
		}
		if failed := r.copy(ctx, name); failed != nil {
			wanted[name], err = vault.Object{}, errors.Join(err, failed) // and the other skills still count
		} else {
			changed = true
		}
	}
	for name := range r.fetched {
		have[name] = filepath.Join(r.Copies, name) // which a process with the same folder may have removed
	}
	for name, file := range have {
		if _, ok := wanted[name]; !ok {
			if failed := os.Remove(file); !errors.Is(failed, fs.ErrNotExist) {
				err = errors.Join(err, failed)
			}
			changed = true
		}
	}
	if r.fetched = wanted; err == nil && !r.Known() {
		_ = write(ctx, r.Copies, complete, []byte("*\n")) // a worker with no skills needs no disk
	}
	return changed, err
}

func (r *Registry) copy(ctx context.Context, name string) error {
	index, err := r.get(ctx, vault.SkillsFolder+name, r.Key)
	if errors.Is(err, vault.ErrDamaged) {
		return fmt.Errorf("%w; start the console with this --state-key, or delete the object to give the skill up", err)
	} else if err != nil {
		return err
	}
	if err := write(ctx, r.Copies, name, index); err != nil {
		return fmt.Errorf("registered skills need a --data that can be written: %w", err)
	}
	return nil
}
