package rules

import "github.com/traceveil/traceveil/internal/swar"

// A number is up to maxGroups groups of digits, as in +1 (503) 764-2918.
type number struct {
	start  int
	plus   bool
	paren  bool // some group is in parentheses
	groups int
	total  int // of digits
	sizes  [maxGroups]uint8
	gaps   [maxGroups]byte // what stands before each group
	ends   [maxGroups]int
}

const maxGroups = 8

func (n *number) end() int { return n.ends[n.groups-1] }

// read reads the number at i. It reports false if there is none.
func (n *number) read(text string, i int) bool {
	n.start, n.groups, n.total = i, 0, 0
	n.paren = at(text, i) == '('
	i += swar.Count(n.paren)
	if n.plus = at(text, i) == '+'; n.plus {
		i = skipAny(text, i+1, 2, " (")
	}
	for gap := byte(0); n.groups < maxGroups; n.groups++ {
		end := skip(text, i, i+32, digit)
		if end == i || gap == ' ' && startsOther(text, end) {
			break
		}
		n.sizes[n.groups], n.gaps[n.groups], n.ends[n.groups] = uint8(end-i), gap, end
		n.total += end - i
		i, gap = end, at(text, end)
		switch {
		case gap == ')':
			i, n.paren = skipAny(text, i+1, 1, " -."), true
		case gap == '(', gap == ' ' && at(text, i+1) == '(':
			i = skipAny(text, i, 2, " (")
			if at(text, skip(text, i, i+4, digit)) != ')' || n.groups > 1 {
				i = end
			}
		case gap == ' ' && oneOf(at(text, i+1), "-/") && at(text, i+2) == ' ' && n.groups == 0:
			i, gap = i+3, '-'
		case gap == '-' && n.groups == 0 && n.plus:
			i = skipAny(text, i+1, 1, " (")
		case is(gap, numberGap):
			i++
		}
	}
	return n.groups > 0
}

// startsOther reports whether the digits that end at end belong to a word or a time.
func startsOther(text string, end int) bool {
	return is(at(text, end), letter) && text[end] != 'x' || at(text, end) == ':' && is(at(text, end+1), digit)
}

// cut keeps the first groups.
func (n *number) cut(groups int) {
	for ; n.groups > groups; n.groups-- {
		n.total -= int(n.sizes[n.groups-1])
	}
}

// cutAtSpace drops what follows a space, once other gaps have joined groups.
func (n *number) cutAtSpace() {
	for g := 2; g < n.groups; g++ {
		if n.gaps[g] == ' ' && oneOf(n.gaps[g-1], "-./") && (g > 2 || !n.plus && n.gaps[1] == '.') {
			n.cut(g)
		}
	}
}

// is reports whether the groups have exactly the sizes given.
func (n *number) is(sizes ...uint8) bool {
	return n.groups == len(sizes) && string(n.sizes[:n.groups]) == string(sizes)
}

// joinedBy reports whether every gap is gap.
func (n *number) joinedBy(gap byte) bool {
	for _, b := range n.gaps[1:n.groups] {
		if b != gap {
			return false
		}
	}
	return true
}

// onNumber looks at each number in the run of digits and gaps that starts at i.
func (s *scanner) onNumber(i int) {
	text := s.text
	for i = max(i, s.done.number); ; {
		gap := i
		if i = skip(text, i, i+2, numberGap); !is(at(text, i), digit) {
			return
		}
		// Among other numbers, only the surest shapes count.
		among := i > gap || at(text, i-1) == ' ' && is(at(text, i-2), digit)
		if i = s.findNumber(i, among); i < s.done.number {
			return
		}
		s.done.number = i
	}
}

// findNumber reports the number whose first digit is at i, if it has a telling
// shape. It returns where to go on.
func (s *scanner) findNumber(i int, among bool) int {
	text, start := s.text, i
	first := skipAll(text, i, digit)
	if at(text, start-1) == ' ' && at(text, start-2) == '+' && first-i == 2 && !is(at(text, start-4), alnum) {
		start--
	}
	start -= swar.Count(at(text, start-1) == '(' && at(text, first) == ')')
	start -= swar.Count(at(text, start-1) == '+' && !is(at(text, start-2), digit) && at(text, start-2)|0x20 != 'e')
	start -= swar.Count(at(text, start) == '+' && at(text, start-1) == '(' && at(text, first) == ')')
	var n number
	small := first-i <= 2 && at(text, first) == ' ' && start == i && (among || text[i] != '0')
	if among && start == i && first-i < 8 && at(text, first) == ' ' && (first-i != 4 || text[i] < '2' || text[i] > '6') {
		// In a row of numbers, only a card is written with nothing but spaces.
		second := skip(text, first+1, first+9, digit)
		small = small || second > first+1 && at(text, second) == ' ' && is(at(text, second+1), digit)
	}
	if !small && first-i < 20 && (start < i || startsNumber(text, i)) && n.read(text, start) {
		n.cutAtSpace()
		if r, end := s.shapeOf(&n, among); r != nil && (n.groups > 1 || n.plus || !isMeasure(text, end)) {
			s.report(r, n.start, end)
			return end
		}
	}
	for i = first; oneOf(at(text, i), ".-") && is(at(text, i+1), digit); {
		i = skipAll(text, i+1, digit)
	}
	return i
}

// startsNumber reports whether the digit at i is not inside a name, a decimal or an id.
func startsNumber(text string, i int) bool {
	before := at(text, i-1)
	if is(before, letter) {
		return at(text, i-2) == '\\' || hasFold(text, i-2, "%b") // a card's stripe
	}
	return before != '_' && (before != '.' || !is(at(text, i-2), digit)) && (before != '-' || !is(at(text, i-2), alnum))
}

// runsOn reports whether the number text[start:end] is the head of a longer name.
// In Chinese, which needs no spaces, letters after it are a new word.
func runsOn(text string, start, end int) bool {
	after := at(text, end)
	return is(after, alnum) && (!is(after, lower) || present(window(text, start-6, start))&han == 0 || is(at(text, skip(text, end, end+8, lower)), digit))
}

// endsNumber is the counterpart of startsNumber.
func endsNumber(text string, start, end int) bool {
	after := at(text, end)
	return !runsOn(text, start, end) && after != '_' && (after != '.' && after != '-' || !is(at(text, end+1), digit)) &&
		(after != '-' || !is(at(text, end+1), letter))
}

// shapeOf returns the rule that knows n by its shape alone, and where it ends.
func (s *scanner) shapeOf(n *number, among bool) (*rule, int) {
	if n.groups >= 4 && n.gaps[1] == '.' && !n.plus {
		s.findLoggedUser(n.ends[3])
		if s.isPublicIPv4(n) {
			return ruleIP, n.ends[3]
		}
	}
	if n.total < 8 {
		return nil, 0
	}
	if n.is(6, 6, 6, 6, 6, 6, 6, 6) && n.joinedBy('-') { // BitLocker's recovery password
		return rulePassword, n.end()
	}
	if end := s.cardEnd(n); end > 0 {
		s.findCodeAfterCard(end)
		return ruleCard, end
	}
	if isDate(s.text, n) {
		return nil, 0
	}
	if r, end := s.nationalID(n, among); r != nil {
		return r, end
	}
	if s.isPhone(n, among) {
		return rulePhone, withExtension(s.text, n.end())
	}
	if n.groups > 1 && n.gaps[1] == ' ' && n.sizes[0] >= 8 { // a whole number, and others after it
		n.cut(1)
		return s.shapeOf(n, among)
	}
	return nil, 0
}
