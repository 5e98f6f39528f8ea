package rules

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
