package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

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

// paymentAddressEnd returns the end of the name@bank at i, or else 0. Unlike an email address, it has no domain.
func paymentAddressEnd(text string, i int) int {
	sign := skip(text, i, i+64, tokenByte|dot)
	end := skip(text, sign+1, sign+32, lower)
	return end * swar.Count(at(text, sign) == '@' && end > sign+2 && (at(text, end) != '.' || !is(at(text, end+1), letter)))
}
