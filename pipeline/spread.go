package pipeline

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/trace"
)

// A known is a name or secret that was found in one place in a record. Its other
// mentions have no context to be found by, and go with it.
type known struct {
	text    string
	trace   string
	finding trace.Finding
}

// maxKnown bounds the values that are looked for all over a record.
const maxKnown = 64

// sureName is the confidence from which a name is looked for elsewhere.
const sureName = 0.85

func addKnown(all []known, traceID, text string, f trace.Finding) []known {
	add := func(text string) {
		if len(all) < maxKnown && !slices.ContainsFunc(all, func(k known) bool { return k.text == text && k.trace == traceID }) {
			all = append(all, known{text, traceID, f})
		}
	}
	switch value := text[f.Start:f.End]; {
	case f.Kind == "secret" && f.Confidence >= trace.Sure && len(value) >= 8 && len(value) <= 256 && strings.ContainsAny(value, "0123456789"):
		add(value)
	case f.Kind == people.KindName && f.Confidence >= sureName && len(value) <= 80:
		add(value)
		for part := range strings.FieldsSeq(value) {
			first, _ := utf8.DecodeRuneInString(part)
			if len(part) >= 4 && unicode.IsUpper(first) && !strings.HasSuffix(part, ".") && !word.IsEveryday(part) {
				add(strings.TrimRight(part, ","))
			}
		}
	}
	return all
}

// mentions appends a finding for each place where text has the value as a whole word.
func (k *known) mentions(dst []trace.Finding, text string) []trace.Finding {
	joins := func(at int) bool {
		return at >= 0 && at < len(text) && text[at] < utf8.RuneSelf && (unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	for at := 0; ; {
		n := strings.Index(text[at:], k.text)
		if n < 0 {
			return dst
		}
		f := k.finding
		f.Start, f.End = at+n, at+n+len(k.text)
		if at = f.End; k.text[0] >= utf8.RuneSelf || !joins(f.Start-1) && !joins(f.End) {
			dst = append(dst, f)
		}
	}
}
