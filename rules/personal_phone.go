package rules

import "strings"

// isPhone reports whether n is a phone number by its shape alone. It may drop
// groups that belong to the next number.
func (s *scanner) isPhone(n *number, among bool) bool {
	text := s.text
	if n.plus {
		return isInternational(text, n)
	}
	if !endsNumber(text, n.start, n.end()) && withExtension(text, n.end()) == n.end() || n.total > 15 {
		return false
	}
	v := text[n.start:n.end()]
	if n.groups == 1 {
		return s.isUnbrokenPhone(v, n.start)
	}
	spaced := n.joinedBy(' ')
	if spaced && among || n.gaps[1] == '.' && (n.groups == 2 || !n.joinedBy('.')) {
		return false
	}
	var ok bool
	switch {
	case n.is(3, 3, 4), n.is(1, 3, 3, 4) && v[0] == '1', n.is(3, 3, 3, 4) && v[:3] == "001": // North America
		ok = oneOf(n.gaps[n.groups-1], "-.") || n.gaps[n.groups-2] == ')' || spaced && (v[0] == '0' || v[0] >= '2' && v[4] >= '2')
	case v[0] == '(' && n.gaps[1] == ')': // an area code
		ok = n.sizes[0] >= 2 && n.sizes[0] <= 5 && n.total >= 9 && n.total <= 12 && n.groups <= 5 && n.sizes[1] >= 3 && (v[1] == '0' || n.sizes[0] < 4)
	case n.is(3, 4, 4), n.is(3, 8):
		ok = isChineseMobile(v) || v[0] == '0' && v[1] != '0'
	case v[0] == '0':
		ok = isNational(v, n)
	}
	return ok && (n.paren || !s.namedHarmless(n.start))
}

func isInternational(text string, n *number) bool {
	for n.total > 15 || n.groups > 2 && n.total-int(n.sizes[n.groups-1]) >= 12 && n.gaps[n.groups-1] == ' ' {
		if n.cut(n.groups - 1); n.groups == 0 {
			return false
		}
	}
	first := n.ends[0] - int(n.sizes[0])
	switch {
	case text[first] == '0', isDate(text, n), runsOn(text, n.start, n.end()) && withExtension(text, n.end()) == n.end():
		return false
	case n.groups == 1:
		return n.total >= 10 && (n.total > 10 || text[first] != '1')
	case n.gaps[1] == '.': // not a decimal, nor an address in a diff
		return n.total >= 10 && n.sizes[0] <= 3 && (n.groups > 2 && n.joinedBy('.') || n.groups == 2 && n.total == 11 && text[first] == '1' && n.sizes[0] == 1)
	}
	return n.total >= 9 && n.gaps[n.groups-1] != '.' || n.total >= 10 && n.gaps[n.groups-2] == '.'
}

// isNational knows numbers with a trunk prefix of 0, or 00 for abroad.
func isNational(v string, n *number) bool {
	if v[1] == '0' {
		return n.sizes[0] == 4 && v[2] != '0' && n.total >= 12 && n.groups >= 3 && n.joinedBy(' ') && !n.is(4, 4, 4)
	}
	for _, size := range n.sizes[:n.groups] {
		if size < 2 {
			return false
		}
	}
	if n.sizes[0] == 2 && n.sizes[1] == 2 {
		return n.is(2, 2, 2, 2, 2) && n.joinedBy(n.gaps[1]) && n.gaps[1] != '/'
	}
	return n.total >= 10 && n.total <= 12 && n.sizes[0] <= 5 && n.groups <= 4 && n.gaps[1] != '.' && !n.is(4, 4, 4) && !n.is(4, 4, 2)
}

func isChineseMobile(v string) bool { return v[0] == '1' && v[1] >= '3' }

// isUnbrokenPhone knows the numbers that are commonly written in one piece.
func (s *scanner) isUnbrokenPhone(v string, start int) bool {
	if len(v) < 10 || len(v) > 12 || at(s.text, start-1) == '/' {
		return false
	}
	if (len(v) == 10 && v[0] >= '2' && v[3] >= '2' || len(v) == 11 && isChineseMobile(v)) && isBesideEmail(s.text, start, start+len(v)) {
		return !s.namedID(start)
	}
	if len(v) == 11 && (v[:2] == "07" || v[:2] == "01" && v[2] >= '5' && v[2] <= '7') { // Britain, Germany
		return !s.namedID(start)
	}
	if len(v) == 11 && isChineseMobile(v) || len(v) > 10 && v[0] == '0' && v[1] != '0' {
		// Byte counts have this shape too, so there must be Chinese nearby, or
		// quotes as in SQL, or nothing else at all.
		alone := len(s.text) == len(v) && s.field == ""
		quoted := at(s.text, start-1) == '\'' && v[0] == '1'
		return (alone || quoted || present(window(s.text, start-24, start+len(v)+24))&han != 0) && !s.namedID(start)
	}
	return false
}

// isBesideEmail reports whether text[start:end] is a cell of a row, and next to one with an email
// address. The first cell is taken for an id.
func isBesideEmail(text string, start, end int) bool {
	const gaps = ",;|\t'\" "
	before := strings.TrimRight(window(text, start-64, start), gaps)
	gap := window(text, start-64, start)[len(before):]
	after := skipAny(text, end, 4, gaps)
	return strings.ContainsAny(gap, ",;|\t") && is(at(before, len(before)-1), visible|wide) &&
		(at(before, skipBack(before, len(before), 0, tokenByte|dot)-1) == '@' || after > end && at(text, skip(text, after, after+64, mailByte)) == '@')
}

// withExtension returns the end of the extension that follows a phone number, or
// else end.
func withExtension(text string, end int) int {
	i := skipAny(text, end, 1, " ")
	n := prefixAt(text, i, "ext. ", "ext.", "ext ", "x", "转")
	if last := skip(text, i+n, i+n+6, digit); n > 0 && last > i+n && !is(at(text, last), alnum) {
		return last
	}
	return end
}

// namedPhoneEnd returns the end of the phone number at i that a word announces, or 0.
func namedPhoneEnd(text string, i int, weak, linked bool) int {
	var n number
	if !n.read(text, i) {
		return 0
	}
	n.cutAtSpace()
	for n.total > 15 && n.groups > 1 {
		n.cut(n.groups - 1)
	}
	if n.groups > 1 && n.sizes[0] >= 8 && n.sizes[1] >= 7 { // two numbers
		n.cut(1)
	}
	end := withExtension(text, n.end())
	decimal := n.groups == 2 && n.gaps[1] == '.' && !n.plus || n.groups == 4 && n.joinedBy('.') && n.sizes[3] <= 3 && !n.is(3, 2, 2, 2)
	if n.total < 7 || n.total > 15 || decimal || isDate(text, &n) || runsOn(text, i, end) || n.is(4, 4) && isYear(text[i:]) && isYear(text[i+5:]) {
		return 0
	}
	if n.is(8) && !linked && hasFold(text, i, "20") && isMonthDay(text[n.end()-4:n.end()]) {
		return 0
	}
	if weak && !n.plus && !n.paren && !isDiallable(text[i:end], &n, linked) {
		return 0
	}
	return end
}

// isDiallable judges a number after a word that has other meanings, such as "call".
func isDiallable(v string, n *number, linked bool) bool {
	if n.groups > 1 {
		return n.total <= 13 && (linked || n.total >= 9)
	}
	if v[0] == '1' { // or else it is a Unix time
		return n.total == 11
	}
	return n.total >= 9 && n.total <= 12 && (linked || v[0] == '0')
}
