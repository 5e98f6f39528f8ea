package audit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/traceveil/traceveil/internal/vault"
)

// A Report says whether a log is whole.
type Report struct {
	Entries int    `json:"entries"`
	Problem string `json:"problem,omitempty"` // the first that was found
	// OldKey is set if the last entry was signed by a key other than the first.
	OldKey bool `json:"-"`

	last head
}

func (r *Report) fail(format string, args ...any) {
	r.Problem = cmp.Or(r.Problem, fmt.Sprintf(format, args...))
}

// Verify reads the whole log again.
func (l *Log) Verify(ctx context.Context) (Report, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.check(ctx, func(Entry) {})
}

func (l *Log) check(ctx context.Context, visit func(Entry)) (report Report, err error) {
	stored, signed, err := l.readHead(ctx, l.store)
	if err != nil {
		return report, err
	}
	anchored, _, err := l.readHead(ctx, l.anchor)
	if err != nil {
		return report, err
	}
	heads := []head{stored, anchored, l.last}
	keys, err := vault.Keys(ctx, l.store, folder, ".jsonl")
	if err != nil {
		return report, err
	}
	lastSigner := 0
	for _, key := range keys {
		data, err := l.store.Get(ctx, key)
		if err != nil {
			return report, err
		}
		for line := range bytes.Lines(data) {
			lastSigner = signer(l.keys, line)
			if err := report.follow(line, lastSigner >= 0, heads, visit); err != nil {
				return report, err
			}
		}
	}
	report.OldKey = lastSigner > 0
	if lastSigner < 0 {
		report.fail("entry %d was changed, or was signed with a key that is not here", report.last.Seq)
	}
	for _, h := range heads {
		if h.Seq > report.last.Seq {
			report.fail("the log is cut off: it ends at entry %d, and had %d", report.last.Seq, h.Seq)
			report.last = h
		}
	}
	if !signed && report.Entries > 0 {
		report.fail("the signed head is missing or was changed, so the log may be cut off")
	}
	return report, nil
}

// follow checks that a line continues the chain.
func (r *Report) follow(line []byte, signed bool, heads []head, visit func(Entry)) error {
	entry, seq := Entry{Signed: signed}, r.last.Seq+1
	err := json.Unmarshal(line, &entry)
	switch {
	case signed && entry.Version > version:
		return fmt.Errorf("audit log: format version %d needs a newer release of Traceveil", entry.Version)
	case err != nil || !signed && entry.Seq != seq:
		r.fail("entry %d was changed", seq)
	case entry.Seq > seq:
		r.fail("there is a gap: entries %d to %d are missing", seq, entry.Seq-1)
		seq = entry.Seq
	case entry.Seq < seq:
		r.fail("entry %d is repeated or out of order", entry.Seq)
		return nil
	case entry.Prev == afterBreak:
		r.fail("the log was found broken when entry %d was added", seq)
	case entry.Prev != r.last.Hash:
		r.fail("entry %d or the one before it was changed", seq)
	}
	r.Entries, r.last = r.Entries+1, head{version, seq, hashOf(line)}
	if slices.ContainsFunc(heads, func(h head) bool { return h.Seq == seq && h.Hash != r.last.Hash }) {
		r.fail("entry %d was changed", seq)
	}
	if err == nil {
		visit(entry)
	}
	return nil
}

// readHead reports false for a head that is missing or wrongly signed.
func (l *Log) readHead(ctx context.Context, store vault.Store) (h head, ok bool, err error) {
	line, err := store.Get(ctx, headKey)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return h, false, err
	}
	// An entry is signed with the same key, and must not pass for a head.
	isHead := signer(l.keys, line) >= 0 && bytes.Contains(line[:min(len(line), 24)], []byte(`,"head":`))
	ok = isHead && json.Unmarshal(line, &h) == nil
	return h, ok, nil
}
