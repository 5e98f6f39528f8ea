package vault

import (
	"crypto/rand"
	"errors"
	"time"
)

// Version is the stored format that this release writes.
const Version = 1

// ErrDamaged marks an object that was read but cannot be understood.
var ErrDamaged = errors.New("damaged")

// ErrNewer marks an object in a later format than [Version].
var ErrNewer = errors.New("needs a newer release of Traceveil")

// A Pack is what is sealed together.
type Pack struct {
	Name    Name
	Records []Record
	Flagged []Flagged
	Counts  []Count
}

// A Name identifies a pack. Names sort by the time of sealing.
type Name string

const (
	hourLayout = "2006-01-02T15"
	nameLayout = hourLayout + "/150405.000"
)

// NewName returns a name that no other pack has.
func NewName(now time.Time) Name {
	return Name(now.UTC().Format(nameLayout) + "-" + rand.Text()[:16])
}

// Time returns when the pack was sealed, or the zero time for a foreign name.
func (n Name) Time() time.Time {
	t, _ := time.Parse(nameLayout, string(n[:min(len(n), len(nameLayout))]))
	return t
}

func (n Name) packKey() string    { return "packs/" + string(n) + ".zst.age" }
func (n Name) flaggedKey() string { return "flagged/" + string(n) + ".zst.age" }
func (n Name) indexKey() string   { return "index/" + string(n) + ".json" }

// A Record is one raw record, exactly as it arrived.
//
// Decrypted and decompressed, a pack is the line {"traceveil":1} and then, for
// each record, a line of JSON with these fields and "size", then that many bytes
// of Data, then a newline.
type Record struct {
	ID string `json:"id"`
	// Time is when the source received the record.
	Time time.Time `json:"time"`
	// Origin says where it came from: "kafka://topic/partition/offset",
	// "file://path#number" or "otlp".
	Origin string `json:"origin"`
	// Traces holds the trace, session and conversation ids that the record names,
	// main one first. An OTLP batch names many, and holds spans of all of them.
	Traces  []string `json:"traces,omitempty"`
	Key     []byte   `json:"key,omitempty"`
	Headers []Header `json:"headers,omitempty"`
	// Hidden maps the texts that a gateway kept from its upstream to their kinds. Whatever
	// sanitizes the record again must conceal them.
	Hidden map[string]string `json:"hidden,omitempty"`
	// Loads names the skills that the record loaded, and Uses those that it lost text to.
	// Neither lists registered ones.
	Loads []string `json:"loads,omitempty"`
	Uses  []string `json:"uses,omitempty"`
	// Part numbers, from 1, the parts of a record that was too large to process. Traces
	// then holds that record's id. A part lacks the context that gives its text a role,
	// so it must never be sanitized on its own.
	Part int    `json:"part,omitempty"`
	Data []byte `json:"-"`
}

// A Header is a Kafka header.
type Header struct {
	Name  string `json:"name"`
	Value []byte `json:"value"`
}
