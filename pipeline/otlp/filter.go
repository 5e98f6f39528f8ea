package otlp

import (
	"iter"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

// sliceBytes is the most that OpenTelemetry's gRPC servers take by default, so that
// ordinary batches stay whole.
const sliceBytes = 4 << 20

// Filter returns the payload with only the items of the traces that keep picks, or
// nil if there are none. Keep gets a [Part.Trace]. A payload that cannot be divided
// gives [ErrMalformed].
func Filter(data []byte, format delivery.Format, keep func(trace string) bool) ([]byte, error) {
	p, err := open(data, format)
	if err != nil {
		return nil, ErrMalformed
	}
	data, _ = p.only(func(_ int, item node) bool { return keep(p.id(item.data, p.traceID)) })
	return data, nil
}

// Slices yields a payload as payloads of about 4 MiB, each with the number of its
// items. Decoding one takes many times its size, so they are made one at a time. A
// trace is never divided, since a later span may show that an earlier one used a skill.
// A small or malformed payload is yielded as it is.
func Slices(data []byte, format delivery.Format) iter.Seq2[[]byte, int] {
	p, err := open(data, format)
	if err != nil {
		return func(yield func([]byte, int) bool) { yield(data, 0) }
	}
	return p.slices(func(_ int, item node) string { return p.id(item.data, p.traceID) })
}

// slices keeps together the items that have the same name.
func (p Payload) slices(name func(i int, item node) string) iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		items := p.allItems()
		if len(p.data) <= sliceBytes || len(items) == 0 {
			yield(p.data, len(items))
			return
		}
		names, sizes := make([]string, len(items)), map[string]int{}
		for i, item := range items {
			names[i] = name(i, item)
			sizes[names[i]] += len(item.data)
		}
		sliceOf, last, filled := map[string]int{}, 0, 0
		for _, group := range names {
			if _, placed := sliceOf[group]; placed {
				continue
			}
			if filled > 0 && filled+sizes[group] > sliceBytes {
				last, filled = last+1, 0
			}
			sliceOf[group], filled = last, filled+sizes[group]
		}
		if last == 0 {
			yield(p.data, len(items))
			return
		}
		for slice := range last + 1 {
			if !yield(p.only(func(i int, _ node) bool { return sliceOf[names[i]] == slice })) {
				return
			}
		}
	}
}

// only encodes the payload with the items that keep picks, and counts them. It returns
// nil if there are none.
func (p Payload) only(keep func(i int, item node) bool) (data []byte, kept int) {
	seen := 0
	var prune func(n node, depth int) (node, bool)
	prune = func(n node, depth int) (node, bool) {
		if depth == len(p.path) {
			ok := keep(seen, n)
			if seen++; ok {
				kept++
			}
			return n, ok
		}
		var children []node
		for _, child := range n.children {
			if child, ok := prune(child, depth+1); ok {
				children = append(children, child)
			}
		}
		return n.with(children...), children != nil
	}
	if root, ok := prune(p.root, 0); ok {
		data = p.close(root, p.path[:]...)
	}
	return data, kept
}
