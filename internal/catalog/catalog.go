// Package catalog is a local cache of what lies beside a vault's packs: which ids each
// holds, what was flagged, and the counts. It holds no text from a trace, checks no
// permission, and is rebuilt from the vault if it is deleted.
package catalog

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/rs/zerolog"

	"github.com/traceveil/traceveil/internal/vault"
)

// The catalog's buckets. All but the last have keys that begin with a pack's name, and so sort by time.
var (
	inPacks   = []byte("packs")   // NAME → the state key's id, a space, and [vault.Index.IDs]
	inFlags   = []byte("flags")   // NAME RECORDID → a [Flag], as row writes it
	inSkills  = []byte("skills")  // NAME SKILL → nothing
	inDamaged = []byte("damaged") // NAME → what is wrong
	inTallies = []byte("tallies") // the start of a period, like a NAME → a [Tally]
	flagKeys  = []byte("flagged") // RECORDID → its key in flags
)

// ErrBusy means that another process has the catalog open.
var ErrBusy = errors.New("another console is using this data folder")

// Config holds the parts of a Catalog.
type Config struct {
	Dir    string // holds the catalog's file, whose name has its version
	Store  vault.Store
	Opener *vault.Opener
	Now    func() time.Time
	Cutoff func() time.Time // before which raw data has expired
	Log    zerolog.Logger
}

// A Catalog is safe for concurrent use.
type Catalog struct {
	cfg  Config
	db   *bbolt.DB
	keys sync.Map // id → vault.StateKey

	reading sync.Mutex // held while packs are added
	readAt  time.Time
}

// Open fails with [ErrBusy] if another process has the catalog.
func Open(cfg Config) (*Catalog, error) {
	file := filepath.Join(cfg.Dir, "catalog-1.db")
	db, err := bbolt.Open(file, 0o600, &bbolt.Options{Timeout: time.Second})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrBusy
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; it is only a cache, so delete it", file, err)
	}
	return &Catalog{cfg: cfg, db: db}, db.Update(func(tx *bbolt.Tx) error {
		for _, name := range [][]byte{inPacks, inFlags, inSkills, inDamaged, inTallies, flagKeys} {
			if _, err := tx.CreateBucketIfNotExists(name); err != nil {
				return err
			}
		}
		return nil
	})
}

// Close releases the file.
func (c *Catalog) Close() error { return c.db.Close() }

// StateKey returns the key that an index names.
func (c *Catalog) StateKey(ctx context.Context, id string) (vault.StateKey, error) {
	if key, ok := c.keys.Load(id); ok {
		return key.(vault.StateKey), nil
	}
	key, err := c.cfg.Opener.StateKey(ctx, id)
	if err == nil {
		c.keys.Store(id, key)
	}
	return key, err
}

// eachPack shows visit every pack, oldest first. The digests are valid only during the call.
func (c *Catalog) eachPack(visit func(name, keyID, digests []byte)) error {
	return c.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(inPacks).ForEach(func(name, value []byte) error {
			keyID, digests, _ := bytes.Cut(value, []byte(" "))
			visit(name, keyID, digests)
			return nil
		})
	})
}

// Find returns the packs that may hold any of the ids, oldest first.
func (c *Catalog) Find(ids []string) (names []vault.Name, err error) {
	wanted := map[string][]vault.Digest{}
	for keyID, key := range c.keys.Range {
		for _, id := range ids {
			wanted[keyID.(string)] = append(wanted[keyID.(string)], key.(vault.StateKey).Digest(id))
		}
	}
	err = c.eachPack(func(name, keyID, digests []byte) {
		at := func(i int) vault.Digest { return vault.Digest(binary.BigEndian.Uint64(digests[8*i:])) }
		for _, digest := range wanted[string(keyID)] {
			if i := sort.Search(len(digests)/8, func(i int) bool { return at(i) >= digest }); i < len(digests)/8 && at(i) == digest {
				names = append(names, vault.Name(name))
				return
			}
		}
	})
	return names, err
}

// Has reports whether a pack's index was read.
func (c *Catalog) Has(name vault.Name) bool { return c.has(inPacks, name) }

// has reports whether a pack is in inPacks or inDamaged.
func (c *Catalog) has(bucket []byte, name vault.Name) (found bool) {
	_ = c.db.View(func(tx *bbolt.Tx) error { // which fails only once the catalog is closed
		found = tx.Bucket(bucket).Get([]byte(name)) != nil
		return nil
	})
	return found
}

// Records opens a pack. One that will never open is no error, and is listed as damaged from then on.
func (c *Catalog) Records(ctx context.Context, name vault.Name) (records []vault.Record, damaged bool, err error) {
	if records, err = c.cfg.Opener.Records(ctx, name); !vault.IsDamage(err) {
		return records, false, err
	}
	return nil, true, c.db.Update(func(tx *bbolt.Tx) error { return c.noteDamage(tx, name, err) })
}

func (c *Catalog) noteDamage(tx *bbolt.Tx, name vault.Name, cause error) error {
	if tx.Bucket(inDamaged).Get([]byte(name)) == nil {
		c.cfg.Log.Error().Str("pack", string(name)).Err(cause).Msg("a pack cannot be read; the others are not affected")
	}
	return tx.Bucket(inDamaged).Put([]byte(name), []byte(cause.Error()))
}

// forget removes all that is known of a pack, but for its part in the tallies.
func forget(tx *bbolt.Tx, name vault.Name) error {
	var errs []error
	prefix := []byte(name + " ")
	for _, bucket := range [][]byte{inFlags, inSkills} {
		cursor := tx.Bucket(bucket).Cursor()
		for key, _ := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = cursor.Seek(prefix) {
			if id := key[len(prefix):]; bytes.Equal(tx.Bucket(flagKeys).Get(id), key) {
				errs = append(errs, tx.Bucket(flagKeys).Delete(id))
			}
			if err := cursor.Delete(); err != nil {
				return err
			}
		}
	}
	return errors.Join(append(errs, tx.Bucket(inPacks).Delete([]byte(name)), tx.Bucket(inDamaged).Delete([]byte(name)))...)
}

// PacksWithSkill returns the packs from which a skill was removed, newest first.
func (c *Catalog) PacksWithSkill(name string, limit int) (packs []vault.Name, err error) {
	err = c.db.View(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(inSkills).Cursor()
		for key, _ := cursor.Last(); key != nil && len(packs) < limit; key, _ = cursor.Prev() {
			if pack, other, _ := strings.Cut(string(key), " "); other == name {
				packs = append(packs, vault.Name(pack))
			}
		}
		return nil
	})
	return packs, err
}

// Related returns, oldest first, the packs that may share an id with one that was sealed in a range.
func (c *Catalog) Related(since, until time.Time) (names []vault.Name, err error) {
	ids := map[uint64]bool{}
	err = c.eachPack(func(name, _, digests []byte) {
		if sealed := vault.Name(name).Time(); !sealed.Before(since) && sealed.Before(until) {
			for digest := range slices.Chunk(digests, 8) {
				ids[binary.BigEndian.Uint64(digest)] = true
			}
		}
	})
	if err != nil {
		return nil, err
	}
	err = c.eachPack(func(name, _, digests []byte) {
		for digest := range slices.Chunk(digests, 8) {
			if ids[binary.BigEndian.Uint64(digest)] {
				names = append(names, vault.Name(name))
				return
			}
		}
	})
	return names, err
}
