package rules

import "strings"

// cardEnd returns the end of the card number that n starts with, or 0.
func (s *scanner) cardEnd(n *number) int {
	if n.plus || n.paren || n.sizes[0] != 4 && n.sizes[0] < 13 {
		return 0
	}
	for g, total := 0, 0; g < n.groups && total < 19; g++ {
		size := int(n.sizes[g])
		if total += size; g > 0 && (n.gaps[g] != n.gaps[1] || n.gaps[g] == '/' || size > 6 || n.sizes[g-1] < 4) {
			break
		}
		end := n.ends[g]
		if total >= 13 && isCard(s.text[n.start:end], total) && endsNumber(s.text, n.start, end) {
			if g == 0 && (s.namedID(n.start) || at(s.text, n.start-1) == '/') || g > 0 && s.namedHarmless(n.start) {
				return 0
			}
			return end
		}
	}
	return 0
}

// findCodeAfterCard finds the security code in "4111… 12/28 123".
func (s *scanner) findCodeAfterCard(end int) {
	text := s.text
	month := skipAny(text, end, 3, " ,|")
	slash := skip(text, month, month+2, digit)
	if slash != month+2 || !oneOf(at(text, slash), "/|") {
		return
	}
	year := skip(text, slash+1, slash+5, digit)
	start := skipAny(text, year, 3, " ,|")
	if code := skip(text, start, start+5, digit); start > year && (code-start == 3 || code-start == 4) {
		s.report(ruleCVV, start, code)
	}
}

// nationalID knows the numbers that states give to people.
func (s *scanner) nationalID(n *number, among bool) (*rule, int) {
	text, end := s.text, n.end()
	if n.plus || n.paren {
		return nil, 0
	}
	if n.is(17) && at(text, end)|0x20 == 'x' || n.is(8) && is(at(text, end), upper) {
		end++
	}
	v := text[n.start:end]
	var r *rule
	switch {
	case n.is(3, 2, 4) && (n.joinedBy('-') || n.joinedBy(' ') && !among && v[0] != '0') && v[:3] != "000" && v[4:6] != "00" && v[7:] != "0000":
		r = ruleSSN
	case n.groups == 1 && len(v) == 18 && isChineseID(v):
		return ruleNationalID, end // whatever follows
	case n.is(3, 3, 3, 2) && n.gaps[1] == '.' && n.gaps[3] == '-', // Brazil
		n.is(3, 4, 4, 2) && n.joinedBy('.') && v[:3] == "756", // Switzerland
		n.is(8) && len(v) == 9 && isSpanishID(v),
		n.is(6, 7) && n.joinedBy('-') && isMonthDay(v[2:6]) && v[7] >= '1' && v[7] <= '4',   // Korea
		n.is(6, 4) && n.joinedBy('-') && isMonthDay(v[2:6]) && luhn(v),                      // Sweden
		n.is(8, 4) && n.joinedBy('-') && isMonthDay(v[4:8]) && v[:3] < "201" && luhn(v[2:]): // Sweden, with the century
		r = ruleNationalID
	}
	if r == nil || !endsNumber(text, n.start, end) || s.namedHarmless(n.start) {
		return nil, 0
	}
	return r, end
}

// onCode looks at two capitals and a digit at i: an IBAN, or a British national
// insurance number.
func (s *scanner) onCode(i int) {
	if end := ibanEnd(s.text, i, false); end > 0 {
		s.report(ruleIBAN, i, end)
		s.done.number = max(s.done.number, end)
		return
	}
	end := i + 2
	for range 3 {
		start := skipAny(s.text, end, 1, " ")
		if end = skip(s.text, start, start+2, digit); end != start+2 {
			return
		}
	}
	end = skipAny(s.text, end, 1, " ") + 1
	if oneOf(at(s.text, end-1), "ABCD") && endsNumber(s.text, i, end) && !oneOf(s.text[i], "DFIUV") && !all(s.text[i:end], hexDigit) && !s.namedID(i) {
		s.report(ruleNationalID, i, end)
	}
}

// findPassportLine finds the line of a passport that holds its number and its bearer's date
// of birth, given a token in it.
func (s *scanner) findPassportLine(i int) bool {
	const length = 44
	for _, start := range [...]int{i, i - 9} { // a short number is filled up with '<'
		line := window(s.text, start, start+length)
		if start >= 0 && isPassportLine(line) && strings.Trim(line, uppers+digits+"<") == "" {
			if above := lineStart(s.text, start-1, start-length-4); above < start-length && s.text[above] == 'P' && s.text[above+length-1] == '<' {
				s.report(rulePassport, above+len("P<UTO"), above+length) // the bearer's names
			}
			s.report(rulePassport, start, start+len(line))
			return true
		}
	}
	return false
}
