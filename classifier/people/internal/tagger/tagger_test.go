package tagger

import (
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/internal/block"
)

func TestRead(t *testing.T) {
	const text = "«Ångström’s» McDonald, J. 221b utf8 HTTP 42 王伟 internationalisation"
	var words []string
	var got []Shape
	for token := Read(text, 0); token.Shape != Edge; token = Read(text, token.End) {
		word := text[token.Start:token.End]
		words, got = append(words, word), append(got, token.Shape)
		if token.Hash != Hash(strings.ToUpper(word)) {
			t.Errorf("the hash of %q depends on its case or its place", word)
		}
	}
	if want := "Ångström s McDonald J 221b utf8 HTTP 42 王 伟 internationalisation"; strings.Join(words, " ") != want {
		t.Errorf("got %q, want %q", words, want)
	}
	if want := []Shape{Title, Lower, Camel, Initial, Numbered, Identifier, Upper, Number, Han, Han, Lower}; !slices.Equal(got, want) {
		t.Errorf("got shapes %v, want %v", got, want)
	}
}

func TestStepBackAgreesWithRead(t *testing.T) {
	pieces := []string{"a", "Longerword", "é", "王", "7", " ", "—", "\xff"}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := ""
		for range 16 {
			text += pieces[rng.IntN(len(pieces))]
		}
		var starts []int
		for token := Read(text, 0); token.Shape != Edge; token = Read(text, token.End) {
			starts = append(starts, token.Start)
			if got, want := stepBack(text, token.Start, 3), starts[max(0, len(starts)-4)]; got != want {
				t.Fatalf("%q from %d: got %d, want %d", text, token.Start, got, want)
			}
		}
	}
}

func TestHanAtAgreesWithUTF8(t *testing.T) {
	for n := range 1 << 24 {
		text := string([]byte{byte(n >> 16), byte(n >> 8), byte(n)})
		want, _ := utf8.DecodeRuneInString(text)
		if !isHan(want) {
			want = 0
		}
		if got := hanAt(text, 0); got != want {
			t.Fatalf("%q: got %U, want %U", text, got, want)
		}
	}
}

func TestTheFilterPassesOnlyWhatMatters(t *testing.T) {
	entries := map[uint64]Entry{}
	var order []uint64
	words := map[string]Entry{
		"priya": Entry(Lone), "Then": Entry(Quiet), "王": Entry(Surname), "明": Entry(Given),
		"克林顿": Entry(0).With(Personal, 3), "北京": Entry(Place),
	}
	for word, e := range words {
		entries[Hash(word)], order = e, append(order, Hash(word))
	}
	f := NewFilter(NewLexicon(entries, order), slices.Collect(maps.Keys(words)))
	for text, want := range map[string]bool{
		"priya": true, "Anna": true, "É": true, "Ạ": true, "王明": true, "克林顿": true, "北京": true, "12 Mill": true, "12, x": true,
		"prior": false, "Then": false, "→": false, "Жук": false, "明天": false, "北方": false, "12 34": false, "12,5": false,
	} {
		if _, sifted := f.sift("- "+text, 0); sifted != 0 != want {
			t.Errorf("%s: got %b", text, sifted)
		}
	}
}

func TestLexicon(t *testing.T) {
	entries := map[uint64]Entry{}
	var order []uint64
	for i := range 1000 {
		hash := Hash("word" + strconv.Itoa(i))
		entries[hash], order = Entry(0).With(Personal, 1+i%7).With(Quiet, i%2), append(order, hash)
	}
	lexicon := NewLexicon(entries, order)
	for i, hash := range order {
		if e := lexicon.Lookup(hash); e.Level(Personal) != 1+i%7 || e.Level(Quiet) != i%2 || e.Level(Given) != 0 {
			t.Fatalf("word %d has the entry %b", i, e)
		}
	}
	if e := lexicon.Lookup(Hash("stranger")); e != 0 {
		t.Errorf("an unknown word has the entry %b", e)
	}
}

func TestScoreMatchesPlainArithmetic(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	rows, heads := new([Rows][Width]float32), new([Heads][Labels][Width]float32)
	f := Features{Head: 1, count: 60}
	for i := range f.IDs() {
		f.ids[i] = uint16(rng.IntN(Rows))
	}
	var want [Labels]float32
	for unit := range Width {
		var sum float32
		for _, id := range f.IDs() {
			rows[id][unit] = float32(rng.IntN(255)-127) * Step
			sum += rows[id][unit]
		}
		for label := range want {
			heads[1][label][unit] = float32(rng.NormFloat64()) / 30
			want[label] += max(0, sum) * heads[1][label][unit]
		}
	}
	lexicon := NewLexicon(nil, nil)
	m, err := Open(string(Encode(lexicon, NewFilter(lexicon, nil), rows, heads)))
	if err != nil {
		t.Fatal(err)
	}
	got, want := m.Score(&f), Softmax(want)
	for label := range got {
		if math.Abs(float64(got[label]-want[label])) > 0.002 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestOpenRefusesOtherFiles(t *testing.T) {
	for _, weights := range []string{"", magic, strings.Repeat("x", 4<<20)} {
		if _, err := Open(weights); err == nil {
			t.Errorf("opened %d bytes that are no weights", len(weights))
		}
	}
}

func TestExp(t *testing.T) {
	for x := 0.0; x > -9; x -= 0.01 {
		if got := float64(exp(float32(x))); math.Abs(got/math.Exp(x)-1) > 1e-4 {
			t.Fatalf("exp(%v) = %v", x, got)
		}
	}
}

func TestTheFilterPassesEveryHouseNumber(t *testing.T) {
	lexicon := NewLexicon(nil, nil)
	m := &Model{Lexicon: lexicon, Filter: NewFilter(lexicon, nil)}
	pieces := []string{"12", "221b", "123456", " ", " ", " at ", " is ", ", ", "Mill", "MILL", "É", "mill", "\n", "-"}
	rng, calls := rand.New(rand.NewPCG(5, 6)), 0
	for range 3000 {
		text := ""
		for range 60 {
			text += pieces[rng.IntN(len(pieces))]
		}
		passed := map[int]bool{}
		for end, sifted := m.Filter.sift(text, 0); sifted != 0; end, sifted = m.Filter.sift(text, end) {
			for ; sifted != 0; sifted &= sifted - 1 {
				passed[end-block.Size+bits.TrailingZeros64(sifted)] = true
			}
		}
		for token := Read(text, 0); token.Shape != Edge; token = Read(text, token.End) {
			if _, ok := m.consider(text, token.Start, new([]int)); ok && token.Shape >= Number {
				if calls++; !passed[token.Start] {
					t.Fatalf("%q: missed the number at %d", text, token.Start)
				}
			}
		}
	}
	if calls == 0 {
		t.Error("no number was worth scoring")
	}
}
