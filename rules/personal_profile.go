package rules

// findProfile finds the name in the address of a person's page.
func (s *scanner) findProfile(m mention) {
	end := skipAll(s.text, m.end, tokenByte|wide|percent)
	if end > m.end && !isPlaceholder(s.text[m.end:end]) {
		s.report(ruleUsername, m.end, end)
	}
}
