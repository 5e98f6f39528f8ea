package mask

import (
	"math/rand/v2"
	"testing"
)

func TestEachMaskMarksItsClass(t *testing.T) {
	var classes []func(byte) bool
	for n := range byte(8) {
		classes = append(classes, func(c byte) bool { return c>>n&1 != 0 })
	}
	table, random, spare := NewTable(classes...), rand.New(rand.NewPCG(1, 2)), new([Size]byte)
	for range 2000 {
		text, want := make([]byte, random.IntN(100)), [8]uint64{}
		for i := range text {
			text[i] = byte(random.Uint32())
			for n := range want {
				want[n] |= uint64(text[i]>>n&1) << i
			}
		}
		a, b, c, d, e, f, g, h := table.Sort(Head(string(text), spare))
		if got := [...]uint64{a, b, c, d, e, f, g, h}; got != want {
			t.Fatalf("%q: got %x, want %x", text, got, want)
		}
	}
}

func TestARunIsMarkedOnceItIsLongEnough(t *testing.T) {
	for n := 1; n <= 32; n++ {
		for length := 1; length <= 40; length++ {
			run, long := uint64(1)<<length-1, length >= n
			if got := Runs(run<<5, uint(n)); (got == 1<<5) != long || got&^(1<<5) != 0 {
				t.Errorf("a run of %d, where %d are wanted, gave %b", length, n, got)
			}
			if got := Across(run<<(Size-length/2), run>>(length/2), n); (got == 1) != long {
				t.Errorf("a run of %d over two masks, where %d are wanted, gave %b", length, n, got)
			}
		}
	}
}
