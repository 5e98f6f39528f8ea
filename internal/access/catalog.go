package access

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"sort"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/traceveil/traceveil/internal/vault"
)

// The catalog's buckets. All but the last have keys that begin with a pack's name, and so sort by time.
var (
	inPacks   = []byte("packs")   // NAME → the state key's id, a space, and [vault.Index.IDs]
	inFlags   = []byte("flags")   // NAME RECORDID → an [Item], as row writes it
	inSkills  = []byte("skills")  // NAME SKILL → nothing
	inDamaged = []byte("damaged") // NAME → what is wrong
	inTallies = []byte("tallies") // the start of a period, like a NAME → a [Tally]
	flagKeys  = []byte("flagged") // RECORDID → its key in flags
)

// ErrBusy means that another process has the catalog open.
var ErrBusy = errors.New("another console is using this data folder")

// A catalog is a local cache of what lies beside the packs: which ids each holds,
// what was flagged, and the counts. It holds no text from a trace, and is rebuilt
// from the vault if it is deleted. Its version is in its file's name.
type catalog struct {
	cfg    Config
	db     *bbolt.DB
	opener *vault.Opener
	cutoff func() time.Time // before which raw data has expired
	keys   sync.Map         // id → vault.StateKey

	reading sync.Mutex // held while packs are added
	readAt  time.Time
}

func openCatalog(cfg Config, opener *vault.Opener, cutoff func() time.Time) (*catalog, error) {
	file := filepath.Join(cfg.Dir, "catalog-1.db")
	db, err := bbolt.Open(file, 0o600, &bbolt.Options{Timeout: time.Second})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrBusy
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; it is only a cache, so delete it", file, err)
	}
	return &catalog{cfg: cfg, db: db, opener: opener, cutoff: cutoff}, db.Update(func(tx *bbolt.Tx) error {
		for _, name := range [][]byte{inPacks, inFlags, inSkills, inDamaged, inTallies, flagKeys} {
			if _, err := tx.CreateBucketIfNotExists(name); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *catalog) stateKey(ctx context.Context, id string) (vault.StateKey, error) {
	if key, ok := c.keys.Load(id); ok {
		return key.(vault.StateKey), nil
	}
	key, err := c.opener.StateKey(ctx, id)
	if err == nil {
		c.keys.Store(id, key)
	}
	return key, err
}

// eachPack shows visit every pack, oldest first. The digests are valid only during the call.
func (c *catalog) eachPack(visit func(name, keyID, digests []byte)) error {
	return c.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(inPacks).ForEach(func(name, value []byte) error {
			keyID, digests, _ := bytes.Cut(value, []byte(" "))
			visit(name, keyID, digests)
			return nil
		})
	})
}

// find returns the packs that may hold any of the ids, oldest first.
func (c *catalog) find(ids []string) (names []vault.Name, err error) {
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

// has reports whether a pack is in inPacks or inDamaged.
func (c *catalog) has(bucket []byte, name vault.Name) (found bool) {
	_ = c.db.View(func(tx *bbolt.Tx) error { // which fails only once the catalog is closed
		found = tx.Bucket(bucket).Get([]byte(name)) != nil
		return nil
	})
	return found
}

// records opens a pack. One that will never open is no error, and is listed as damaged from then on.
func (c *catalog) records(ctx context.Context, name vault.Name) (records []vault.Record, damaged bool, err error) {
	if records, err = c.opener.Records(ctx, name); !isDamage(err) {
		return records, false, err
	}
	return nil, true, c.db.Update(func(tx *bbolt.Tx) error { return c.noteDamage(tx, name, err) })
}

func (c *catalog) noteDamage(tx *bbolt.Tx, name vault.Name, cause error) error {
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
