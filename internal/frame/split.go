package frame

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/escape"
)

// maxPlainFrame is how much plain text goes into one frame.
const maxPlainFrame = 64 << 10

// A splitter cuts text into frames: a JSON value with the rest of its last line,
// a server-sent event, a part of a data stream, or a run of plain lines. Frames keep their line ends, so
// that together they are the text.
type splitter struct {
	// The scan of an unfinished document, so that more text resumes it.
	scanned, depth int
	last           byte // the last byte that was not white space

	// given is how much of a run of plain lines has gone out as frames, if the input stopped in it.
	given int

	// Of the last frame:
	oneLine bool // it is known to be a single line
	isPlain bool // it is plain lines, and no events
	resumes bool // it goes on with the run
}

// next returns the length of the first frame of s, or 0 if that depends on text
// still to come. After a 0 it must be given the same text, grown. Unless the input
// is at its end, s is whole lines.
func (sp *splitter) next(s string, atEnd bool) int {
	if sp.oneLine, sp.isPlain, sp.resumes = false, false, false; sp.scanned > 0 {
		return sp.document(s, atEnd)
	}
	if sp.given > 0 {
		if end := runEnd(s, 0, maxPlainFrame-sp.given, false); end > 0 {
			sp.isPlain, sp.resumes = true, true
			return end
		}
	}
	first := 0 // blank lines go with what follows them
	for first < len(s) && (s[first] == '\n' || s[first] == '\r') {
		first++
	}
	end := ascii.LineEnd(s, first)
	start, stop := ascii.Trim(s, first, end)
	line := s[start:stop]
	switch kind := KindOf(line); {
	case strings.HasPrefix(line, `{"`) && strings.HasSuffix(line, "}") && !goesOn(s[end:]):
		sp.oneLine = first == 0
		return end
	case kind == JSON:
		sp.scanned, sp.depth, sp.last = start, 0, '['
		return sp.document(s, atEnd)
	case kind == Event && line[0] == 'e':
		return eventEnd(s, end)
	case kind != Plain:
		return end
	}
	inEvents := strings.HasPrefix(s[start:], DataField)
	sp.isPlain = !inEvents && start < stop
	return runEnd(s, end, maxPlainFrame, inEvents)
}

// took notes that the last frame, of n bytes, has gone out.
func (sp *splitter) took(n int) {
	if !sp.resumes {
		sp.given = 0
	}
	if sp.isPlain {
		sp.given += n
	}
}

// runEnd returns where the plain lines from end on stop, or the first line end from limit on.
func runEnd(s string, end, limit int, inEvents bool) int {
	for end < min(len(s), limit) {
		next := ascii.LineEnd(s, end)
		if line := s[end:next]; KindOf(line) != Plain || !inEvents && strings.HasPrefix(line, DataField) {
			break
		}
		end = next
	}
	return end
}

// goesOn reports whether s can only be the rest of a JSON value.
func goesOn(s string) bool {
	c, _ := ascii.Peek(s, 0)
	return c == ',' || c == ']' || c == '}'
}

// document follows brackets across lines. A line that stops inside a string, or
// is followed by what can only be a new record, was cut short and ends the frame.
func (sp *splitter) document(s string, atEnd bool) int {
	for sp.scanned < len(s) {
		from, end := sp.scanned, ascii.LineEnd(s, sp.scanned)
		if c := s[from]; sp.depth > 0 && (c == '{' && strings.IndexByte("[,:", sp.last) < 0 || ascii.Is(c, ascii.Letter|ascii.Digit) && sp.last != ',' && sp.last != '[') {
			return sp.finish(from)
		}
		for i := from; i < end; i++ {
			switch c := s[i]; c {
			case ' ', '\t', '\r', '\n':
				continue
			case '"', '\'':
				if i = escape.ClosingQuote(s[:end], i+1, c); i == end {
					return sp.finish(end)
				}
			case '{', '[':
				sp.depth++
			case '}', ']':
				sp.depth--
			}
			sp.last = s[i]
		}
		if sp.scanned = end; sp.depth <= 0 {
			return sp.finish(end)
		}
	}
	if atEnd {
		return sp.finish(len(s))
	}
	return 0
}

func (sp *splitter) finish(length int) int {
	*sp = splitter{}
	return length
}

// Split cuts a whole text into frames. There is always at least one.
func Split(text string) []string {
	var frames []string
	var sp splitter
	for text = strings.TrimPrefix(text, "\uFEFF"); ; {
		n := sp.next(text, true)
		frames = append(frames, text[:n])
		if text = text[n:]; text == "" {
			return frames
		}
	}
}
