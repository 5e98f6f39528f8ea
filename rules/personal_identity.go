package rules

import "strings"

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

// isChineseID checks an 18-character resident id: its region, its date of birth
// and its ISO 7064 check character.
func isChineseID(v string) bool {
	if v[0] == '0' || v[0] == '9' || !isYear(v[6:]) || !isMonthDay(v[10:14]) {
		return false
	}
	sum := 0
	for i := range 17 {
		sum = (sum + int(v[i]-'0')) * 2 % 11
	}
	return "10x98765432"[sum] == toLower(v[17])
}

// isSpanishID checks eight digits and their letter.
func isSpanishID(v string) bool { return "TRWAGMYFPDXBNJZSQVHLCKE"[decimal(v[:8])%23] == v[8] }

// isFiscalCode knows the 16 characters of an Italian tax code.
func isFiscalCode(v string) bool {
	return all(v[:6], upper) && all(v[6:8], digit) && oneOf(v[8], "ABCDEHLMPRST") && all(v[9:11], digit) &&
		is(v[11], upper) && all(v[12:15], digit) && is(v[15], upper)
}

// isCURP knows the 18 characters of a Mexican population code.
func isCURP(v string) bool {
	return all(v[:4], upper) && all(v[4:10], digit) && isMonthDay(v[6:10]) && oneOf(v[10], "HMX") && all(v[11:16], upper) && is(v[17], digit)
}

// isPassportLine reports whether v starts with the second line that machines read in a passport.
func isPassportLine(v string) bool {
	return len(v) >= 28 && is(v[9], digit) && all(v[13:20], digit) && oneOf(v[20], "MF<") && all(v[21:28], digit) && isMonthDay(v[15:19]) && isMonthDay(v[23:27])
}
