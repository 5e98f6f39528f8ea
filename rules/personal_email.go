package rules

import (
	"strings"
	"unicode/utf8"
)

var (
	// notDomains end names that have an '@' and are not addresses.
	notDomains = newWordSet(`service socket timer target mount slice shape weight`)
	// sharedSenders sign commits for all their users as noreply@. Another domain may be one person's.
	sharedSenders = newWordSet(`github.com gitlab.com anthropic.com openai.com google.com`)
	codeNames     = newWordSet(`self np torch this`)
)

func (s *scanner) findEmail(i int) {
	text := s.text
	start := skipMailBack(text, i)
	for start < i && !is(text[start], alnum|wide) && text[start] != '_' {
		start++
	}
	if at(text, start-1) == '\\' && oneOf(text[start], "nrt") {
		start++
	}
	if start >= i {
		return
	}
	if major := skip(text, i+1, i+5, digit); major > i+1 && at(text, major) == '.' && is(at(text, major+1), digit) {
		return // a version
	}
	end := domainEnd(text, i+1)
	if end == 0 {
		s.findPromptUser(i)
		return
	}
	if text[start:i] == "git" || at(text, end) == '(' && i-start <= 2 {
		return
	}
	if !hasFold(text, start, "noreply@") || i-start != len("noreply") || !sharedSenders.has(text[i+1:end]) {
		s.report(ruleEmail, start, end)
	}
	s.findPasswordAfter(start, end)
	if at(text, end) == ':' { // a line of leaked logins, or of Postfix's
		last := wordRunEnd(text, end+1, end+64)
		if v := text[end+1 : last]; endsLine(text, last) && (isEvidentPassword(v) || hasFold(text, start-len("]:587 "), "]:") && len(v) >= 6) && !strings.ContainsAny(v, "./") && !all(v, digit) {
			s.report(rulePassword, end+1, last)
		}
	}
}

// skipMailBack returns the start of the mailbox name that ends at i.
func skipMailBack(text string, i int) int {
	for limit := i - 128; ; i -= 2 {
		i = skipBack(text, i, limit, mailByte)
		if i <= limit || !alphabetic(at(text, i-2)) || utf8.RuneStart(text[i-1]) {
			break
		}
	}
	// An apostrophe belongs to names such as o'brien, not to b'…' or to='…'.
	local := text[i : i+strings.IndexByte(text[i:], '@')]
	if n := strings.LastIndexByte(local, '\''); n >= 0 && !oneOf(at(local, n-1)|0x20, "odl") {
		return i + n + 1
	}
	return i
}

// domainEnd returns the end of the mail domain at start, or 0 if there is none.
func domainEnd(text string, start int) (end int) {
	for i, limit := start, start+255; ; i++ {
		part := i
		i = skipSpelled(text, i, limit, tokenByte)
		sentence := end > 0 && is(at(text, part), upper) && is(at(text, part+1), lower) && is(text[end-1], lower) && part-start > 4 && at(text, i) != '.'
		if i == part || sentence && i-part > 3 || part == start && codeNames.has(text[part:i]) {
			return end
		}
		// A last part may run into other text, as in "x@y.com-and".
		if top := skip(text, part, i, letter|wide); part > start && top-part >= 2 && (top == i || end == 0 && (is(text[top], dash) || top-part <= 3)) {
			country := top-part == 2 && !hasFold(text, part, "js") && !hasFold(text, part, "ts") && !hasFold(text, part, "gz")
			if country || !notDomains.has(text[part:top]) && !fileTypes.has(text[part:top]) {
				end = top
			}
		}
		if at(text, i) != '.' {
			return end
		}
	}
}

var (
	// Brackets and spaces around "at" and "dot" are read as part of them.
	disguisedDots = []string{" [dot] ", "[dot]", " (dot) ", "(dot)", " {dot} ", "{dot}", " dot ", "[.]", "."}

	// notMailboxes come before "at" and the name of a web site.
	notMailboxes = newWordSet(`look looks is are was be us me it them him her up out live online site website page docs
		more here there work works store shop account found app blog or and`)
	commonTopDomains = newWordSet(`com org net edu gov info biz dev app`)
)

// findDisguisedEmail finds "ann [at] post [dot] de", given the bracketed "at", and
// "ann at post dot de", given the first "dot" after the "at".
func (s *scanner) findDisguisedEmail(m mention) {
	text := s.text
	from, to := skipBack(text, m.start, m.start-1, blank), skipAny(text, m.end, 1, " ")
	spelled := is(text[m.start], letter)
	if spelled {
		to = skipBack(text, from, from-64, tokenByte)
		if from = to - len(" at "); !hasFold(text, from, " at ") {
			return
		}
	}
	start, end := disguisedStart(text, from), disguisedEnd(text, to)
	mailbox := text[start:from]
	if end > 0 && mailbox != "" && (!spelled || len(mailbox) > 1 && !notMailboxes.has(mailbox) && !isPredicate(mailbox)) {
		s.report(ruleEmail, start, end)
	}
}

// disguisedStart returns the start of the mailbox name that ends at end.
func disguisedStart(text string, end int) int {
	start := skipBack(text, end, end-64, tokenByte|dot)
	for range 3 {
		for _, mark := range disguisedDots {
			if i := start - len(mark); hasFold(text, i, mark) && is(at(text, i-1), alnum) {
				start = skipBack(text, i, i-64, tokenByte|dot)
				break
			}
		}
	}
	return start
}

// disguisedEnd returns the end of the domain at i, or 0 if there is none.
func disguisedEnd(text string, i int) (end int) {
	for parts := 0; parts < 5; parts++ {
		next := skip(text, i, i+64, tokenByte)
		if part := text[i:next]; parts > 0 && (len(part) == 2 && all(part, letter) || commonTopDomains.has(part)) {
			end = next
		}
		n := prefixAt(text, next, disguisedDots...)
		if next == i || n == 0 {
			break
		}
		i = next + n
	}
	return end
}
