package rules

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

// isCard reports whether v, which has n digits, has the prefix, length and check
// digit of a payment card.
func isCard(v string, n int) bool {
	var ok bool
	switch prefix := v[:2]; {
	case prefix == "34" || prefix == "37":
		ok = n == 15
	case prefix == "30" || prefix == "36" || prefix == "38":
		ok = n == 14
	case prefix == "62":
		ok = n == 16 || n == 19
	case v[0] == '4':
		ok = n == 16 || n == 19 && len(v) > n
	default:
		ok = n == 16 && (prefix >= "22" && prefix <= "27" || prefix == "35" || v[0] == '5' || v[0] == '6')
	}
	return ok && luhn(v)
}

// luhn checks the digits of v, and ignores all else.
func luhn(v string) bool {
	sum, double := 0, false
	for i := len(v) - 1; i >= 0; i-- {
		if !is(v[i], digit) {
			continue
		}
		d := int(v[i] - '0')
		if double {
			d = d*2%10 + d/5
		}
		sum, double = sum+d, !double
	}
	return sum%10 == 0
}
