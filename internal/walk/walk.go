// Package walk finds the traces in a folder, for every command that reads one.
package walk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/vault"
)

// AdminSecret is the name of the file with the local admin's credential. The folder
// that is being read may itself be a data folder.
const AdminSecret = "admin.secret"

// A File is an input.
type File struct {
	Path string
	Name string // within the folder
	Info fs.FileInfo
	// Err says why the entry, which may be a folder, cannot be read. Info may then be nil.
	Err error
}

// Options say what else to pass over.
type Options struct {
	Hidden bool     // also read names that start with a dot
	Skip   []string // files and folders, under any name
	// LinkedFolder, if set, is told of each link to a folder. Those are not followed.
	LinkedFolder func(path string)
}

// Folder lists the regular files under dir, and links to such files. It passes over keys,
// skill indexes, data folders, .git and links to folders. A folder's own files come before
// its subfolders', so that a session is read before the logs of its sub-agents.
func Folder(dir string, options Options) []File {
	w := walker{Options: options}
	for _, path := range options.Skip {
		if info, err := os.Stat(path); err == nil {
			w.skip = append(w.skip, info)
		}
	}
	w.add(File{Path: dir})
	return w.files
}

type walker struct {
	Options
	skip  []fs.FileInfo
	files []File
}

func (w *walker) add(folder File) {
	entries, err := os.ReadDir(folder.Path)
	if folder.Err = err; err != nil {
		w.files = append(w.files, folder)
	}
	var folders []File
	for _, entry := range entries {
		if w.skipsName(entry.Name()) {
			continue
		}
		f := File{Path: filepath.Join(folder.Path, entry.Name()), Name: filepath.Join(folder.Name, entry.Name())}
		switch f.Info, f.Err = os.Stat(f.Path); {
		case errors.Is(f.Err, fs.ErrNotExist): // a link to nothing, or a log that was just rotated
		case f.Err == nil && w.skips(f):
		case f.Err != nil || f.Info.Mode().IsRegular():
			w.files = append(w.files, f)
		case entry.IsDir():
			folders = append(folders, f)
		case f.Info.IsDir() && w.LinkedFolder != nil:
			w.LinkedFolder(f.Path)
		}
	}
	for _, f := range folders {
		w.add(f)
	}
}

func (w *walker) skipsName(name string) bool {
	return strings.HasPrefix(name, ".") && (!w.Hidden || name == ".git" || name == ".DS_Store" || strings.HasPrefix(name, ".traceveil"))
}

func (w *walker) skips(f File) bool {
	return vault.IsPrivate(f.Path, f.Info) || f.Info.Name() == AdminSecret || isSkillIndex(f) ||
		slices.ContainsFunc(w.skip, func(other fs.FileInfo) bool { return os.SameFile(f.Info, other) })
}

// isSkillIndex opens only YAML files, so that a folder of traces costs no more to list.
func isSkillIndex(f File) bool {
	if ext := filepath.Ext(f.Path); ext != ".yaml" && ext != ".yml" || !f.Info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return false // whoever reads it next reports that
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, skill.IndexHead))
	return skill.IsIndex(strings.TrimPrefix(string(head), "\ufeff"))
}
