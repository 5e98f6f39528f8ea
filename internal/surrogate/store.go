package surrogate

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// An ID names a stored table. It must be a keyed hash, since it becomes a file's name.
type ID [32]byte

// A stored table is one file, named by its ID in hex: a version byte and then,
// under AES-256-GCM bound to the ID, this as JSON. Every later release reads version 1.
type stored struct {
	Seed     []byte         `json:"seed"`
	Entries  []entry        `json:"entries"`
	Turns    map[uint64]int `json:"turns"`
	DayFirst bool           `json:"day_first"`
}

const version = 1

// ErrDamaged means that a stored table cannot be read with this key and release.
var ErrDamaged = errors.New("the stored surrogates are damaged, or are from a newer Traceveil")

// A Store keeps tables, encrypted, until they have gone unused for too long. It
// is safe for concurrent use.
type Store struct {
	dir    string
	ttl    time.Duration
	aead   cipher.AEAD
	recent *lru.Cache[ID, held]
}

type held struct {
	table *Table
	used  time.Time
}

// Bounds on what is kept in memory. A larger table is read from its file each time.
const (
	heldTables  = 1024
	heldEntries = 2048
)

// OpenStore opens the folder dir under a 32-byte key. With no dir, tables last only while they are in memory.
func OpenStore(dir string, key []byte, ttl time.Duration) (*Store, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, ttl: ttl}
	if s.aead, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return nil, err
	}
	if s.recent, err = lru.New[ID, held](heldTables); err != nil || dir == "" {
		return s, err
	}
	return s, os.MkdirAll(dir, 0o700)
}

func (s *Store) path(id ID) string { return filepath.Join(s.dir, hex.EncodeToString(id[:])) }

// Get returns a table, which must not be changed, or nil if there is none.
func (s *Store) Get(id ID) (*Table, error) {
	if h, ok := s.recent.Get(id); ok && time.Since(h.used) < s.ttl {
		return h.table, nil
	}
	if s.dir == "" {
		return nil, nil
	}
	info, err := os.Stat(s.path(id))
	if errors.Is(err, fs.ErrNotExist) || err == nil && time.Since(info.ModTime()) >= s.ttl {
		return nil, nil
	}
	sealed, err := os.ReadFile(s.path(id))
	if errors.Is(err, fs.ErrNotExist) { // deleted just now
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return s.open(id, sealed)
}

func (s *Store) open(id ID, sealed []byte) (*Table, error) {
	if len(sealed) == 0 || sealed[0] != version {
		return nil, ErrDamaged
	}
	var saved stored
	plain, err := s.aead.Open(nil, nil, sealed[1:], id[:])
	if err != nil || json.Unmarshal(plain, &saved) != nil {
		return nil, ErrDamaged
	}
	t := New(saved.Seed)
	t.turns, t.dayFirst = saved.Turns, saved.DayFirst
	for _, e := range saved.Entries {
		t.add(e.Kind, e.Real, e.Fake)
	}
	return t, nil
}

// Put makes t the table of id, in memory. It must not be changed afterwards,
// and may be gone again unless it is saved too.
func (s *Store) Put(id ID, t *Table) {
	if s.dir != "" && t.Len() > heldEntries {
		s.recent.Remove(id)
		return
	}
	s.recent.Add(id, held{t, time.Now()})
}

// Delete removes a table that a later one has replaced.
func (s *Store) Delete(id ID) {
	if s.recent.Remove(id); s.dir != "" {
		_ = os.Remove(s.path(id)) // else it expires
	}
}

// Save writes t as the table of id. It outlasts a crash of the process, though
// not always of the machine. Saves of one id must not overlap.
func (s *Store) Save(id ID, t *Table) error {
	if s.dir == "" {
		return nil
	}
	plain, err := json.Marshal(stored{t.seed, t.entries, t.turns, t.dayFirst})
	if err != nil {
		return err
	}
	partial := filepath.Join(s.dir, rand.Text()+".partial")
	if err := os.WriteFile(partial, s.aead.Seal([]byte{version}, nil, plain, id[:]), 0o600); err != nil {
		return err
	}
	return os.Rename(partial, s.path(id))
}

// Sweep deletes the tables that have expired.
func (s *Store) Sweep() error {
	for _, id := range s.recent.Keys() {
		if h, ok := s.recent.Peek(id); ok && time.Since(h.used) >= s.ttl {
			s.recent.Remove(id)
		}
	}
	if s.dir == "" {
		return nil
	}
	files, err := os.ReadDir(s.dir)
	for _, file := range files {
		if info, statErr := file.Info(); statErr == nil && time.Since(info.ModTime()) >= s.ttl {
			err = errors.Join(err, os.Remove(filepath.Join(s.dir, file.Name())))
		}
	}
	if err != nil {
		return fmt.Errorf("expiring surrogates: %w", err)
	}
	return nil
}

// Erase deletes the tables whose seed is chosen. It reads every one.
func (s *Store) Erase(chosen func(seed []byte) bool) error {
	for _, id := range s.recent.Keys() {
		if h, ok := s.recent.Peek(id); ok && chosen(h.table.seed) {
			s.recent.Remove(id)
		}
	}
	if s.dir == "" {
		return nil
	}
	files, err := os.ReadDir(s.dir)
	for _, file := range files {
		id, hexErr := hex.DecodeString(file.Name())
		if hexErr != nil || len(id) != len(ID{}) {
			continue
		}
		// What cannot be read here is of no use to anyone, and expires.
		sealed, _ := os.ReadFile(s.path(ID(id)))
		if t, openErr := s.open(ID(id), sealed); openErr == nil && chosen(t.seed) {
			err = errors.Join(err, os.Remove(s.path(ID(id))))
		}
	}
	return err
}
