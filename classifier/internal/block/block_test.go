package block

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/swar"
)

func TestLayoutAgreesWithTheBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var spare Block
	for range 5000 {
		text := make([]byte, random.IntN(100))
		for i := range text {
			text[i] = byte(random.Uint32())
		}
		marks := func(low, high byte, size int) (mask uint64) {
			for i, c := range text[:min(size, len(text))] {
				mask |= swar.Bit(low <= c && c <= high) << i
			}
			return mask
		}
		_, l := At(string(text), 0, &spare)
		got := [...]uint64{l.Small(), l.Capitals(), l.Digits(), l.Spaces, l.Commas(), l.Leads()}
		want := [...]uint64{marks('a', 'z', 64), marks('A', 'Z', 64), marks('0', '9', 64), marks(' ', ' ', 64), marks(',', ',', 64), marks(0xc0, 0xff, Size)}
		if got != want {
			t.Fatalf("%q: got %x, want %x", text, got, want)
		}
	}
}

func TestAWordHasOneKeyAnywhereInABlock(t *testing.T) {
	for _, word := range []string{"we", "seventy", "eighteen", "underwriting", "café"} {
		set, prints, spare := new(Set), new(Prints), new(Block)
		set.Add(WordKey(swar.Load(word, 0)))
		prints.Add(WordKey(swar.Load(word, 0)))
		for at := range Size {
			for _, rest := range []string{"", ". so it goes on, and on"} {
				b, l := At(strings.Repeat(" ", at)+word+rest, 0, spare)
				if set.PickWords(b, l.Words, l.Lettered(), 0) != 1<<at || prints.PickOthers(b, l.Words, l.Starts()) != l.Starts()&^(1<<at) {
					t.Errorf("%q at %d, before %q", word, at, rest)
				}
			}
		}
	}
}
