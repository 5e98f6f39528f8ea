package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

const (
	keyLine = 20  // the least base64 that makes a full line of a key
	keyGap  = 120 // the most text between two lines: a log prefix, or PEM headers
)

// findKeyBlock reports the body of a private key, given its first or last line.
// Those lines stay: they say what was there, and appear in code that holds no key.
func (s *scanner) findKeyBlock(m mention) {
	if m.end <= s.done.key {
		return
	}
	before := window(s.text, m.start-24, m.start)
	if n := strings.LastIndex(before, "END "); n >= 0 && !strings.Contains(before[n:], "BEGIN") {
		footer := skipBack(s.text, m.start-len(before)+n, s.done.key, dash|blank)
		s.readKeyBody(rulePrivateKey, s.keyBodyStart(footer))
	} else {
		s.readKeyBody(rulePrivateKey, m.end)
	}
	s.done.key = max(s.done.key, m.end)
}

// keyBodyStart walks back from the last line of a key whose head is cut off.
func (s *scanner) keyBodyStart(footer int) int {
	start := footer
	for i := footer; i > max(s.done.key, start-keyGap); i-- {
		from := skipBack(s.text, i, s.done.key, base64Byte)
		if isKeyLine(s.text[from:i]) {
			start = from
		}
		i = from
	}
	return start
}

func isKeyLine(run string) bool {
	return len(run) >= keyLine && present(run)&upper != 0 && (len(run) >= 60 && mixed(run) && !isLocation(run) || random(run))
}

// readKeyBody reports the lines of base64 from i on, whatever stands in front of
// each. With a nil rule it only passes over them.
func (s *scanner) readKeyBody(r *rule, i int) {
	text := s.text
	start, end := i, i // the lines not yet reported
	add := func(from, to int) {
		if from-end > 12 || start == end {
			s.report(r, start, end)
			start = from
		}
		end = to
	}
	var short value // the last run too short to be a full line
	for i < min(len(text), end+keyGap) && !strings.HasPrefix(text[i:], "----") {
		if !is(text[i], base64Byte) {
			i += 1 + swar.Count(text[i] == '\\')
			continue
		}
		to := skipAll(text, i, base64Byte)
		switch run := text[i:to]; {
		case isKeyLine(run):
			add(i, to)
		case start == end && i-end <= 2 && len(run) >= 8 && strings.HasPrefix(run, "MII"):
			add(i, to)
		case start < end && short.start < end && isLastLine(text, end, i, to):
			add(i, to)
		case !all(run, digit) && len(run) >= 4 && at(text, i-1) != ',' && (at(text, to) == '\\' || is(at(text, to), space|quote)) && (!wordy(run) || run[len(run)-1] == '='):
			short = value{start: i, end: to}
		}
		i = to
	}
	if short.start >= end && short.end > 0 && hasFold(text, skipAny(text, i, 6, "- "), "end ") {
		add(short.start, short.end)
	}
	s.report(r, start, end)
	s.done.key = max(s.done.key, end)
}

// isLastLine reports whether text[from:to] is what is left of the line after the
// one that ends at end.
func isLastLine(text string, end, from, to int) bool {
	run := text[from:to]
	if !endsLine(text, end) || from != nextLineText(text, end) || all(run, digit) {
		return false
	}
	return (endsLine(text, to) || oneOf(at(text, to), ".[\xe2")) && (!wordy(run) || run[len(run)-1] == '=')
}

// findHexKeys reports the long runs of hex after a heading, with nothing but layout and numbering between them.
func (s *scanner) findHexKeys(m mention) {
	const shortest, address = 24, 40 // digits; an account's address is public
	text := s.text
	if m.end <= s.done.key {
		return
	}
	for i, last := m.end, m.end; i < min(len(text), last+keyGap); {
		i += prefixAt(text, i, "0x")
		end := skipAll(text, i, hexDigit)
		for end-i < 3*shortest && at(text, end) == ':' && (end-i)%3 == 2 && is(at(text, end+1), hexDigit) { // as OpenSSL prints numbers
			end = skipAll(text, end+1, hexDigit)
		}
		switch {
		case is(at(text, end), letter), at(text, end) == '.' && is(at(text, end+1), digit):
			return
		case end-i >= shortest && end-i != address, end-i >= 2 && last > m.end && text[last] == ':' && i-last < 8:
			s.report(rulePrivateKey, i, end)
			last, s.done.key = end, end
		}
		i = end + 1
	}
}

// keyOpenings start the base64 of private keys: OpenSSH, and SEC 1 and PKCS #8
// for elliptic curves.
var keyOpenings = []string{"b3BlbnNzaC1rZXktdjE", "MHcCAQEE", "MHQCAQEE", "MIGkAgEBBD", "MIGHAgEAMB", "MC4CAQAwBQYDK2V"}

// findBareKey reports a key that has lost both its first and last line, given a
// run of base64. It knows one by how it opens, or by lines of the usual width.
func (s *scanner) findBareKey(start, end int) {
	text, run := s.text, s.text[start:end]
	if start < s.done.key {
		return
	}
	// In RSA keys, version 0 follows the length. Certificates have none there.
	if strings.HasPrefix(run, "MII") && prefixAt(run, 6, "ibaak", "ibadan") > 0 ||
		ascii.HasAnyPrefix(run, keyOpenings...) {
		s.readKeyBody(rulePrivateKey, start)
		return
	}
	if width := len(run); width != 64 && width != 70 || !endsLine(text, end) || !random(run) {
		return
	}
	next := nextLineText(text, end)
	if skip(text, next, next+80, base64Byte)-next != len(run) {
		return
	}
	if strings.Contains(window(text, start-keyGap, start), "-----BEGIN") || strings.HasPrefix(run, "MII") {
		s.readKeyBody(nil, start) // a certificate or a public key
	} else {
		s.readKeyBody(rulePrivateKey, start)
	}
}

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
	s.reportKeyBytes(m.label, open)
}

// reportKeyBytes reports the list that opens at text[open], if it is the key that its label promises.
func (s *scanner) reportKeyBytes(l label, open int) bool {
	var room [128]byte
	key, start, end := readBytes(room[:0], s.text, open+1)
	// Tables and test data are as near to a weak name, such as a cipher's. A key is whole, and of a usual size.
	if l.weak && !slices.Contains([]int{16, 24, 32, 64}, len(key)) {
		return false
	}
	if s.done.key = max(s.done.key, end); !isKeyBytes(key, l.topic == aboutSecret) {
		return false
	}
	s.report(rulePrivateKey, start, end)
	return true
}

// readBytes reads a list of numbers that each fit a byte, and appends as many as dst has room for.
func readBytes(dst []byte, text string, i int) (list []byte, start, end int) {
	for {
		if i = skipAll(text, i, blank); is(at(text, i), newline) {
			i = skipAll(text, nextLineText(text, i), blank)
		}
		from := i + prefixAt(text, i, "(byte) ", "(byte)")
		to := skip(text, from+swar.Count(at(text, from) == '-'), from+8, alnum)
		if to <= from || is(text[from], letter) {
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
