// Package surrogate swaps personal data for realistic stand-ins, and swaps it back.
//
// A [Table] belongs to one conversation. It maps names word by word, so that a
// surname, a first name alone and a relative all follow from one full name, and
// it moves every date by the same number of weeks. Choices come from a keyed
// hash: the same seed and the same history give the same table.
package surrogate

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/prose"
)

// The kinds that have surrogates, as findings spell them.
const (
	Name      = "name"
	Email     = "email"
	Phone     = "phone"
	Address   = "address"
	Place     = "place"
	Date      = "date"
	BirthDate = "birth_date"
	Company   = "company"
	Username  = "username"
	Handle    = "handle"

	domain = "domain" // of an email address; restored, but no secret on its own
)

// Limits of a table. A value past them gets no surrogate.
const (
	maxEntries = 50_000
	maxValue   = 256 // bytes
)

// An entry is one value and its surrogate. Several spellings of a person may
// share a surrogate, which is then restored to the first of them.
type entry struct {
	Kind string `json:"kind"`
	Real string `json:"real"`
	Fake string `json:"fake"`
}

// A Table holds the surrogates of one conversation. It may be read by many
// goroutines while nothing is added; to add to a shared one, [Table.Clone] it.
type Table struct {
	seed    []byte
	entries []entry
	// turns says how many entries each piece of history is searched for.
	turns    map[uint64]int
	dayFirst bool // the conversation writes 25/03/2024

	real, fake prose.Index
	taken      map[uint64]bool // the words of all surrogates
	days       []prose.Date    // the surrogate dates
	phones     bool

	// Avoid lists real text whose words no new surrogate may have.
	Avoid []string
	// Same, if set, says whether a short name means the person with a full name.
	Same  func(short, full string) bool
	avoid prose.HashSet
}

// New returns an empty table. The seed must be secret.
func New(seed []byte) *Table {
	return &Table{seed: seed, turns: map[uint64]int{}, real: prose.NewIndex(), fake: prose.NewIndex(), taken: map[uint64]bool{}}
}

// Clone returns a table that can be added to without changing t.
func (t *Table) Clone() *Table {
	return &Table{
		seed: t.seed, entries: slices.Clip(t.entries), turns: maps.Clone(t.turns), dayFirst: t.dayFirst,
		real: t.real.Clone(), fake: t.fake.Clone(), taken: maps.Clone(t.taken), days: slices.Clip(t.days), phones: t.phones,
	}
}

// Len returns the number of entries, which only grows.
func (t *Table) Len() int { return len(t.entries) }

// Sent returns the limit for [Table.Mentions] that a piece of history was sent with.
func (t *Table) Sent(turn uint64) (limit int, ok bool) {
	limit, ok = t.turns[turn]
	return limit, ok
}

// Send notes the limits with which pieces of history are being sent.
func (t *Table) Send(limits map[uint64]int) {
	if len(t.turns) > maxEntries {
		clear(t.turns)
	}
	maps.Copy(t.turns, limits)
}

// Seal lets go of Avoid and Same, once nothing more will be added.
func (t *Table) Seal() { t.Avoid, t.Same, t.avoid = nil, nil, nil }

// A Value is a piece of personal data.
type Value struct{ Kind, Text string }

// Learn makes surrogates for values that arrive together. It takes first those
// that explain others: full names before nicknames and email addresses, and dates
// that show the year and the order of day and month.
func (t *Table) Learn(values []Value) {
	var rest []Value
	for _, v := range values {
		if v.Kind == Date || v.Kind == BirthDate {
			d, ok := prose.ReadDate(v.Text, 0, false)
			t.dayFirst = t.dayFirst || ok && d.Swapped
		}
	}
	for _, v := range values {
		if v.Kind == Name && prose.ReadPerson(v.Text).IsFull() || v.Kind == Address || v.Kind == Date && strings.Count(v.Text, " ") != 1 {
			t.Surrogate(v.Kind, v.Text)
		} else {
			rest = append(rest, v)
		}
	}
	for _, v := range rest {
		t.Surrogate(v.Kind, v.Text)
	}
}

// Surrogate returns the stand-in for a value, which it makes if need be. It
// returns false for a kind without surrogates and a value that does not look its kind.
func (t *Table) Surrogate(kind, value string) (string, bool) {
	start, end := prose.TrimToWords(value)
	core := value[start:end]
	if core == "" || len(core) > maxValue {
		return "", false
	}
	fake, ok := t.known(core)
	if !ok || kind == Phone {
		if len(t.entries) >= maxEntries {
			return "", false
		}
		if fake, ok = t.make(kind, core); !ok {
			return "", false
		}
	}
	return value[:start] + fake + value[end:], true
}

func (t *Table) make(kind, value string) (string, bool) {
	switch kind {
	case Name:
		return t.name(value)
	case Username, Handle:
		return t.account(value)
	case Email:
		return t.email(value)
	case Phone:
		return t.phone(value)
	case Address, Place:
		return t.address(kind, value)
	case Date, BirthDate:
		return t.date(value)
	case Company:
		return t.company(value), true
	}
	return "", false
}

// IsSurrogate reports whether value is one of the table's stand-ins.
func (t *Table) IsSurrogate(value string) bool {
	start, end := prose.TrimToWords(value)
	_, ok := t.find(&t.fake, value[start:end])
	return ok
}

// known returns the surrogate that a value already has, in the value's case.
func (t *Table) known(value string) (string, bool) {
	e, ok := t.find(&t.real, value)
	return prose.Recase(e.Fake, e.Real, value), ok
}

func (t *Table) find(x *prose.Index, value string) (entry, bool) {
	at, ok := x.Whole[prose.Fold(value)]
	if !ok {
		return entry{}, false
	}
	return t.entries[at], true
}

// add records a surrogate and returns it.
func (t *Table) add(kind, real, fake string) string {
	at := len(t.entries)
	// The engine writes no straight quote into a record, whose own quoting it could end.
	e := entry{kind, strings.Clone(real), strings.Clone(strings.ReplaceAll(fake, "'", "’"))}
	t.entries = append(t.entries, e)
	switch kind {
	case Phone:
		t.real.Whole[phoneKey(e.Real)], t.fake.Whole[phoneKey(e.Fake)], t.phones = at, at, true
		return e.Fake
	case Date:
		if d, ok := prose.ReadDate(e.Fake, 0, t.dayFirst); ok {
			t.days = append(t.days, d)
		}
	}
	t.real.Add(e.Real, at)
	t.fake.Add(e.Fake, at)
	for w := range prose.Words(e.Fake) {
		t.taken[w.Hash] = true
	}
	return e.Fake
}

// dice returns the keyed choices for one value.
func (t *Table) dice(purpose, value string) *rand.Rand {
	mac := hmac.New(sha256.New, t.seed)
	mac.Write([]byte(purpose + "\x00" + prose.Fold(value)))
	return rand.New(rand.NewChaCha8([32]byte(mac.Sum(nil))))
}

// draw returns the first of a value's candidates that no surrogate and no real
// text has. Candidates must get more varied as the attempts go up.
func (t *Table) draw(purpose, value string, candidate func(dice *rand.Rand, attempt int) string) string {
	if t.avoid == nil {
		t.avoid = prose.NewHashSet(t.Avoid)
	}
	dice := t.dice(purpose, value)
	for attempt := 0; ; attempt++ {
		fake := candidate(dice, attempt)
		_, isReal := t.find(&t.real, fake)
		if isReal || strings.EqualFold(fake, value) || t.IsSurrogate(fake) {
			continue
		}
		// Text written to hold every candidate must not keep the search going for ever.
		if w := prose.WordAt(fake, 0); (w.End < len(fake) || !t.taken[w.Hash]) && (attempt > 200 || !t.avoid.HasText(fake)) {
			return fake
		}
	}
}

func pick[T any](dice *rand.Rand, list []T) T { return list[dice.IntN(len(list))] }

// Seed returns the secret that the table was made with.
func (t *Table) Seed() []byte { return t.seed }

// stored is a table as JSON. Every later release reads it.
type stored struct {
	Seed     []byte         `json:"seed"`
	Entries  []entry        `json:"entries"`
	Turns    map[uint64]int `json:"turns"`
	DayFirst bool           `json:"day_first"`
}

// Encode returns the table's stored form, which holds the real values in the clear.
func (t *Table) Encode() []byte {
	data, _ := json.Marshal(stored{t.seed, t.entries, t.turns, t.dayFirst}) // only strings and integers
	return data
}

// Decode undoes [Table.Encode], and reports whether it could.
func Decode(data []byte) (*Table, bool) {
	var saved stored
	if json.Unmarshal(data, &saved) != nil {
		return nil, false
	}
	t := New(saved.Seed)
	t.turns, t.dayFirst = saved.Turns, saved.DayFirst
	for _, e := range saved.Entries {
		t.add(e.Kind, e.Real, e.Fake)
	}
	return t, true
}
