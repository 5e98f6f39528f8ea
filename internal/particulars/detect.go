// Package particulars finds dates, towns, user names and badges. Other traces than the
// gateway's keep these as evidence, so only live traffic is searched for them.
package particulars

import (
	"hash/maphash"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/trace"
)

func finding(kind, rule string, start, end int) trace.Finding {
	return trace.Finding{Start: start, End: end, Kind: kind, Rule: rule, Tier: trace.TierLow, Confidence: 1}
}

// A Detector is a [trace.Detector] for them.
type Detector struct{}

// Detect implements [trace.Detector].
func (Detector) Detect(dst []trace.Finding, s trace.Segment) []trace.Finding {
	text, field := s.Text, prose.Fold(s.Field[strings.LastIndexByte(s.Field, '.')+1:])
	if start, end := handleAt(text, 0); prose.Lists().AccountFields[field] && end == len(text) && isAccount(text[start:end]) {
		return append(dst, finding("username", "account-field", start, end))
	}
	if prose.Lists().PlaceFields[field] && len(text) < 40 && prose.IsCapital(text) && !strings.ContainsAny(text, ",0123456789") {
		return append(dst, finding("place", "place-field", 0, len(text)))
	}
	if len(text) < minRemembered {
		return search(dst, text)
	}
	key := maphash.String(searchSeed, text)
	found, ok := searched.Get(key)
	if !ok {
		if found = search(nil, text); len(found) <= maxRemembered {
			searched.Add(key, found)
		}
	}
	return append(dst, found...)
}

// Each request resends its history, so the findings of longer texts are remembered.
const (
	minRemembered = 128 // bytes
	maxRemembered = 64  // findings
)

var (
	searchSeed  = maphash.MakeSeed()
	searched, _ = lru.New[uint64, []trace.Finding](1 << 14) // it fails only for a size below 1
)

func search(dst []trace.Finding, text string) []trace.Finding {
	for at := 0; at < len(text); at++ {
		if c := text[at]; !opens[c] || c < 0x80 && at > 0 && prose.Folded[text[at-1]] != 0 {
			continue
		}
		w := prose.WordAt(text, at)
		if w.Start != at {
			continue
		}
		if prose.MayStartDate(text[at:w.End]) {
			if day, ok := prose.ReadDate(text, at, false); ok {
				w.End = at + len(day.Text)
				dst = append(dst, finding("date", "date", at, w.End))
			}
		}
		if end, ok := town(text, w); ok {
			dst, w.End = append(dst, finding("place", "place", at, end)), end
		}
		at = w.End - 1
	}
	return findBadges(findAccounts(dst, text), text)
}

// opens marks the bytes that can start a date or the name of a town.
var opens = func() (table [256]bool) {
	for c := range table {
		table[c] = ascii.IsDigit(byte(c)) || 'A' <= c && c <= 'Z' || c >= 0xc3
	}
	return table
}()
