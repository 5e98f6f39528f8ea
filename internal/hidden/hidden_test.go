package hidden

import (
	"slices"
	"strings"
	"testing"
)

func TestHiddenTextsAreFoundAgain(t *testing.T) {
	long := strings.Repeat("a1", 400)
	h := Set{}
	for _, v := range []value{{"name", "Dr. Oona van Green"}, {"place", "Lake Tarnwick"}, {"place", "杭州"}, {"badge", "QX-704"}, {"badge", "QX-704 B"}, {"secret", "name"}, {"blob", long}} {
		h.Add(v.kind, v.text, 0, len(v.text))
	}
	h.Add("name", `x\nÅberg`, 3, 7)
	f := NewFinder(h)
	for text, want := range map[string][]string{
		"[REDACTED:name] van Green, a green van":    {"Green"},
		"Oonagh, Moona and Oona2 by the Lake":       {"Oona"},
		"Tarnwick 去杭州了":                             {"Tarnwick", "杭州"},
		"QX-7041, QX-704 Blue, QX-704 B and QX-704": {"QX-704", "QX-704 B", "QX-704"},
		`x\nÅberg`: {"nÅberg"},
		"(" + long: {long},
	} {
		var got []string
		for end, found := 0, f.Find(text); len(found) > 0; found = found[1:] {
			if found[0].Start >= end {
				got, end = append(got, text[found[0].Start:found[0].End]), found[0].End
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("in %.40q found %.40q, want %.40q", text, got, want)
		}
	}
}
