package evidence

import (
	"path"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/skill"
)

// notInPath marks the bytes that no path of interest has.
var notInPath = ascii.Set(" \t\n\"'`=()<>|{},;?*$")

// IsPath reports whether all of text is the path of a file or folder.
func IsPath(text string) bool {
	if len(text) < 3 || len(text) > 300 || ascii.Has(text, &notInPath) {
		return false
	}
	switch {
	case strings.Contains(text, "://"):
		return false
	case skill.IsFile(text):
		return true
	case ascii.IsDigit(text[0]), text[0] == '/' && ascii.IsDigit(text[1]): // a fraction or a date
		return false
	case text[0] == '/', text[1:3] == `:\`, strings.HasSuffix(text, "/"), ascii.HasAnyPrefix(text, "./", "../", "~/"):
		return true
	}
	return strings.Count(text, "/") >= 2 && !strings.ContainsAny(text, digits+"+")
}

// maxPaths bounds the paths kept from one text: a listing is not evidence of anything.
const maxPaths = 8

// paths appends the file paths that stand in text from at. In a short text, a file's name is enough.
func paths(dst []Span, text string, at int) []Span {
	const breaks = ascii.Spaces + "\"'`(),;<>=[]{}"
	mark := byte('/')
	if len(text)-at <= maxLine {
		mark = '.'
	}
	for count := 0; count < maxPaths; {
		n := strings.IndexByte(text[at:], mark)
		if n < 0 {
			break
		}
		word := Span{Start: at + strings.LastIndexAny(text[at:at+n], breaks) + 1, End: at + n}
		if length := strings.IndexAny(text[word.End:], breaks); length >= 0 {
			word.End += length
		} else {
			word.End = len(text)
		}
		at = word.End
		word.End = word.Start + len(strings.TrimRight(word.In(text), ".:"))
		name := word.In(text)
		isRepeat := func(s Span) bool { return s.In(text) == name }
		if IsPath(name) && path.Ext(name) != "" && (strings.Contains(name, "/") || ascii.At(text, at) != '(') && !slices.ContainsFunc(dst[len(dst)-count:], isRepeat) {
			dst, count = append(dst, word), count+1
		}
	}
	return dst
}
