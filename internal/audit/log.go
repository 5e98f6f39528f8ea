package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/traceveil/traceveil/internal/vault"
)

// ErrSecondWriter means that another process has added to the log.
var ErrSecondWriter = errors.New("another console is writing to this vault's audit log; run only one")

// A Log is safe for concurrent use. Only one process may write to it.
type Log struct {
	store, anchor vault.Store
	keys          [][]byte

	mu    sync.Mutex
	last  head
	prev  string // of the next entry
	file  []byte // the entries of the newest file, if this process began it
	first int    // the number of the first of them
}

// Open reads and checks the log, and shows each entry to visit in order. The anchor
// keeps the second copy of the head. The first key signs, and any may have signed.
//
// A broken log opens too, so that it can be looked into. The report says what is wrong.
func Open(ctx context.Context, store, anchor vault.Store, keys [][]byte, visit func(Entry)) (*Log, Report, error) {
	l := &Log{store: store, anchor: anchor, keys: keys}
	report, err := l.check(ctx, visit)
	if err != nil {
		return nil, report, err
	}
	l.last, l.prev = report.last, report.last.Hash
	if report.Problem != "" {
		l.prev = afterBreak
	} else if report.Entries == 0 {
		err = l.writeHead(ctx)
	}
	return l, report, err
}

// Append returns once the entries are durable. After an error they may yet be in the log.
func (l *Log) Append(ctx context.Context, entries ...Entry) error {
	ctx = context.WithoutCancel(ctx) // a caller who hangs up is recorded all the same
	l.mu.Lock()
	defer l.mu.Unlock()
	if stored, ok, err := l.readHead(ctx, l.store); err != nil {
		return fmt.Errorf("audit log: %w", err)
	} else if ok && stored.Seq > l.last.Seq {
		return ErrSecondWriter
	}
	if l.file != nil { // writing over a file that was tampered with would hide that it was
		stored, err := l.store.Get(ctx, fileKey(l.first))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("audit log: %w", err)
		}
		if !bytes.HasPrefix(stored, l.file) {
			l.file = nil
		}
	}
	for len(entries) > 0 {
		// Which file comes next does not depend on the entries. So if the store took a
		// write that seemed to fail, the next one replaces it and does not repeat its numbers.
		if l.file == nil || l.last.Seq+1-l.first == perFile {
			l.file, l.first = nil, l.last.Seq+1
		}
		n := min(len(entries), l.first+perFile-1-l.last.Seq)
		if err := l.write(ctx, entries[:n]); err != nil {
			return fmt.Errorf("audit log: %w", err)
		}
		entries = entries[n:]
	}
	return nil
}

// write adds entries to the newest file.
func (l *Log) write(ctx context.Context, entries []Entry) error {
	file, last, prev := l.file, l.last, l.prev
	for _, entry := range entries {
		entry.Version, entry.Seq, entry.Time, entry.Prev = version, last.Seq+1, entry.Time.UTC(), prev
		line, err := sign(l.keys[0], entry)
		if err != nil {
			return err
		}
		file, prev = append(file, line...), hashOf(line)
		last = head{version, entry.Seq, prev}
	}
	if err := l.store.Put(ctx, fileKey(l.first), file); err != nil {
		return err
	}
	l.file, l.last, l.prev = file, last, prev
	return l.writeHead(ctx)
}

func (l *Log) writeHead(ctx context.Context) error {
	line, err := sign(l.keys[0], head{version, l.last.Seq, l.last.Hash})
	if err == nil {
		err = l.store.Put(ctx, headKey, line)
	}
	if err == nil {
		err = l.anchor.Put(ctx, headKey, line)
	}
	return err
}

// Latest returns the newest entries that match, newest first, from below the number before.
func (l *Log) Latest(ctx context.Context, before, limit int, match func(Entry) bool) ([]Entry, error) {
	keys, err := vault.Keys(ctx, l.store, folder, ".jsonl")
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, key := range slices.Backward(keys) {
		if key >= fileKey(before) {
			continue
		}
		data, err := l.store.Get(ctx, key)
		if err != nil {
			return nil, err
		}
		for _, line := range slices.Backward(slices.Collect(bytes.Lines(data))) {
			var entry Entry
			if json.Unmarshal(line, &entry) == nil && entry.Seq < before && match(entry) {
				if entries = append(entries, entry); len(entries) == limit {
					return entries, nil
				}
			}
		}
	}
	return entries, nil
}
