package swar

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestWordsAgreeWithBytes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		data := make([]byte, rng.IntN(48))
		for i := range data {
			data[i] = "`az{A09\"\x00\x7f\x80\xe1\xfa"[rng.IntN(10+3*(len(data)%2))]
		}
		text := string(data)
		at := rng.IntN(len(text) + 1)
		eight := (text[at:] + strings.Repeat("\x00", 8))[:8]
		word := Load(text, at)
		for i, c := range []byte(eight) {
			if marked := Within(word, 'a', 'z')>>(8*i+7)&1 == 1; byte(word>>(8*i)) != c || marked != (c >= 'a' && c <= 'z') {
				t.Fatalf("%q at %d: byte %d is wrong", text, at, i)
			}
		}
		if First(Equal(word, '"')) != strings.IndexByte(eight+`"`, '"') {
			t.Fatalf("%q: the quote is misplaced", eight)
		}
		if IsASCII(text) == strings.ContainsFunc(text, func(r rune) bool { return r > 0x7f }) {
			t.Fatalf("IsASCII(%q) is wrong", text)
		}
	}
}
