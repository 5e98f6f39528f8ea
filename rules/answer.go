package rules

import "strings"

// findAnswer reads the next line of a chat, if the words at m ask for a value on this one.
func (s *scanner) findAnswer(m mention) {
	if m.weak || m.topic < aboutPIN || m.topic == aboutAuthorization || m.topic == aboutCookie {
		return
	}
	text, end := s.text, lineEnd(s.text, m.end, m.end+48)
	asks := text[end-1] == '?' || text[end-1] == '.' && strings.Contains(window(text, m.start-20, m.end), "your ")
	if !asks || !is(at(text, end), newline) || strings.ContainsAny(window(text, m.end, end-1), ".?") {
		return
	}
	i := afterSpeaker(text, skip(text, end, end+4, newline))
	if i == 0 || afterSpeaker(text, lineStart(text, m.start, m.start-160)) == 0 {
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
		case n == 0 || text[i-2] == ',' || linkWords.has(wordBefore(text, i)) || hasFold(text, i-len("'s "), "'s "):
			s.readValue(m.label, v.start, withSecondHalf(text, v.start, v.end), spoken)
		}
		i = skip(text, max(v.next, i+1), limit, blank)
	}
}

// afterSpeaker returns where the words begin on a line such as "[10:02] Ann: hello", or 0.
func afterSpeaker(text string, line int) int {
	if n := strings.Index(text[line:lineEnd(text, line, line+40)], ": "); n > 0 {
		return line + n + len(": ")
	}
	return 0
}
