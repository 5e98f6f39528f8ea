package gateway

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/traceveil/traceveil/internal/surrogate"
	"github.com/traceveil/traceveil/internal/vault"
)

// A tableID names a table of surrogates. It must be a keyed hash, since it becomes a file's name.
type tableID [32]byte

func (id tableID) file() string { return hex.EncodeToString(id[:]) }

var errDamagedTable = errors.New("the stored surrogates are damaged, or are from a newer Traceveil")

// A tableStore keeps tables until they have gone unused for too long. It is safe for
// concurrent use.
//
// A table is one file, named by its id in hex, in a [vault.Box] that is bound to the id's bytes.
type tableStore struct {
	folder *vault.Folder // nil if tables last only while they are in memory
	box    vault.Box
	expiry time.Duration
	recent *lru.Cache[tableID, recentTable]
}

type recentTable struct {
	*surrogate.Table
	used time.Time
}

// Bounds on what is kept in memory. A larger table is read from its file each time.
const (
	recentTables  = 1024
	recentEntries = 2048
)

// openTables takes an empty dir to mean no folder.
func openTables(dir string, secret [32]byte, expiry time.Duration) (s *tableStore, err error) {
	s = &tableStore{box: vault.NewBox(secret), expiry: expiry}
	if s.recent, err = lru.New[tableID, recentTable](recentTables); err == nil && dir != "" {
		s.folder, err = vault.OpenFolder(dir)
	}
	return s, err
}

func (s *tableStore) expired(used time.Time) bool { return time.Since(used) >= s.expiry }

// get returns a table, which must not be changed, or nil if there is none.
func (s *tableStore) get(id tableID) (*surrogate.Table, error) {
	if t, ok := s.recent.Get(id); ok && !s.expired(t.used) {
		return t.Table, nil
	}
	if s.folder == nil {
		return nil, nil
	}
	if info, err := s.folder.Stat(id.file()); errors.Is(err, fs.ErrNotExist) || err == nil && s.expired(info.ModTime()) {
		return nil, nil
	}
	return s.read(id)
}

func (s *tableStore) read(id tableID) (*surrogate.Table, error) {
	locked, err := s.folder.Get(context.Background(), id.file())
	if errors.Is(err, fs.ErrNotExist) { // deleted just now
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if plain, err := s.box.Unlock(string(id[:]), locked); err == nil {
		if t, ok := surrogate.Decode(plain); ok {
			return t, nil
		}
	}
	return nil, errDamagedTable
}

// put makes t the table of id, in memory. It must not be changed afterwards,
// and may be gone again unless it is saved too.
func (s *tableStore) put(id tableID, t *surrogate.Table) {
	if s.folder != nil && t.Len() > recentEntries {
		s.recent.Remove(id)
		return
	}
	s.recent.Add(id, recentTable{t, time.Now()})
}

// save writes t as the table of id. It outlasts a crash of the process, though
// not always of the machine. Saves of one id must not overlap.
func (s *tableStore) save(id tableID, t *surrogate.Table) error {
	if s.folder == nil {
		return nil
	}
	return s.folder.Jot(id.file(), s.box.Lock(string(id[:]), t.Encode()))
}

// delete removes a table that a later one has replaced.
func (s *tableStore) delete(id tableID) {
	if s.recent.Remove(id); s.folder != nil {
		_ = s.folder.Delete(context.Background(), id.file()) // else it expires
	}
}

// sweep deletes the tables that have expired.
func (s *tableStore) sweep(ctx context.Context) error {
	return s.deleteIf(ctx, func(t recentTable) bool { return s.expired(t.used) }, func(file vault.Object) bool { return s.expired(file.Modified) })
}

// erase deletes the tables that are chosen. It reads every one.
func (s *tableStore) erase(ctx context.Context, chosen func(*surrogate.Table) bool) error {
	return s.deleteIf(ctx, func(t recentTable) bool { return chosen(t.Table) }, func(file vault.Object) bool {
		id, err := hex.DecodeString(file.Key)
		if err != nil || len(id) != len(tableID{}) {
			return false
		}
		t, _ := s.read(tableID(id)) // what cannot be read here is of no use to anyone, and expires
		return t != nil && chosen(t)
	})
}

func (s *tableStore) deleteIf(ctx context.Context, inMemory func(recentTable) bool, onDisk func(vault.Object) bool) (failures error) {
	for _, id := range s.recent.Keys() {
		if t, ok := s.recent.Peek(id); ok && inMemory(t) {
			s.recent.Remove(id)
		}
	}
	if s.folder == nil {
		return nil
	}
	for file, err := range s.folder.List(ctx, "") {
		if err == nil && onDisk(file) {
			err = s.folder.Delete(ctx, file.Key)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}
