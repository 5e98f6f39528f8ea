package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

var personalRules = [...]*rule{
	aboutPhone: rulePhone, aboutCard: ruleCard, aboutCVV: ruleCVV, aboutIBAN: ruleIBAN, aboutBankAccount: ruleBankAccount,
	aboutSSN: ruleSSN, aboutSSNEnd: ruleSSN, aboutNationalID: ruleNationalID, aboutPassport: rulePassport, aboutLicence: ruleDrivingLicence,
	aboutInsurance: ruleInsuranceID, aboutPlate: rulePlate, aboutVehicle: ruleVehicleID, aboutDevice: ruleDeviceID,
	aboutCoordinates: ruleCoordinates, aboutBirth: ruleBirthDate, aboutSalary: ruleSalary, aboutHandle: ruleHandle,
}

var (
	// phoneLinks lead from a verb such as "call" to a number.
	phoneLinks = newWordSet(`at on me us is s unter au al`)
	// abbreviations end in a full stop that does not end the sentence.
	abbreviations = newWordSet(`no nr num tel mr mrs ms dr approx ca`)
)

// findPersonal reports the first value after from that fits the label, if it is
// near and in the same clause.
func (s *scanner) findPersonal(l label, from, limit int) {
	text := s.text[:limit]
	words, linked := 7, from == 0
	if l.weak {
		words = 3
	}
	if at(text, from) == '(' && from > 0 && l.topic != aboutPhone && is(text[from-1], lower) {
		return // a call
	}
	for i, stop := from, min(from+64, limit); i < stop && words >= 0; {
		b := text[i]
		if is(b, alnum) || oneOf(b, "+(") {
			if end := personalEnd(l, text, i, linked, i-from > 4); end > 0 && (l.topic == aboutSalary || !all(text[i:end], digit) || !isMeasure(text, end)) {
				s.reportPersonal(l, text, i-swar.Count(l.topic == aboutCoordinates && at(text, i-1) == '-'), end)
				return
			}
		}
		switch {
		case is(b, alnum):
			end := skip(text, i, stop, alnum)
			word := text[i:end]
			if word == "datetime" || linked && at(text, end) == '(' && (is(at(text, end+1), quote) || word == "date") {
				i = end + 1 // a type, as in ISODate("…")
				continue
			}
			if present(word)&digit != 0 || references.has(word) || at(text, end) == '(' || at(text, end) == '_' {
				return
			}
			linked, words = phoneLinks.has(word) || linked && numberWords.has(word), words-1
			i = skipAny(text, end, swar.Count(abbreviations.has(word)), ".")
		case is(b, wide):
			end := skip(text, i, min(stop, i+30), wide)
			if run := text[i:end]; strings.Contains(run, "。") || ascii.HasAnyPart(run, wideReferences...) {
				return
			}
			i, words = end, words-(end-i)/9
		case b == '(' && i == from+1 && strings.Contains(window(text, i, i+24), "):"): // a remark on the name
			i += strings.IndexByte(text[i:], ')')
		case b == '<':
			cell, ok := cellAfter(text, i)
			if !ok {
				return
			}
			i, stop, words = cell.start, min(cell.start+32, cell.end), min(words, 1)
		case b == ':' || b == '=':
			// What follows must be the value, or at most "approx." or a currency.
			i, words, linked = skip(text, i+1, stop, space), min(words, 1), true
		case is(b, newline), oneOf(b, ";{}?!"), b == '>' && at(text, i-1) == ' ' && l.topic == aboutSalary, b == ',' && (l.weak || words < 5 || !is(at(text, i+2), alnum) || i > from && is(text[i-1], quote)), b == '.' && i > from && !is(at(text, i+1), digit):
			return
		default:
			i++
		}
	}
}

// findPersonalBelow reads a form, which has each name on a line of its own and the value under it.
func (s *scanner) findPersonalBelow(m mention) {
	end := m.end + prefixAt(s.text, m.end, " number")
	if !m.weak && is(at(s.text, end), newline) && (m.start == 0 || s.text[m.start-1] == '\n') {
		start := skip(s.text, end, end+8, space)
		s.reportPersonal(m.label, s.text, start, personalEnd(m.label, s.text, start, true, false))
	}
}

// findPersonalBefore finds the value in "… is my passport number", and a date before a verb that ends its clause.
func (s *scanner) findPersonalBefore(m mention) {
	if m.topic == aboutBirth && (hasFoldBefore(s.text, m.start, "日") || hasFold(s.text, m.start, "geboren")) {
		for i := max(m.start-20, 0); i < m.start; i++ {
			if end := dateEnd(s.text[:m.start], i); is(s.text[i], digit) && end > 0 && end >= m.start-1 {
				s.report(ruleBirthDate, i, end)
				return
			}
		}
	} else if m.topic == aboutHandle {
		s.findHandleBefore(m)
	} else if !m.weak && isOwn(s.text, m) {
		s.findSpokenBefore(m)
	}
}

// reportPersonal reports a value, and others of its kind that are listed after it.
func (s *scanner) reportPersonal(l label, text string, start, end int) {
	for n := 0; end > 0 && n < 8; n++ {
		s.report(personalRules[l.topic], start, end)
		if l.topic == aboutCVV || l.topic >= aboutCoordinates {
			return
		}
		gap := prefixAt(text, end, `", "`, `', '`, `','`, ", ", ",", " / ", "/", " - ", " or ", " and ", " y ", " o ", " ou ", " oder ", "、", "，", "或")
		if start = end + gap; gap == 0 {
			return
		}
		end = personalEnd(l, text, start, false, false)
	}
}

// personalEnd returns the end of the value at i if it fits the label, or else 0.
// The value is linked after "at" or "on", and distant if words come before it.
func personalEnd(l label, text string, i int, linked, distant bool) int {
	switch l.topic {
	case aboutPhone:
		return namedPhoneEnd(text, i, l.weak, linked)
	case aboutPlate:
		return plateEnd(text, i, distant)
	case aboutCoordinates:
		return coordinatesEnd(text, i)
	case aboutBirth:
		end := dateEnd(text, i)
		return end * swar.Count(!hasFold(text, end+len(" 00:00:00.000000000"), " +")) // not a file's, as stat prints it
	case aboutSalary:
		return amountEnd(text, i, l.weak, distant)
	case aboutHandle:
		return handleEnd(text, i, l.weak, linked, distant)
	case aboutDevice:
		if isUUID(window(text, i, i+36)) {
			return i + 36
		}
	case aboutIBAN, aboutBankAccount:
		if !l.weak {
			if end := paymentAddressEnd(text, i); end > 0 {
				return end
			}
		}
		if end := ibanEnd(text, i, true); end > 0 {
			return end * swar.Count(l.topic == aboutIBAN || is(text[i], lower))
		}
	}
	end := codeEnd(text, i)
	if !l.weak && l.topic == aboutNationalID && !distant {
		end = max(end, letteredEnd(text, i))
	}
	if end == i || !fitsCode(l, text[i:end]) || isUUID(window(text, i, i+36)) {
		return 0
	}
	var n number
	if n.read(text, i) && (isDate(text, &n) || n.groups == 2 && n.gaps[1] == '.') {
		return 0
	}
	return end
}

// codeEnd returns the end of an identifier that may be written in groups, such as
// "X1234567", "12-34-56" or "AB 12 34 56 C".
func codeEnd(text string, i int) int {
	end, sep := i, byte(0)
	for start, groups := i, 0; groups < 9; groups++ {
		next := skip(text, start, start+40, alnum)
		group := text[start:next]
		switch {
		case present(group)&digit != 0 && (sep != ' ' || present(group)&lower == 0 && !oneOf(at(text, next), ":/")):
			end = next
		case group == "" || !all(group, upper) || len(group) > 5 || notPrefixes.has(group):
			return end
		case groups > 0 && (sep != ' ' || len(group) == 1 && group != "I" && !is(at(text, next+1), lower)):
			end = next
		case groups > 0 && groups != 1:
			return end
		}
		gap := at(text, next)
		if !oneOf(gap, " -./") || gap == ' ' && (sep != 0 && sep != ' ' && groups > 1 || len(group) >= 8 && groups == 0) {
			break
		}
		start, sep = next+1, gap
	}
	return end
}

var notPrefixes = newWordSet(`id no nr is was num ssn dob cvv cvc exp iban and or`)

func fitsCode(l label, v string) bool {
	figures, size := count(v, digit), count(v, alnum)
	numeric := figures == size
	if strings.Trim(v, "0 -./") == "" && l.topic != aboutCVV {
		return false // a blank form, or counters
	}
	switch l.topic {
	case aboutCard:
		return numeric && figures >= 12 && figures <= 23 && (!l.weak || figures >= 15 && v[0] >= '2' && v[0] <= '6' || luhn(v))
	case aboutCVV:
		return figures == len(v) && figures >= 3 && figures <= 8
	case aboutIBAN:
		return figures >= 8 && size >= 12
	case aboutBankAccount:
		// Cloud accounts have twelve digits.
		return figures >= 6 && size <= 34 && (!l.weak || numeric && figures >= 8 && figures != 12)
	case aboutDevice:
		return (figures >= 10 || size == 16 && figures > 0) && size >= 14 && size <= 22 && all(v, hexDigit|numberGap)
	case aboutVehicle:
		return isVIN(v)
	case aboutSSNEnd:
		return numeric && (figures == 4 || figures == 9)
	case aboutSSN:
		return figures >= 8 && size <= 15 && (!l.weak || numeric && figures == 9)
	}
	if l.weak {
		return figures >= 6+2*swar.Count(numeric) && size <= 16 && present(v)&lower == 0 && (l.topic == aboutNationalID || !numeric)
	}
	return size >= 6 && size <= 24 && (figures >= 5 || size >= 8 && present(v)&lower == 0 && (figures >= 2 || l.topic == aboutNationalID))
}

// letteredEnd returns the end of the capitals at i if they are a code although they
// have few digits or none, or else 0.
func letteredEnd(text string, i int) int {
	end := skip(text, i, i+25, upper|digit|dash)
	v := text[i:end]
	return end * swar.Count(!is(at(text, end), alnum) && !strings.Contains(v, "_") && !isMask(v) && (mixed(v) || !wordy(v) || strings.HasPrefix(v, "ID-")))
}

var insuranceParts = []string{"nsur", "NSUR", "a claim", "n claim", "laim number", "remium", "overage", "eductible", "olicyholder", "ersicher", "ssurance", "eneficiar"}

// meansOther reports whether the text around a telling word gives it another sense.
func (s *scanner) meansOther(m mention) bool {
	switch word := s.text[m.start:m.end]; m.topic {
	case aboutInsurance:
		return m.weak && hasFold(word, 0, "policy") && present(window(s.text, m.end, m.end+24))&digit != 0 &&
			!ascii.HasAnyPart(window(s.text, m.start-160, m.end+160), insuranceParts...)
	case aboutBankAccount:
		prefix := m.weak && at(s.text, m.end) == '-' || prefixAt(word, 0, "acc", "aba") == 3 && is(at(s.text, m.start+3), digit) // of an id, as in ACC-1
		return prefix || hasFoldBefore(s.text, m.start, "aws ")
	case aboutBirth:
		return prefixAt(s.text, m.end, " out of ", "-digital") > 0
	case aboutNationalID:
		german := toLower(word[0]) == 'e' && word[1:] == "in" && at(s.text, m.end) == ' '
		return german || len(word) == 3 && all(word, lower) && at(s.text, m.end) == '-' || hasFold(word, 0, "pan:") && is(at(s.text, m.end+1), digit) // a card's, not India's
	}
	return false
}
