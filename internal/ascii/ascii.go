// Package ascii classes single bytes, and short texts by their bytes.
package ascii

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsUpper reports whether c is A to Z.
func IsUpper(c byte) bool { return c-'A' < 26 }

// Set returns a table that is true for the bytes of members.
func Set(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

// At returns the byte at an offset, or 0 outside the text.
func At(text string, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

// Has reports whether any byte of text is in a set.
func Has(text string, set *[256]bool) bool {
	for i := range len(text) {
		if set[text[i]] {
			return true
		}
	}
	return false
}

// Only reports whether every byte of text is in a set.
func Only(text string, set *[256]bool) bool {
	for i := range len(text) {
		if !set[text[i]] {
			return false
		}
	}
	return true
}

var timeTail = Set("0123456789.,:+- ZUTC")

// IsTimestamp reports whether text is a time in RFC 3339, or in one of its close relatives.
func IsTimestamp(text string) bool {
	return len(text) >= 19 && len(text) <= 35 && text[4] == '-' && text[7] == '-' && text[13] == ':' && text[16] == ':' &&
		IsDigit(text[0]) && IsDigit(text[3]) && Only(text[17:], &timeTail) && !IsDigit(At(text, 19))
}
