package catalog

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"go.etcd.io/bbolt"
	"golang.org/x/sync/errgroup"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/trace"
)

// lateness is how far a pack's name may be from the time it appears, through a slow
// write or a wrong clock. A later one is found by the next full reading.
const lateness = 3 * time.Minute

// Refresh adds the packs that were sealed since it last looked.
func (c *Catalog) Refresh(ctx context.Context) error {
	c.reading.Lock()
	defer c.reading.Unlock()
	now := c.cfg.Now()
	if now.Sub(c.readAt) > 24*time.Hour {
		return c.readAll(ctx)
	}
	var names []vault.Name
	for hour := c.readAt.Add(-lateness).Truncate(time.Hour); hour.Before(now.Add(lateness)); hour = hour.Add(time.Hour) {
		listed, err := vault.Packs(ctx, c.cfg.Store, hour)
		if err != nil {
			return err
		}
		names = append(names, listed...)
	}
	err := c.addNew(ctx, names, false)
	if err == nil {
		c.readAt = now
	}
	return err
}

// Reconcile makes the catalog agree with the whole vault.
func (c *Catalog) Reconcile(ctx context.Context) error {
	c.reading.Lock()
	defer c.reading.Unlock()
	return c.readAll(ctx)
}

// Replace takes in a pack that was sealed again, or deleted for having no records left.
func (c *Catalog) Replace(ctx context.Context, pack vault.Pack) error {
	c.reading.Lock()
	defer c.reading.Unlock()
	if len(pack.Records) == 0 {
		return c.db.Update(func(tx *bbolt.Tx) error { return forget(tx, pack.Name) })
	}
	return c.add(ctx, []vault.Name{pack.Name})
}

func (c *Catalog) readAll(ctx context.Context) error {
	now := c.cfg.Now()
	ids, err := vault.KeyIDs(ctx, c.cfg.Store)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := c.StateKey(ctx, id); err != nil && !vault.IsDamage(err) {
			return err
		}
	}
	names, err := vault.Packs(ctx, c.cfg.Store, time.Time{})
	if err == nil {
		err = c.db.Update(func(tx *bbolt.Tx) error { return prune(tx, names, c.cfg.Cutoff()) })
	}
	if err == nil {
		err = c.addNew(ctx, names, true)
	}
	if err == nil {
		c.readAt = now
	}
	return err
}

// prune forgets the packs that are not among names, and the tallies from before cutoff.
func prune(tx *bbolt.Tx, names []vault.Name, cutoff time.Time) error {
	var gone []vault.Name
	for _, bucket := range [][]byte{inPacks, inDamaged} {
		cursor := tx.Bucket(bucket).Cursor()
		for key, _ := cursor.First(); key != nil; key, _ = cursor.Next() {
			if _, ok := slices.BinarySearch(names, vault.Name(key)); !ok {
				gone = append(gone, vault.Name(key))
			}
		}
	}
	for _, name := range gone {
		if err := forget(tx, name); err != nil {
			return err
		}
	}
	cursor := tx.Bucket(inTallies).Cursor()
	for key, _ := cursor.First(); key != nil && string(key) < tallyKey(cutoff); key, _ = cursor.First() {
		if err := cursor.Delete(); err != nil {
			return err
		}
	}
	return nil
}

// addNew adds those of the packs that are not yet known. With retry it tries damaged ones again.
func (c *Catalog) addNew(ctx context.Context, names []vault.Name, retry bool) error {
	err := c.db.View(func(tx *bbolt.Tx) error {
		packs, damaged := tx.Bucket(inPacks), tx.Bucket(inDamaged)
		names = slices.DeleteFunc(names, func(name vault.Name) bool {
			if damaged.Get([]byte(name)) != nil {
				return !retry
			}
			return packs.Get([]byte(name)) != nil
		})
		return nil
	})
	return errors.Join(err, c.add(ctx, names))
}

// A listing is what lies beside one pack.
type listing struct {
	vault.Index
	flags  []Flag
	damage error
}

// add reads the packs' indexes and flags, in place of what was known of them.
func (c *Catalog) add(ctx context.Context, names []vault.Name) error {
	for some := range slices.Chunk(names, 256) {
		listings := make([]listing, len(some))
		var reads errgroup.Group
		reads.SetLimit(8)
		for i, name := range some {
			reads.Go(func() error {
				if listings[i].damage = c.read(ctx, name, &listings[i]); vault.IsDamage(listings[i].damage) {
					return nil
				}
				return listings[i].damage
			})
		}
		if err := reads.Wait(); err != nil {
			return err
		}
		if err := c.db.Update(func(tx *bbolt.Tx) error { return c.store(tx, some, listings) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) read(ctx context.Context, name vault.Name, l *listing) error {
	index, err := vault.ReadIndex(ctx, c.cfg.Store, name)
	if err != nil {
		return err
	}
	if _, err := c.StateKey(ctx, index.KeyID); err != nil {
		return err
	}
	if l.Index = index; index.Flagged > 0 {
		flagged, err := c.cfg.Opener.Flagged(ctx, name)
		if err != nil {
			return err
		}
		for _, f := range flagged {
			l.flags = append(l.flags, newFlag(name, f))
		}
	}
	if c.has(inDamaged, name) { // it stays so until its records can be read
		_, err = c.cfg.Opener.Records(ctx, name)
	}
	return err
}

func (c *Catalog) store(tx *bbolt.Tx, names []vault.Name, listings []listing) error {
	tallies, keys := map[string]*Tally{}, map[string][]byte{}
	for i, name := range names {
		l := listings[i]
		if tx.Bucket(inPacks).Get([]byte(name)) == nil {
			tallyOf(tx, tallies, name.Time()).addIndex(l.Index)
		}
		errs := []error{forget(tx, name)}
		if l.damage != nil {
			errs = append(errs, c.noteDamage(tx, name, l.damage))
		}
		if l.KeyID != "" {
			errs = append(errs, tx.Bucket(inPacks).Put([]byte(name), append([]byte(l.KeyID+" "), l.IDs...)))
		}
		for _, count := range l.Counts {
			if count.Kind == string(trace.Skill) && count.Skill != "" {
				errs = append(errs, tx.Bucket(inSkills).Put([]byte(string(name)+" "+count.Skill), nil))
			}
		}
		for _, flag := range l.flags {
			errs = append(errs, putFlag(tx, keys, flag))
		}
		if err := errors.Join(errs...); err != nil {
			return err
		}
	}
	// In one transaction, bbolt takes quadratic time over keys that come out of order.
	for _, id := range slices.Sorted(maps.Keys(keys)) {
		if err := tx.Bucket(flagKeys).Put([]byte(id), keys[id]); err != nil {
			return err
		}
	}
	for key, tally := range tallies {
		if err := tx.Bucket(inTallies).Put([]byte(key), encode(tally)); err != nil {
			return err
		}
	}
	return nil
}

// putFlag adds a flag in place of any earlier delivery of its record, and notes its key in keys.
func putFlag(tx *bbolt.Tx, keys map[string][]byte, flag Flag) error {
	earlier := keys[flag.ID]
	if earlier == nil {
		earlier = tx.Bucket(flagKeys).Get([]byte(flag.ID))
	}
	if earlier != nil {
		if err := tx.Bucket(inFlags).Delete(earlier); err != nil {
			return err
		}
	}
	keys[flag.ID] = []byte(string(flag.Pack) + " " + flag.ID)
	return tx.Bucket(inFlags).Put(keys[flag.ID], flag.row())
}
