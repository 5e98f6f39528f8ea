package skill

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// indexFile is the stored form of an index: YAML, so that its owner can edit it.
// It holds words and not hashes, and so outlives any change to how they are made.
type indexFile struct {
	Version int     `yaml:"traceveil_skill_index"`
	Skills  []Skill `yaml:"skills"`
}

const (
	indexVersion = 1
	indexHeader  = `# This file is as secret as the skills in it. Keep it out of repositories and logs.
# Add to or delete from numbers, names and terms. List under public what may be shown.
`
	maxFile = 8 << 20
)

// Write writes skills as an index file.
func Write(w io.Writer, skills []Skill) error {
	if _, err := io.WriteString(w, indexHeader); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(indexFile{indexVersion, skills}), encoder.Close())
}

// Read returns the skills at path: an index file, a prompt file, a skill's
// folder, or a folder that holds any of the last two.
func Read(path string) ([]Skill, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	read := readFile
	if info.IsDir() {
		read = readFolder
	}
	skills, err := read(path)
	if err == nil && len(skills) == 0 {
		err = fmt.Errorf("%s: no skill or prompt file found", path)
	}
	return skills, err
}

func readFile(path string) ([]Skill, error) {
	text, err := readText(path)
	switch {
	case err != nil || strings.TrimSpace(text) == "":
		return nil, err
	case IsIndex(text):
		return readIndex(path, text)
	case len(text) > maxFile:
		return nil, fmt.Errorf("%s: a skill's file may have at most 8 MiB", path)
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if strings.EqualFold(name, "skill") {
		name = folderName(filepath.Dir(path))
	}
	return []Skill{New(name, withoutHeader(text))}, nil
}

func folderName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Base(path)
}

// IndexHead is how much of a file [IsIndex] looks at.
const IndexHead = 4096

// IsIndex reports whether a file that starts with text is a skill index.
func IsIndex(text string) bool {
	return strings.Contains("\n"+text[:min(len(text), IndexHead)], "\ntraceveil_skill_index:")
}

// ReadIndex returns the skills of an index file, and an error for any other file.
func ReadIndex(path string) ([]Skill, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	if !IsIndex(text) {
		return nil, fmt.Errorf("%s: it is not a skill index", path)
	}
	return readIndex(path, text)
}

func readIndex(path, text string) ([]Skill, error) {
	var file indexFile
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	err := decoder.Decode(&file)
	if file.Version > indexVersion {
		return nil, fmt.Errorf("%s: index version %d needs a newer Traceveil", path, file.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file.Skills, nil
}

// visible lists a folder without its hidden entries and dependencies, following links.
func visible(folder string) (files, folders []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		if strings.HasPrefix(name, ".") && name != ".claude" && name != ".agents" || name == "node_modules" || name == "__pycache__" ||
			strings.HasPrefix(strings.ToUpper(name), "LICENSE") {
			continue
		}
		var info fs.FileInfo
		if info, err = os.Stat(path); err != nil {
			break
		} else if info.IsDir() {
			folders = append(folders, path)
		} else if info.Mode().IsRegular() {
			files = append(files, path)
		}
	}
	return files, folders, err
}

func isManifest(path string) bool { return strings.EqualFold(filepath.Base(path), "SKILL.md") }

func readFolder(folder string) (skills []Skill, err error) {
	files, folders, err := visible(folder)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, isManifest) {
		var text strings.Builder
		err := gather(&text, folder)
		return []Skill{New(folderName(folder), text.String())}, err
	}
	for i, path := range append(files, folders...) {
		read := readFile
		if i >= len(files) {
			read = readFolder
		}
		more, err := read(path)
		if err != nil {
			return nil, err
		}
		skills = append(skills, more...)
	}
	return skills, nil
}

// gather appends the text of a skill's files, its scripts as fenced code.
func gather(dst *strings.Builder, folder string) error {
	files, folders, err := visible(folder)
	if err != nil {
		return err
	}
	for _, path := range files {
		text, err := readText(path)
		switch ext := strings.ToLower(filepath.Ext(path)); {
		case err != nil:
			return err
		case len(text) > maxFile:
			return fmt.Errorf("%s: a skill's file may have at most 8 MiB", path)
		case text == "":
		case ext == ".md" || ext == ".txt":
			fmt.Fprintf(dst, "%s\n\n", strings.TrimSpace(withoutHeader(text)))
		default:
			fmt.Fprintf(dst, "```\n%s\n```\n\n", strings.TrimSpace(strings.ReplaceAll(text, "```", "")))
		}
	}
	for _, path := range folders {
		if err := gather(dst, path); err != nil {
			return err
		}
	}
	return nil
}

// readText returns a file's text with plain line ends, or "" for an image or other binary file.
func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if !utf8.Valid(data) {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", err
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}

// withoutHeader drops a skill's front matter. That describes the field, to anyone
// who lists the skills, and must not make every trace from the field suspect.
func withoutHeader(text string) string {
	head := text[:min(len(text), 3000)]
	before, rest, ok := strings.Cut(head, "---")
	header, _, closed := strings.Cut(rest, "---")
	if !ok || !closed || len(before) > 300 || !strings.Contains(header, "description:") {
		return text
	}
	return text[len(before)+len(header)+6:]
}
