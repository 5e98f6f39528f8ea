package rules

// findProfile finds the name in the address of a person's page.
func (s *scanner) findProfile(m mention) {
	end := m.end
	for is(at(s.text, end), tokenByte|wide) || at(s.text, end) == '%' {
		end++
	}
	if end > m.end && !isPlaceholder(s.text[m.end:end]) {
		s.report(ruleUsername, m.end, end)
	}
}
