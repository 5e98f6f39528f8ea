package rules

import "strings"

// findSpoken looks for a credential in the next few words of a sentence.
func (s *scanner) findSpoken(m mention) {
	text, limit := s.text, min(m.end+72, len(s.text))
	words := 7
	if m.topic == aboutKey || m.weak {
		words = 2
	}
	// direct is set when only a link such as "is" comes before the word, and
	// linked when at least the last thing was one.
	i, direct, linked := skipAny(text, m.end, 3, "\"'`*"), true, false
	if hasFold(text, m.end, "'s ") {
		i, linked = m.end+len("'s"), true
	} else if is(at(text, i), visible) && !is(text[m.end-1], wide) && (i > m.end || !hasFold(text, i, ", ")) {
		return
	}
	for n := 0; n < words; n++ {
		if i = skip(text, i, limit, blank); i >= limit || !is(text[i], visible|wide) {
			return
		}
		if is(text[i], wide) && !accented(text[i]) {
			end := skip(text, i, limit, wide)
			if strings.Contains(text[i:end], "。") {
				return
			}
			i, linked = end, linked || containsAny(window(text, end-6, end), wideLinks)
			direct = false
			continue
		}
		if name := text[m.start:m.end]; strings.HasPrefix(text[i:], name) && at(text, i+len(name)) == ' ' {
			return // it gets its own turn
		}
		v := s.spokenWord(i)
		word := text[v.start:v.end]
		if n > 0 && at(text, v.start-3) == ':' && !direct {
			v.form = spoken // quotes after another name's colon say nothing of this one
		}
		if (n == 0 || linked) && s.isSpokenSecret(m, v, direct && linked) || len(word) >= 20 && m.topic != aboutPIN && isKey(word, spoken) && !s.namedID(v.start) {
			s.reportSecret(m.label, v.start, v.end)
			return
		}
		if i = max(v.next, i+1); oneOf(text[i-1], ".?!;") {
			return
		}
		linked = linkWords.has(word) || text[i-1] == ':' || word == "=" || word == "-" || word == "->" || word == "/"
		direct = direct && linked && word != "to"
		if text[i-1] == ':' && endsLine(text, i) {
			i = skip(text, i, limit, space)
		}
	}
}

var wideLinks = []string{"是", "为", "為", "成", "：", "は", "는", "은", "—", "–", "→", "」", "「", "“"}

// findSpokenBefore finds the value in "… is my password".
func (s *scanner) findSpokenBefore(m mention) {
	for _, link := range [...]string{" is my ", " is the ", " as the ", " as my "} {
		if end := m.start - len(link); hasFold(s.text, end, link) {
			v := s.spokenWord(skipBack(s.text, end, end-judged, visible))
			if word := s.text[v.start:v.end]; isSecret(m.label, word, spoken) && !s.namedID(v.start) {
				s.reportSecret(m.label, v.start, v.end)
			}
		}
	}
}

// findLoginPair finds the password in login("ann", "x") and "log in as ann / x".
func (s *scanner) findLoginPair(m mention) {
	text := s.text
	i := skipAny(text, m.end, 4, " =:")
	if at(text, i) == '(' {
		if user, ok := readQuoted(text, i+1); ok && at(text, user.next) == ',' {
			if v, ok := readQuoted(text, skipAny(text, user.next+1, 1, " ")); ok && looksLikePassword(text[v.start:v.end]) {
				s.readValue(label{topic: aboutPassword}, v.start, v.end, literal)
			}
		}
		return
	}
	if i == m.end {
		return
	}
	i += prefixAt(text, i, "with ", "as ", "are ", "is ", "using ")
	end := skip(text, i, i+64, tokenByte|dot)
	if at(text, end) == '@' {
		end = skip(text, end+1, end+64, tokenByte|dot)
	}
	if n := prefixAt(text, end, " / ", "/", ":"); n > 0 && end > i && is(text[i], letter) && !hasFold(text, i, "sha256:") && !is(at(text, end+n), blank) {
		if v := s.spokenWord(end + n); !strings.Contains(text[v.start:v.end], "/") && present(text[v.start:v.end])&letter != 0 {
			s.readValue(label{topic: aboutPassword}, v.start, v.end, spoken)
		}
	}
}

// spokenWord reads a quoted string, or a word without the punctuation around it.
func (s *scanner) spokenWord(i int) value {
	i = skipAny(s.text, i, 2, "*(")
	if v, ok := readQuoted(s.text, i); ok {
		return v
	}
	end := wordRunEnd(s.text, i, i+longestValue)
	v := value{start: i, end: end, next: end, form: spoken}
	for v.end > i && oneOf(s.text[v.end-1], ".,;:?)]}\"'`*") {
		v.end--
	}
	return v
}

// isSpokenSecret judges a word that follows a telling word or a link. If stated,
// as in "my password is …", even a plain word can be the password.
func (s *scanner) isSpokenSecret(m mention, v value, stated bool) bool {
	word := s.text[v.start:v.end]
	if name, rest, ok := strings.Cut(word, "="); ok && (is(at(rest, 0), quote) || commonValues.has(name)) {
		return false // another name and its value
	}
	if v.form == literal && m.topic >= aboutSecret && oneWord(word) && !isCode(word) && (stated || !isName(word) && m.topic >= aboutPassword) {
		return isSecret(m.label, word, literal)
	}
	if stated && v.form == literal && m.topic == aboutPassphrase && !oneWord(word) {
		return isSecret(m.label, word, literal)
	}
	if stated && m.topic == aboutPassword && !m.weak && len(word) >= 6 && (v.next > v.end || endsLine(s.text, v.end) || hasFold(s.text, v.end, " and ")) {
		return isSecret(m.label, strings.TrimSuffix(word, "!"), alone)
	}
	return isSecret(m.label, word, spoken)
}
