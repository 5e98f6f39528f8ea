package arena

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSlabsNeverOverlapAndComeZeroed(t *testing.T) {
	var pool Pool[int]
	rng, a := rand.New(rand.NewPCG(1, 2)), new(Arena)
	for range 4 {
		var dealt [][]int
		slab := pool.In(a)
		for n := range 200 {
			size := rng.IntN(1 << rng.IntN(14))
			if n == 100 {
				size = 1 << 20 // too large for the pool
			}
			items := slab.Make(size)
			if len(items) != size || cap(items) != size || slices.ContainsFunc(items, func(v int) bool { return v != 0 }) {
				t.Fatalf("Make(%d) gave %d items with room for %d, or not zeros", size, len(items), cap(items))
			}
			for i := range items {
				items[i] = n + 1
			}
			dealt = append(dealt, items)
		}
		for n, items := range dealt {
			if slices.ContainsFunc(items, func(v int) bool { return v != n+1 }) {
				t.Fatalf("slice %d was overwritten", n)
			}
		}
		a.Free()
	}
}

func TestWithoutAnArenaNothingIsFreed(t *testing.T) {
	var pool Pool[int]
	var heap *Arena
	slab := pool.In(heap)
	kept := slab.Clone([]int{4, 5})
	if heap.Free(); !slices.Equal(kept, []int{4, 5}) || slab.Clone(nil) != nil {
		t.Errorf("got %v", kept)
	}
}

func TestPushDoubles(t *testing.T) {
	var list []int
	moves := 0
	for i := range 1 << 18 {
		if len(list) == cap(list) {
			moves++
		}
		list = Push(list, i)
	}
	if moves > 19 || len(list) != 1<<18 || !slices.IsSorted(list) {
		t.Errorf("%d items moved %d times", len(list), moves)
	}
}
