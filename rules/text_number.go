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

// startsNumber reports whether the digit at i is not inside a name, a decimal or an id.
func startsNumber(text string, i int) bool {
	before := at(text, i-1)
	if is(before, letter) {
		return at(text, i-2) == '\\' || hasFoldBefore(text, i, "%b") // a card's stripe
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
