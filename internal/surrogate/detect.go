package surrogate

import (
	"hash/maphash"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/trace"
)

func finding(kind, rule string, start, end int) trace.Finding {
	return trace.Finding{Start: start, End: end, Kind: kind, Rule: rule, Tier: trace.TierLow, Confidence: 1}
}

// A Detector is a [trace.Detector] for dates, towns, user names and badges. Other traces
// than the gateway's keep these as evidence, so only live traffic is searched for them.
type Detector struct{}

// lexicon knows which words are names, and which towns.
var lexicon = sync.OnceValue(func() *people.Detector { return people.New(people.Config{}) })

// Detect implements [trace.Detector].
func (Detector) Detect(dst []trace.Finding, s trace.Segment) []trace.Finding {
	text, field := s.Text, fold(s.Field[strings.LastIndexByte(s.Field, '.')+1:])
	if start, end := handleAt(text, 0); lists().accountFields[field] && end == len(text) && isAccount(text[start:end]) {
		return append(dst, finding(Username, "account-field", start, end))
	}
	if lists().placeFields[field] && len(text) < 40 && isCapital(text) && !strings.ContainsAny(text, ",0123456789") {
		return append(dst, finding(Place, "place-field", 0, len(text)))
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
		if c := text[at]; !opens[c] || c < 0x80 && at > 0 && folded[text[at-1]] != 0 {
			continue
		}
		w := wordAt(text, at)
		if w.start != at {
			continue
		}
		if mayStartDate(text[at:w.end]) {
			if day, ok := readDate(text, at, false); ok {
				w.end = at + len(day.text)
				dst = append(dst, finding(Date, "date", at, w.end))
			}
		}
		if end, ok := town(text, w); ok {
			dst, w.end = append(dst, finding(Place, "place", at, end)), end
		}
		at = w.end - 1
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
