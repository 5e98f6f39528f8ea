package vault

import (
	"context"
	"errors"
	"path"
	"time"
)

// Under retentionFolder lies an empty object, ROLE/DURATION, for each retention that a
// console or a worker has used. Its time is when that was last done. Workers may list and
// put there, and it never expires.
const retentionFolder = "memory/retention/v1/"

const (
	byConsole = "console"
	byWorker  = "worker"
)

// ErrRetentionUnknown keeps a worker from deleting what a console meant to keep.
var ErrRetentionUnknown = errors.New("a console has used this vault without noting its retention; run `traceveil console` once")

// SweepEvery is how often a vault with this retention is searched for what has expired.
func SweepEvery(retention time.Duration) time.Duration {
	return max(time.Second, min(retention/8, 20*time.Minute))
}

// ClaimExpiry tells workers that a console is expiring raw data. Call it at each sweep.
func ClaimExpiry(ctx context.Context, store Store, retention time.Duration) error {
	return store.Put(ctx, retentionFolder+byConsole+"/"+retention.String(), nil)
}

// ExpireUntended is a worker's sweep. It does nothing while a console does that work.
// Otherwise it goes by the longest retention under which the vault may still hold data, so
// that a worker with a shorter one deletes nothing early. It returns how much it deleted.
func ExpireUntended(ctx context.Context, store Store, retention time.Duration, now time.Time) (objects int, err error) {
	longest, consoleKnown := retention, false
	for object, err := range store.List(ctx, retentionFolder) {
		if err != nil {
			return 0, err
		}
		noted, err := time.ParseDuration(path.Base(object.Key))
		age, console := now.Sub(object.Modified), path.Base(path.Dir(object.Key)) == byConsole
		switch consoleKnown = consoleKnown || console; {
		case err != nil:
		case console && age < 3*SweepEvery(noted):
			return 0, nil
		case age < noted:
			longest = max(longest, noted)
		}
	}
	if err := store.Put(ctx, retentionFolder+byWorker+"/"+retention.String(), nil); err != nil {
		return 0, err
	}
	cutoff := now.Add(-longest)
	if oldest, err := first(ctx, store, "packs/"); err != nil || oldest == nil || !made(*oldest).Before(cutoff) {
		return 0, err // which spares listing the whole vault
	}
	if !consoleKnown {
		if entry, err := first(ctx, store, "audit/"); err != nil {
			return 0, err
		} else if entry != nil {
			return 0, ErrRetentionUnknown
		}
	}
	keys, err := Expired(ctx, store, cutoff)
	if err != nil {
		return 0, err
	}
	return len(keys), errors.Join(Remove(ctx, store, keys), Purge(ctx, store))
}

// first returns nil for an empty folder.
func first(ctx context.Context, store Store, folder string) (*Object, error) {
	for object, err := range store.List(ctx, folder) {
		return &object, err
	}
	return nil, nil
}
