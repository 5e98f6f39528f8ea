package disguise

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
)

// Lengths of encoded runs: the shortest worth decoding, and the shortest that
// counts as a blob when it is not text. Hashes and keys are shorter than that.
const (
	minEncoded = 20
	minBlob    = 200
)

// onRun decodes the run of base64 that holds text[at].
func (u *unmasker) onRun(at int) {
	text, start := u.text, at-ascii.SpanBack(u.text[u.done.encoded:at], ascii.Base64)
	u.done.encoded = encodedEnd(text, start, start+minEncoded)
	run := text[start:u.done.encoded]
	if plain, ok := decode(run); ok {
		u.views = append(u.views, View{Text: plain, start: start, end: u.done.encoded})
	} else if len(run) >= minBlob && looksRandom(run[:minBlob]) {
		u.views = append(u.views, View{Opaque: true, start: start, end: u.done.encoded})
	}
}

// encodedEnd returns the end of the run that holds text[start:at], following it
// over line ends while its lines are of one full width.
func encodedEnd(text string, start, at int) int {
	end := at + ascii.Span(text[at:], ascii.Base64)
	for columns, line := end-start, end-start; line == columns && columns >= 60 && columns%4 == 0; {
		next := end + len(text[end:]) - len(strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n"))
		line = ascii.Span(text[next:], ascii.Base64)
		if after := next + line; next == end || line == 0 || text[next] == '-' || after < len(text) && strings.IndexByte("\r\n=", text[after]) < 0 {
			break
		}
		end = next + line
	}
	for range 2 {
		if end < len(text) && text[end] == '=' {
			end++
		}
	}
	return end
}

var toStandard = strings.NewReplacer("-", "+", "_", "/", "=", "", "\r", "", "\n", "")

// decode returns the text that a run of base64 or hex holds, if it holds text.
func decode(run string) (string, bool) {
	if head := run[:minEncoded]; ascii.All(head, ascii.Hex) {
		if !strings.ContainsAny(head[:1], "234567e") {
			return "", false
		}
		data, _ := hex.DecodeString(run)
		return string(data), len(data) >= minEncoded/2 && isText(data)
	} else if !mayBeText(head) {
		return "", false
	}
	run = toStandard.Replace(run)
	data, _ := base64.RawStdEncoding.DecodeString(run)
	return string(data), isText(data)
}

// mayBeText decodes the start of a run without allocating, to turn away paths and identifiers.
func mayBeText(head string) bool {
	if c := head[0]; c >= 'g' && c <= 'v' || !ascii.Is(c, ascii.Letter|ascii.Digit) { // no UTF-8 starts so
		return false
	}
	var in [16]byte
	var out [12]byte
	copy(in[:], head)
	n, _ := base64.RawURLEncoding.Decode(out[:], in[:])
	if n < len(out) {
		n, _ = base64.RawStdEncoding.Decode(out[:], in[:])
	}
	return n == len(out) && isText(out[:])
}

func isText(data []byte) bool {
	for len(data) > 0 && utf8.FullRune(data) {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError || r < ' ' && !ascii.IsSpace(byte(r)) && r != 0x1b {
			return false
		}
		data = data[size:]
	}
	return true
}

// looksRandom reports whether a token changes between digits, capitals and small
// letters more often than any word or path does.
func looksRandom(s string) bool {
	changes := 0
	for i := 1; i < len(s); i++ {
		a, b := ascii.ClassOf(s[i-1])&(ascii.Digit|ascii.Letter), ascii.ClassOf(s[i])&(ascii.Digit|ascii.Letter)
		if a != b && a != 0 && b != 0 && (a != ascii.Upper || b != ascii.Lower) {
			changes++
		}
	}
	return changes*5 >= len(s) || len(s) >= minBlob && strings.Contains(s, "AAAA")
}

// IsOpaque reports whether all of text is one blob of encoded data that is not text.
func IsOpaque(text string) bool {
	if strings.HasPrefix(text, "data:") {
		_, text, _ = strings.Cut(text, ";base64,")
	}
	if len(text) < minBlob || !ascii.All(strings.TrimRight(text, "="), ascii.Base64) {
		return false
	}
	_, readable := decode(text)
	return !readable
}
