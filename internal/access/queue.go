package access

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/traceveil/traceveil/internal/catalog"
)

// An Item is a row of the review queue.
type Item struct {
	catalog.Flag
	Decision *Decision // nil while it waits
}

// decision returns what was decided about a row, under the policy that flagged it. The caller holds k.mu.
func (k *Keeper) decision(r catalog.Row) (Decision, bool) {
	if d, ok := k.decisions[string(r.ID)]; ok && (d.Policy == string(r.Policy) || d.Verdict == KeptBack) {
		return d, true
	}
	if len(r.Group) == 0 || r.Held() {
		return Decision{}, false
	}
	d, ok := k.decisions[string(r.Group)]
	return d, ok
}

func (k *Keeper) item(r catalog.Row) (item Item, err error) {
	if d, ok := k.decision(r); ok {
		item.Decision = &d
	}
	item.Flag, err = r.Flag()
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
	if err := k.catalog.Refresh(ctx); err != nil {
		return nil, 0, err
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	err = k.catalog.Search(q.Search, q.Before, func(r catalog.Row, older bool) error {
		if _, decided := k.decision(r); q.Status == "waiting" && decided || q.Status == "reviewed" && !decided {
			return nil
		}
		if total++; total <= q.Offset || len(items) >= q.Limit || !older {
			return nil
		}
		item, err := k.item(r)
		items = append(items, item)
		return err
	})
	return items, total, err
}

// Item returns the queue's row for a record.
func (k *Keeper) Item(ctx context.Context, id string) (item Item, err error) {
	if err := k.catalog.Refresh(ctx); err != nil {
		return item, err
	}
	r, found, err := k.catalog.Row(id)
	if !found {
		return item, cmp.Or(err, errNoRecord)
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.item(r)
}

var errNoRecord = fmt.Errorf("%w: no flagged record has this id; it may have expired or been erased", ErrNotFound)

// Holds reports whether the vault seems to hold a trace, without opening it.
func (k *Keeper) Holds(ctx context.Context, id string) (bool, error) {
	if err := k.catalog.Refresh(ctx); err != nil {
		return false, err
	}
	names, err := k.catalog.Find(spellings(id))
	return len(slices.DeleteFunc(names, k.expired)) > 0, err
}

// An Overview adds the state of the audit log to that of the vault.
type Overview struct {
	catalog.Overview
	Broken string // what was last found wrong with the log
}

// Overview tallies the last n periods; see [catalog.Catalog.Overview].
func (k *Keeper) Overview(ctx context.Context, period time.Duration, n int) (Overview, error) {
	tallies, err := k.catalog.Overview(ctx, period, n)
	k.mu.RLock()
	defer k.mu.RUnlock()
	return Overview{tallies, k.broken}, err
}
