package gate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/pipeline"
)

// Load reads the cases in files, and in the .jsonl and .cases files at the top of
// folders. Their canaries are made from seed.
func Load(paths []string, seed uint64) (cases []*Case, err error) {
	for _, path := range paths {
		files, err := caseFiles(path)
		if err != nil {
			return nil, err
		}
		before := len(cases)
		for _, file := range files {
			if cases, err = loadFile(cases, file, seed); err != nil {
				return nil, err
			}
		}
		if len(cases) == before {
			return nil, fmt.Errorf("%s has no cases", path)
		}
	}
	return cases, nil
}

// Files lists the files that cases were read from.
func Files(cases []*Case) (files []string) {
	for _, c := range cases {
		files = append(files, c.origin[:strings.LastIndexByte(c.origin, ':')], c.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func caseFiles(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); !entry.IsDir() && (ext == ".jsonl" || ext == ".cases") {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}

func loadFile(cases []*Case, path string, seed uint64) ([]*Case, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, err
	}
	data = bytes.ReplaceAll(data, []byte("\n\uFEFF"), []byte("\n")) // of files that were joined
	decoder, lines := json.NewDecoder(bytes.NewReader(data)), map[string]int{}
	for line, start := 1, 0; ; {
		rest := bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n")
		if len(rest) == 0 {
			return cases, nil
		}
		next := len(data) - len(rest)
		line, start = line+bytes.Count(data[start:next], []byte("\n")), next
		c := &Case{origin: fmt.Sprintf("%s:%d", path, line)}
		if err := c.decode(decoder, filepath.Dir(path), seed); err != nil {
			return nil, fmt.Errorf("%s: %w", c.origin, err)
		}
		if first, ok := lines[c.ID]; ok {
			return nil, fmt.Errorf("%s: the id %q is already used on line %d", c.origin, c.ID, first)
		}
		lines[c.ID], cases = line, append(cases, c)
	}
}

func (c *Case) decode(decoder *json.Decoder, folder string, seed uint64) (err error) {
	var raw json.RawMessage
	if err = decoder.Decode(&raw); err == nil {
		err = json.Unmarshal(raw, c)
	}
	if err != nil {
		return reword(err)
	}
	if err := cmp.Or(
		checkKeys(gjson.ParseBytes(raw), "gone", "kept", "category", "level", "protect", "gateway"),
		checkKeys(gjson.GetBytes(raw, "gateway"), "caller", "path", "reply", "unsent", "sent", "refusal", "flags"),
		c.check(),
	); err != nil {
		return err
	}
	c.Category = cmp.Or(strings.TrimSpace(c.Category), defaultCategory)
	for _, path := range []*string{&c.File, &c.Protect} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(folder, *path)
		}
	}
	if c.File != "" {
		if c.Input, err = readTrace(c.File); err != nil {
			return fmt.Errorf("file: %w", err)
		}
	}
	if _, err := os.Stat(c.Protect); c.Protect != "" && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("protect: %s does not exist", c.Protect)
	}
	return c.fillCanaries(seed)
}

// checkKeys refuses a field that is given twice or misspelt, since what it asks for
// would go untested. Other fields are the author's own.
func checkKeys(object gjson.Result, optional ...string) (err error) {
	absent := slices.DeleteFunc(optional, func(name string) bool { return object.Get(name).Exists() })
	seen := map[string]bool{}
	object.ForEach(func(key, _ gjson.Result) bool {
		name := strings.ToLower(key.Str)
		if meant := wordset.Meant(name, absent); meant != "" && name != "project" {
			err = fmt.Errorf("unknown field %q (did you mean %q?)", key.Str, meant)
		} else if seen[name] {
			err = errors.New("a case has a field twice")
		}
		seen[name] = true
		return err == nil
	})
	return err
}

// reword replaces the decoder's errors, which may quote the case.
func reword(err error) error {
	_, malformed := errors.AsType[*json.SyntaxError](err)
	wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case malformed || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the case that starts here is not valid JSON, or is cut short")
	case mistyped && wrong.Field == "":
		return errors.New("a case must be a JSON object; write one after another, not in a list")
	case mistyped:
		return fmt.Errorf("%s has the wrong type", wrong.Field)
	}
	return err
}

// readTrace returns the text of a file, with gzip, UTF-16 and a byte-order mark undone.
func readTrace(path string) (text, error) {
	records, err := readRecords(pipeline.Input{Open: func() (io.ReadCloser, error) { return os.Open(path) }}, math.MaxInt)
	return text(strings.Join(records, "")), err
}

// readRecords returns an input's records, until they come to limit bytes or one is too large.
func readRecords(input pipeline.Input, limit int) (records []string, err error) {
	src, err := input.Open()
	if err != nil {
		return nil, err
	}
	defer src.Close()
	for reader, size := frame.NewReader(src, -1), 0; ; {
		frames, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, err
		}
		for _, f := range frames {
			if f.Err != nil {
				return records, f.Err
			}
			if records, size = append(records, f.Text), size+len(f.Text); size >= limit {
				return records, nil
			}
		}
	}
}
