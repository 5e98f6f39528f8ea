package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/trace"
)

// A Flag describes a flagged record, and holds no text from it.
type Flag struct {
	ID      string
	Pack    vault.Name
	Time    time.Time
	Route   trace.Route
	Reasons []string
	Group   string
	Policy  string
	Trace   string
	Batch   []string `json:",omitempty"` // all its traces, if it is an OTLP batch of several
	Service string
	Tier    trace.Tier `json:",omitempty"` // the highest among its removals
	Kinds   []string

	terms []string
}

func newFlag(pack vault.Name, f vault.Flagged) Flag {
	flag := Flag{ID: f.ID, Pack: pack, Time: f.Time, Route: f.Route, Reasons: f.Reasons, Group: f.Group, Policy: f.Policy, Trace: f.Trace}
	term := func(name, value string) {
		if term := strings.ToLower(name + ":" + strings.Join(strings.Fields(value), "-")); value != "" && !slices.Contains(flag.terms, term) {
			flag.terms = append(flag.terms, term)
		}
	}
	for _, r := range f.Removals {
		if slices.Index(trace.Tiers, r.Tier) > slices.Index(trace.Tiers, flag.Tier) {
			flag.Tier = r.Tier
		}
		if !slices.Contains(flag.Kinds, r.Kind) {
			flag.Kinds = append(flag.Kinds, r.Kind)
		}
		if flag.Service == "" {
			flag.Service = r.Service
		}
		term("kind", r.Kind)
		term("rule", r.Rule)
		term("tool", r.Tool)
		term("service", r.Service)
	}
	for _, reason := range f.Reasons {
		term("reason", reason)
	}
	term("tier", string(flag.Tier))
	term("route", string(f.Route))
	term("trace", f.Trace)
	if format := otlp.Sniff(f.Data); format.OTLP() {
		if parts := otlp.SplitByTrace(f.Data, format); len(parts) > 1 {
			for _, part := range slices.DeleteFunc(parts, func(p otlp.Part) bool { return p.Trace == "" }) {
				flag.Batch, flag.terms = append(flag.Batch, part.Trace), append(flag.terms, "trace:"+part.Trace)
			}
		}
	}
	term("record", f.ID)
	return flag
}

// row spells a flag as four lines: its policy, group, search terms and JSON. A scan
// of the queue reads only the first three.
func (flag Flag) row() []byte {
	return fmt.Appendf(nil, "%q\n%q\n %s \n%s", flag.Policy, flag.Group, strings.Join(flag.terms, " "), encode(flag))
}

// A Row is a flag as it is stored, which is cheap to read. It is valid only while it is being visited.
type Row struct{ ID, Policy, Group, terms, json []byte }

func parseRow(key, value []byte) (r Row) {
	newline := []byte("\n")
	r.ID = key[bytes.LastIndexByte(key, ' ')+1:]
	r.Policy, value, _ = bytes.Cut(value, newline)
	r.Group, value, _ = bytes.Cut(value, newline)
	r.terms, r.json, _ = bytes.Cut(value, newline)
	r.Policy, r.Group = bytes.Trim(r.Policy, `"`), bytes.Trim(r.Group, `"`)
	return r
}

// Held reports whether the record was held, and not published.
func (r Row) Held() bool { return bytes.Contains(r.terms, []byte(" route:hold ")) }

// Flag reads the rest of the row.
func (r Row) Flag() (flag Flag, err error) {
	err = json.Unmarshal(r.json, &flag)
	return flag, err
}

// Search shows visit, newest first, the rows that match every word, and whether each is
// older than the record before. All are, if there is no such record.
func (c *Catalog) Search(search, before string, visit func(r Row, older bool) error) error {
	var words [][]byte
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		if name, _, _ := strings.Cut(word, ":"); slices.Contains([]string{"kind", "rule", "tool", "service", "reason", "tier", "route", "trace"}, name) && name != word {
			word = " " + word + " "
		}
		words = append(words, []byte(word))
	}
	return c.db.View(func(tx *bbolt.Tx) error {
		cursor, limit := tx.Bucket(inFlags).Cursor(), tx.Bucket(flagKeys).Get([]byte(before))
		for key, value := cursor.Last(); key != nil; key, value = cursor.Prev() {
			r := parseRow(key, value)
			if slices.ContainsFunc(words, func(word []byte) bool { return !bytes.Contains(r.terms, word) }) {
				continue
			}
			if err := visit(r, limit == nil || bytes.Compare(key, limit) < 0); err != nil {
				return err
			}
		}
		return nil
	})
}

// Row returns a record's row, which stays valid, and whether there is one.
func (c *Catalog) Row(id string) (r Row, found bool, err error) {
	err = c.db.View(func(tx *bbolt.Tx) error {
		key := tx.Bucket(flagKeys).Get([]byte(id))
		if value := tx.Bucket(inFlags).Get(key); value != nil {
			r, found = parseRow(bytes.Clone(key), bytes.Clone(value)), true
		}
		return nil
	})
	return r, found, err
}

// encode is for a flag or a tally, with which it cannot fail.
func encode(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}
