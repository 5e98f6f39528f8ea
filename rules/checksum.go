package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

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

func isMonthDay(v string) bool {
	return v[:2] >= "01" && v[:2] <= "12" && v[2:] >= "01" && v[2:] <= "31"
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

func decimal(v string) (n int) {
	for i := range len(v) {
		n = n*10 + int(v[i]-'0')
	}
	return n
}

// isFiscalCode knows the 16 characters of an Italian tax code.
func isFiscalCode(v string) bool {
	return all(v[:6], upper) && all(v[6:8], digit) && oneOf(v[8], "ABCDEHLMPRST") && all(v[9:11], digit) &&
		is(v[11], upper) && all(v[12:15], digit) && is(v[15], upper)
}

// isCURP knows the 18 characters of a Mexican population code.
func isCURP(v string) bool {
	return all(v[:4], upper) && all(v[4:10], digit) && isMonthDay(v[6:10]) && oneOf(v[10], "HMX") && all(v[11:16], upper) && is(v[17], digit)
}

// isVIN reports whether v has the build of a vehicle's number.
func isVIN(v string) bool {
	return len(v) == 17 && all(v, alnum) && !strings.ContainsAny(v, "IOQioq") && mixed(v) && all(v[13:], digit)
}

// hasVINCheck checks the ninth character, as North America and China have it.
func hasVINCheck(v string) bool {
	const values, weights = "0123456789.ABCDEFGH..JKLMN.P.R..STUVWXYZ", "8765432:098765432"
	sum := 0
	for i := range len(v) {
		sum += strings.IndexByte(values, v[i]) % 10 * int(weights[i]-'0')
	}
	return "0123456789X"[sum%11] == v[8]
}

// isPassportLine reports whether v starts with the second line that machines read in a passport.
func isPassportLine(v string) bool {
	return len(v) >= 28 && is(v[9], digit) && all(v[13:20], digit) && oneOf(v[20], "MF<") && all(v[21:28], digit) && isMonthDay(v[15:19]) && isMonthDay(v[23:27])
}

// ibanLengths gives the length of each country's IBAN.
const ibanLengths = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20 " +
	"EG29 ES24 FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 " +
	"LB28 LC32 LI21 LT20 LU20 LV21 MC27 MD24 ME22 MK19 MR27 MT31 MU30 NL18 NO15 PK24 PL28 PS29 PT25 QA29 RO24 " +
	"RS22 RU33 SA24 SC31 SE24 SI19 SK24 SM27 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20"

// ibanEnd returns the end of the IBAN at i, or 0. One of the right length for its
// country counts without a valid checksum if it is named or mostly digits: a
// mistyped account is still somebody's.
func ibanEnd(text string, i int, named bool) int {
	if !is(at(text, i), letter) || !is(at(text, i+1), letter) || !is(at(text, i+2), digit) || !is(at(text, i+3), digit) {
		return 0
	}
	country := [2]byte{text[i] &^ 0x20, text[i+1] &^ 0x20}
	entry := strings.Index(ibanLengths, string(country[:]))
	if entry < 0 {
		return 0
	}
	end := i
	for range decimal(ibanLengths[entry+2 : entry+4]) {
		if end = skipAny(text, end, 1, " -"); !is(at(text, end), upper|digit) && (!named || !is(at(text, end), lower)) {
			return 0
		}
		end++
	}
	v := text[i:end]
	if is(at(text, end), alnum) || !named && mod97(v[:4], mod97(v[4:], 0)) != 1 && count(v, letter) > 6-3*swar.Count(all(v, hexDigit|dash)) {
		return 0
	}
	return end
}

func mod97(v string, rest int) int {
	for i := range len(v) {
		if is(v[i], digit) {
			rest = (rest*10 + int(v[i]-'0')) % 97
		} else if is(v[i], upper) {
			rest = (rest*100 + int(v[i]-'A') + 10) % 97
		}
	}
	return rest
}
