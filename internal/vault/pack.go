package vault

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Version is the stored format that this release writes.
const Version = 1

// ErrDamaged marks an object that was read but cannot be understood.
var ErrDamaged = errors.New("damaged")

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
	Data    []byte   `json:"-"`
}

// A Header is a Kafka header.
type Header struct {
	Name  string `json:"name"`
	Value []byte `json:"value"`
}

type recordLine struct {
	Record
	Size int `json:"size"`
}

type versionLine struct {
	Version int `json:"traceveil"`
}

func encodeRecords(buf *bytes.Buffer, records []Record) error {
	lines := json.NewEncoder(buf)
	if err := lines.Encode(versionLine{Version}); err != nil {
		return err
	}
	for _, record := range records {
		if err := lines.Encode(recordLine{record, len(record.Data)}); err != nil {
			return err
		}
		buf.Write(record.Data)
		buf.WriteByte('\n')
	}
	return nil
}

func decodeRecords(plain []byte) ([]Record, error) {
	line, rest, _ := bytes.Cut(plain, []byte("\n"))
	var first versionLine
	if json.Unmarshal(line, &first) != nil {
		return nil, fmt.Errorf("%w: no version line", ErrDamaged)
	}
	if err := checkVersion(first.Version); err != nil {
		return nil, err
	}
	var records []Record
	for len(rest) > 0 {
		var next recordLine
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		if json.Unmarshal(line, &next) != nil || next.Size < 0 || next.Size >= len(rest) {
			return nil, fmt.Errorf("%w: record %d is cut short", ErrDamaged, len(records)+1)
		}
		next.Data, rest = rest[:next.Size:next.Size], rest[next.Size+1:]
		records = append(records, next.Record)
	}
	return records, nil
}

func checkVersion(version int) error {
	switch {
	case version > Version:
		return fmt.Errorf("format version %d needs a newer release of Traceveil", version)
	case version < 1:
		return fmt.Errorf("%w: no format version", ErrDamaged)
	}
	return nil
}
