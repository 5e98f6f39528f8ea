package format

import "strings"

// maxPlainFrame is how much plain text goes into one frame.
const maxPlainFrame = 64 << 10

// startsJSON reports whether s starts like a JSON object or list, and unlike
// "[INFO] ready" or "{braces in prose}".
func startsJSON(s string) bool {
	if s == "" || s[0] != '{' && s[0] != '[' {
		return false
	}
	next, _ := trim(s, 1, len(s))
	return !strings.HasPrefix(s, fieldOpen) && (next == len(s) || strings.IndexByte(`"'{[}]`, s[next]) >= 0)
}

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
		if _, known := isScrap(s); !known && !atEnd && startsJSON(s) {
			return 0
		}
	}
	first := 0 // blank lines go with what follows them
	for first < len(s) && (s[first] == '\n' || s[first] == '\r') {
		first++
	}
	end := LineEnd(s, first)
	start, stop := trim(s, first, end)
	switch line := s[start:stop]; {
	case strings.HasPrefix(line, `{"`) && strings.HasSuffix(line, "}") && !goesOn(s[end:]):
		sp.oneLine = first == 0
		return end
	case startsJSON(line):
		sp.scanned, sp.depth, sp.last = start, 0, '['
		return sp.document(s, atEnd)
	case isEventField(line):
		if line[0] == 'e' {
			return eventEnd(s, end)
		}
		return end
	case isStreamPart(line):
		return end
	}
	inEvents := strings.HasPrefix(s[start:], dataField)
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
		next := LineEnd(s, end)
		if line := s[end:next]; startsJSON(line) {
			if scrap, _ := isScrap(s[end:]); inEvents || !scrap {
				break
			}
		} else if isEventField(line) || isStreamPart(line) || !inEvents && strings.HasPrefix(line, dataField) {
			break
		}
		end = next
	}
	return end
}

// maxScrap is the length of a line that has room for a key or for a few letters, but not for both.
const maxScrap = 12

// isScrap reports whether s starts with a line of JSON that says too little to be a record
// among plain lines, and that the next line does not continue. A record costs as much time as
// fifty bytes of text. The answer is not known if it depends on a line that has not come.
func isScrap(s string) (is, known bool) {
	end := LineEnd(s, 0)
	if line := s[:end]; end > maxScrap || strings.Contains(line, ":") && !strings.Contains(line, "}") {
		return false, true
	}
	probe := splitter{last: '['}
	length := probe.document(s[:LineEnd(s, end)], false)
	return length == end, length > 0 || end < len(s)
}

// goesOn reports whether s can only be the rest of a JSON value.
func goesOn(s string) bool {
	c, _ := peek(s, 0)
	return c == ',' || c == ']' || c == '}'
}

// document follows brackets across lines. A line that stops inside a string, or
// is followed by what can only be a new record, was cut short and ends the frame.
func (sp *splitter) document(s string, atEnd bool) int {
	for sp.scanned < len(s) {
		from, end := sp.scanned, LineEnd(s, sp.scanned)
		if c := s[from]; sp.depth > 0 && (c == '{' && strings.IndexByte("[,:", sp.last) < 0 || class[c]&(letter|digit) != 0 && sp.last != ',' && sp.last != '[') {
			return sp.finish(from)
		}
		for i := from; i < end; i++ {
			switch c := s[i]; c {
			case ' ', '\t', '\r', '\n':
				continue
			case '"', '\'':
				if i = closingQuote(s[:end], i+1, c); i == end {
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

// Split cuts a whole text into frames, which [Parser.Parse] takes. There is
// always at least one.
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
