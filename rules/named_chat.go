package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// findAnswer reads the next line of a chat, if the words at m ask for a value on this one.
func (s *scanner) findAnswer(m mention) {
	if m.weak || m.topic < aboutPIN || m.topic == aboutAuthorization || m.topic == aboutCookie {
		return
	}
	text, end := s.text, lineEnd(s.text, m.end, m.end+48)
	if !oneOf(text[end-1], ".?") || !is(at(text, end), newline) || strings.ContainsAny(window(text, m.end, end-1), ".?") {
		return
	}
	i := afterSpeaker(text, skip(text, end, end+4, newline))
	question := afterSpeaker(text, lineStart(text, m.start, m.start-160))
	if i == 0 || question == 0 || !asksForValue(text[min(question, m.start):m.end], text[end-1]) {
		return
	}
	for limit, n := lineEnd(text, i, i+96), 0; i < limit && n < 5; n++ {
		v := s.spokenWord(i)
		switch {
		case references.has(text[v.start:v.end]):
			return
		case m.topic == aboutUser:
			if isHandle(text[v.start:v.end]) {
				s.readValue(m.label, v.start, v.end, spoken)
			}
		case m.topic.personal():
			if end := personalEnd(m.label, text[:limit], v.start, true, false); end > 0 && !isMeasure(text, end) {
				s.reportPersonal(m.label, text[:limit], v.start, end)
				return
			}
		case n == 0 || text[i-2] == ',' || linkWords.has(wordBefore(text, i)) || hasFoldBefore(text, i, "'s "):
			s.readValue(m.label, v.start, withSecondHalf(text, v.start, v.end), spoken)
		}
		i = skip(text, max(v.next, i+1), limit, blank)
	}
}

var (
	// askingAbout want an explanation, a place or a time, and requests want a value.
	askingAbout = newWordSet(`how why when where`)
	requests    = []string{"enter ", "type ", "provide ", "send ", "give ", "tell ", "confirm ", "share ", "need ", "paste ", "verify ", "state "}
)

// asksForValue judges a sentence by its words as far as the telling one, and by its last mark.
func asksForValue(words string, mark byte) bool {
	words = strings.TrimSpace(words[strings.LastIndexAny(words, ".?!")+1:])
	if mark == '.' {
		return strings.Contains(words, "your ") && ascii.HasAnyPart(strings.ToLower(words), requests...)
	}
	first := words[:wordEnd(words, 0)]
	return !askingAbout.has(first) && (!strings.EqualFold(first, "which") || strings.Count(words, " ") <= 3) // not "which commit leaked the token"
}

// afterSpeaker returns where the words begin on a line such as "[10:02] Ann: hello", or 0.
func afterSpeaker(text string, line int) int {
	if n := strings.Index(text[line:lineEnd(text, line, line+40)], ": "); n > 0 {
		return line + n + len(": ")
	}
	return 0
}
