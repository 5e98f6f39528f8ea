package rules

import "github.com/traceveil/traceveil/internal/swar"

var (
	currencySigns = []string{"$", "€", "£", "¥", "￥", "₹", "usd", "eur", "gbp", "chf", "rmb", "cny", "inr"}
	currencyNames = append([]string{"dollar", "pound", "元", "块", "円", "kr", "zł", "per ", "a year", "a month"}, currencySigns...)
)

// amountEnd returns the end of the sum of money at i, or 0. Away from its label,
// a sum must have a currency or be large.
func amountEnd(text string, i int, weak, distant bool) int {
	end := skip(text, i, i+12, digit)
	if end == i {
		return 0
	}
	for range 4 {
		next := skip(text, end+1, end+4, digit)
		if !oneOf(at(text, end), ",.' ") || next == end+1 || oneOf(text[end], "' ") && next != end+4 || is(at(text, next), digit) {
			break
		}
		end = next
	}
	figures := count(text[i:end], digit)
	scale := prefixAt(text, end, "k", "万", "千", "w")
	if is(at(text, end+scale), letter) {
		scale = 0
	}
	end += scale
	sign := skipBack(text, i, i-1, blank)
	money := prefixAt(text, skipAny(text, end, 1, " "), currencyNames...) > 0 ||
		at(text, sign-1) == '$' || prefixAt(text, sign-2, currencySigns...) == 2 || prefixAt(text, sign-3, currencySigns...) == 3
	switch {
	case at(text, end) == '%', is(at(text, end), alnum) && !money, oneOf(at(text, end), "-/") && figures == 4 && isYear(text[i:]):
		return 0
	case weak:
		return end * swar.Count(money && (figures >= 4 || scale > 0))
	}
	return end * swar.Count(money || scale > 0 || figures >= 4 && text[i] != '0' && (!distant || figures > 4 || !isYear(text[i:])))
}
