package people

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/trace"
)

// The model reads neither Cyrillic nor Hangul. Names in them are known by their build.

// surnameEndings also has those of patronymics.
var surnameEndings = strings.Fields(`ов ев ёв ин ова ева ёва ина ский цкий ская цкая ський ська вич вна енко чук ић`)

// cyrillicNames appends each run of two or three capitalised words of which one
// ends as Slavic surnames do.
func cyrillicNames(dst []trace.Finding, text string) []trace.Finding {
	const capitalLead = 0xD0 // the first byte of every capital
	for i := 0; ; {
		n := strings.IndexByte(text[i:], capitalLead)
		if n < 0 {
			return dst
		}
		start, end, words, named := i+n, i+n, 0, false
		for i = start; words < 3; i = end + 1 {
			size := capitalisedCyrillic(text[i:])
			if size == 0 {
				break
			}
			end, words = i+size, words+1
			named = named || slices.ContainsFunc(surnameEndings, func(e string) bool { return strings.HasSuffix(text[i:end], e) })
			if !strings.HasPrefix(text[end:], " ") {
				break
			}
		}
		if i = max(end, start+1); named && words > 1 {
			dst = append(dst, finding(tagger.Name, start, end, loneConfidence, ruleBuild))
		}
	}
}

// capitalisedCyrillic returns the length of such a word at the start of text, or 0.
func capitalisedCyrillic(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	if first < 'Ѐ' || first > 'Я' {
		return 0
	}
	rest := strings.TrimLeftFunc(text[size:], func(r rune) bool { return r > 'Я' && unicode.Is(unicode.Cyrillic, r) })
	if len(text)-len(rest) == size {
		return 0
	}
	return len(text) - len(rest)
}

// koreanName is a common surname and a given name of two syllables.
var koreanName = regexp.MustCompile(`^[김이박최정강조윤장임한오서신권황안송류홍] ?\p{Hangul}{2}$`)

// isKoreanName reports whether text, under the key "name", is a person's.
func isKoreanName(text, key string) bool {
	return key == "name" && text[0] >= 0xEA && koreanName.MatchString(text)
}
