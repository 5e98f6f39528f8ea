package otlp

import (
	"github.com/traceveil/traceveil/pipeline/delivery"
)

// maxRepeated bounds what a split may add by repeating resources and scopes.
const maxRepeated = 64 << 20

// A Part is the share of a payload that belongs to one trace.
type Part struct {
	Trace string // in hex; empty for items that name none
	Data  []byte
}

// SplitByTrace returns one payload for each trace in data, in order of first
// appearance. A payload that cannot be split comes back as one part.
func SplitByTrace(data []byte, format delivery.Format) []Part {
	p, err := open(data, format)
	if err != nil {
		return []Part{{Data: data}}
	}
	return p.split(func(_ int, item node) string { return p.id(item.data, p.traceID) })
}

// halve splits a payload into two with half of the items each, if it has two.
func halve(data []byte, format delivery.Format) []Part {
	p, err := open(data, format)
	if err != nil {
		return []Part{{Data: data}}
	}
	half := len(p.allItems()) / 2
	return p.split(func(i int, _ node) string {
		if i < half {
			return "first"
		}
		return "second"
	})
}

// A grouping collects children by name, keeping the order of names.
type grouping struct {
	names    []string
	children map[string][]node
}

func (g *grouping) add(name string, child node) {
	if g.children == nil {
		g.children = map[string][]node{}
	}
	if g.children[name] == nil {
		g.names = append(g.names, name)
	}
	g.children[name] = append(g.children[name], child)
}

func (p Payload) split(name func(i int, item node) string) []Part {
	count, repeated := 0, 0
	var divide func(n node, depth int) grouping
	divide = func(n node, depth int) (groups grouping) {
		for _, child := range n.children {
			if depth == len(p.path)-1 {
				groups.add(name(count, child), child)
				count++
				continue
			}
			below := divide(child, depth+1)
			if repeated += len(below.names) * (len(child.head) + len(child.tail)); repeated > maxRepeated {
				return grouping{}
			}
			for _, name := range below.names {
				groups.add(name, child.with(below.children[name]...))
			}
		}
		return groups
	}
	groups := divide(p.root, 0)
	repeated += len(groups.names) * (len(p.root.head) + len(p.root.tail))
	switch {
	case len(groups.names) == 0 || repeated > maxRepeated:
		return []Part{{Data: p.root.data}}
	case len(groups.names) == 1:
		return []Part{{groups.names[0], p.root.data}}
	}
	parts := make([]Part, len(groups.names))
	for i, name := range groups.names {
		parts[i] = Part{name, p.close(p.root.with(groups.children[name]...), p.path[:]...)}
	}
	return parts
}
