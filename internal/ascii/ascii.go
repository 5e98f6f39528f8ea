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
	const layout = "0000-00-00T00:00:00"
	if len(text) < len(layout) || len(text) > 35 {
		return false
	}
	for i, want := range []byte(layout) {
		if c := text[i]; want == '0' && !IsDigit(c) || want != '0' && want != 'T' && c != want {
			return false
		}
	}
	return Only(text[len(layout):], &timeTail) && !IsDigit(At(text, len(layout)))
}
