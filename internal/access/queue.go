package access

import (
	"bytes"
	"context"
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

// An Item is a row of the review queue. It holds no text from the record.
type Item struct {
	ID       string
	Pack     vault.Name
	Time     time.Time
	Route    trace.Route
	Reasons  []string
	Group    string
	Policy   string
	Trace    string
	Batch    []string `json:",omitempty"` // all its traces, if it is an OTLP batch of several
	Service  string
	Tier     trace.Tier `json:",omitempty"` // the highest among its removals
	Kinds    []string
	Decision *Decision `json:"-"` // nil while it waits

	terms []string
}

func newItem(pack vault.Name, f vault.Flagged) Item {
	item := Item{ID: f.ID, Pack: pack, Time: f.Time, Route: f.Route, Reasons: f.Reasons, Group: f.Group, Policy: f.Policy, Trace: f.Trace}
	term := func(name, value string) {
		if term := strings.ToLower(name + ":" + strings.Join(strings.Fields(value), "-")); value != "" && !slices.Contains(item.terms, term) {
			item.terms = append(item.terms, term)
		}
	}
	for _, r := range f.Removals {
		if slices.Index(trace.Tiers, r.Tier) > slices.Index(trace.Tiers, item.Tier) {
			item.Tier = r.Tier
		}
		if !slices.Contains(item.Kinds, r.Kind) {
			item.Kinds = append(item.Kinds, r.Kind)
		}
		if item.Service == "" {
			item.Service = r.Service
		}
		term("kind", r.Kind)
		term("rule", r.Rule)
		term("tool", r.Tool)
		term("service", r.Service)
	}
	for _, reason := range f.Reasons {
		term("reason", reason)
	}
	term("tier", string(item.Tier))
	term("route", string(f.Route))
	term("trace", f.Trace)
	if format := otlp.Sniff(f.Data); format.OTLP() {
		if parts := otlp.SplitByTrace(f.Data, format); len(parts) > 1 {
			for _, part := range slices.DeleteFunc(parts, func(p otlp.Part) bool { return p.Trace == "" }) {
				item.Batch, item.terms = append(item.Batch, part.Trace), append(item.terms, "trace:"+part.Trace)
			}
		}
	}
	term("record", f.ID)
	return item
}

// row spells an item as four lines: its policy, group, search terms and JSON. A scan
// of the queue reads only the first three.
func (item Item) row() []byte {
	return fmt.Appendf(nil, "%q\n%q\n %s \n%s", item.Policy, item.Group, strings.Join(item.terms, " "), data(item))
}

type row struct{ id, policy, group, terms, json []byte }

func parseRow(key, value []byte) (r row) {
	newline := []byte("\n")
	r.id = key[bytes.LastIndexByte(key, ' ')+1:]
	r.policy, value, _ = bytes.Cut(value, newline)
	r.group, value, _ = bytes.Cut(value, newline)
	r.terms, r.json, _ = bytes.Cut(value, newline)
	r.policy, r.group = bytes.Trim(r.policy, `"`), bytes.Trim(r.group, `"`)
	return r
}

// decision returns what was decided about a row, under the policy that flagged it. The caller holds k.mu.
func (k *Keeper) decision(r row) (Decision, bool) {
	if d, ok := k.decisions[string(r.id)]; ok && (d.Policy == string(r.policy) || d.Verdict == KeptBack) {
		return d, true
	}
	if len(r.group) == 0 || bytes.Contains(r.terms, []byte(" route:hold ")) {
		return Decision{}, false
	}
	d, ok := k.decisions[string(r.group)]
	return d, ok
}

func (k *Keeper) item(r row) (item Item, err error) {
	if d, ok := k.decision(r); ok {
		item.Decision = &d
	}
	err = json.Unmarshal(r.json, &item)
	return item, err
}

// A Query picks items of the queue.
type Query struct {
	// Search is words that must all match. One like kind:email matches exactly; any
	// other matches part of an id, reason, kind, rule, tool or service.
	Search string
	// Status is "waiting", "reviewed", or empty for both.
	Status string
	// Before names a record. Only older items are returned, though all are counted.
	Before        string
	Offset, Limit int
}

// Queue returns a page of items, newest first, and how many there are in all.
func (k *Keeper) Queue(ctx context.Context, q Query) (items []Item, total int, err error) {
	if err := k.catalog.refresh(ctx); err != nil {
		return nil, 0, err
	}
	var words [][]byte
	for word := range strings.FieldsSeq(strings.ToLower(q.Search)) {
		if name, _, _ := strings.Cut(word, ":"); slices.Contains([]string{"kind", "rule", "tool", "service", "reason", "tier", "route", "trace"}, name) && name != word {
			word = " " + word + " "
		}
		words = append(words, []byte(word))
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	err = k.catalog.db.View(func(tx *bbolt.Tx) error {
		cursor, before := tx.Bucket(inFlags).Cursor(), tx.Bucket(flagKeys).Get([]byte(q.Before))
		for key, value := cursor.Last(); key != nil; key, value = cursor.Prev() {
			r := parseRow(key, value)
			if slices.ContainsFunc(words, func(word []byte) bool { return !bytes.Contains(r.terms, word) }) {
				continue
			}
			if _, decided := k.decision(r); q.Status == "waiting" && decided || q.Status == "reviewed" && !decided {
				continue
			}
			if total++; total > q.Offset && len(items) < q.Limit && (before == nil || bytes.Compare(key, before) < 0) {
				item, err := k.item(r)
				if err != nil {
					return err
				}
				items = append(items, item)
			}
		}
		return nil
	})
	return items, total, err
}

// Item returns the queue's row for a record.
func (k *Keeper) Item(ctx context.Context, id string) (item Item, err error) {
	if err := k.catalog.refresh(ctx); err != nil {
		return item, err
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	err = k.catalog.db.View(func(tx *bbolt.Tx) (err error) {
		key := tx.Bucket(flagKeys).Get([]byte(id))
		if value := tx.Bucket(inFlags).Get(key); value != nil {
			item, err = k.item(parseRow(key, value))
			return err
		}
		return errNoRecord
	})
	return item, err
}

var errNoRecord = fmt.Errorf("%w: no flagged record has this id; it may have expired or been erased", ErrNotFound)

// Holds reports whether the vault seems to hold a trace, without opening it.
func (k *Keeper) Holds(ctx context.Context, id string) (bool, error) {
	if err := k.catalog.refresh(ctx); err != nil {
		return false, err
	}
	names, err := k.catalog.find(spellings(id))
	return len(slices.DeleteFunc(names, k.expired)) > 0, err
}
