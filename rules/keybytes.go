package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// findKeyBytes finds a key that is written as a list of bytes, as in source code and wallet files, soon after its name at m.
func (s *scanner) findKeyBytes(m mention) {
	const reach = 96
	text := s.text
	comma := m.end + strings.IndexByte(window(text, m.end, m.end+reach), ',')
	if comma <= max(m.end, s.done.key) || !is(text[comma-1], hexDigit) {
		return
	}
	open := m.end + strings.LastIndexAny(text[m.end:comma], "[{")
	if open < m.end || strings.Count(text[m.end:open], "\n") > 1 || strings.Contains(text[m.end:open], "}") || qualify(text, m, false).topic == noTopic {
		return
	}
	var room [128]byte
	key, start, end := readBytes(room[:0], text, open+1)
	if s.done.key = max(s.done.key, end); isKeyBytes(key, m.topic == aboutSecret) {
		s.report(rulePrivateKey, start, end)
	}
}

// readBytes reads a list of numbers that each fit a byte, and appends as many as dst has room for.
func readBytes(dst []byte, text string, i int) (list []byte, start, end int) {
	for {
		if i = skipAll(text, i, blank); is(at(text, i), newline) {
			i = skipAll(text, skipLineNumber(text, nextLine(text, i)), blank)
		}
		from := i + prefixAt(text, i, "(byte) ", "(byte)")
		to := skip(text, from+swar.Count(at(text, from) == '-'), from+8, alnum)
		if to <= from {
			return dst, start, end
		}
		n, err := strconv.ParseInt(text[from:to], 0, 16)
		if err != nil || n < -128 || n > 255 {
			return dst, start, end
		}
		if end = to; len(dst) == 0 {
			start = i
		}
		if len(dst) < cap(dst) {
			dst = append(dst, byte(n))
		}
		if at(text, to) != ',' {
			return dst, start, end
		}
		i = to + 1
	}
}

// isKeyBytes tells a key from a list of small numbers, an empty buffer or a table. One that is called a secret may be ASCII.
func isKeyBytes(key []byte, secret bool) bool {
	if len(key) < 16 || slices.IsSorted(key) {
		return false
	}
	slices.Sort(key)
	return (secret || key[len(key)-1] >= 128) && len(slices.Compact(key)) >= 11
}
