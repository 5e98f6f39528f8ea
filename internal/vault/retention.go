package vault

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"time"
)

// Under retentionFolder lies an empty object, ROLE/DURATION, for each retention that a
// console or a worker has used. Its time is when that was last done. Workers may list and
// put there, and it never expires.
const retentionFolder = "memory/retention/v1/"

// SkillsFolder holds the skills that were registered in the console. They never expire.
const SkillsFolder = "memory/skills/"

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

// Notes is what consoles and workers have noted of their retention.
type Notes struct {
	// Longest is the longest retention under which the vault may still hold data.
	Longest time.Duration
	// A console has used the vault, and one is expiring it now.
	consoleKnown, tended bool
}

// ReadNotes returns the notes as they stand at some time.
func ReadNotes(ctx context.Context, store Store, now time.Time) (n Notes, _ error) {
	for object, err := range store.List(ctx, retentionFolder) {
		if err != nil {
			return n, err
		}
		noted, _ := time.ParseDuration(path.Base(object.Key)) // a foreign name notes no time
		age, console := now.Sub(object.Modified), path.Base(path.Dir(object.Key)) == byConsole
		n.consoleKnown, n.tended = n.consoleKnown || console, n.tended || console && age < 3*SweepEvery(noted)
		if age < noted {
			n.Longest = max(n.Longest, noted)
		}
	}
	return n, nil
}

// expiring lists the folders that hold anything of a trace for the time of retention.
var expiring = []string{"index/", "flagged/", "packs/", "aside/", "memory/"}

// made goes by a pack's name, since an erasure writes the pack again.
func made(object Object) time.Time {
	_, name, _ := strings.Cut(object.Key, "/")
	return cmp.Or(Name(name).Time(), object.Modified)
}

// Expired lists what is older than cutoff: packs, records set aside, and the memory
// of each place that has saved nothing since.
func Expired(ctx context.Context, store Store, cutoff time.Time) (keys []string, err error) {
	chains, alive := map[string][]string{}, map[string]bool{}
	for _, folder := range expiring {
		for object, err := range store.List(ctx, folder) {
			switch place, old := path.Dir(object.Key), made(object).Before(cutoff); {
			case err != nil:
				return nil, err
			case strings.HasPrefix(object.Key, retentionFolder), strings.HasPrefix(object.Key, SkillsFolder):
			case folder == "memory/":
				chains[place], alive[place] = append(chains[place], object.Key), alive[place] || !old
			case old:
				keys = append(keys, object.Key)
			}
		}
	}
	for place, chain := range chains {
		if !alive[place] {
			keys = append(keys, chain...)
		}
	}
	return keys, nil
}

// ExpireUntended is a worker's sweep. It only notes its retention while a console does that
// work. Otherwise it goes by [Notes.Longest], so that a worker with a shorter time deletes
// nothing early. It returns how much it deleted.
func ExpireUntended(ctx context.Context, store Store, retention time.Duration, now time.Time) (objects int, err error) {
	notes, err := ReadNotes(ctx, store, now)
	if err == nil {
		err = store.Put(ctx, retentionFolder+byWorker+"/"+retention.String(), nil)
	}
	if err != nil || notes.tended {
		return 0, err
	}
	cutoff := now.Add(-max(retention, notes.Longest))
	if oldest, err := first(ctx, store, "packs/"); err != nil || oldest == nil || !made(*oldest).Before(cutoff) {
		return 0, err // which spares listing the whole vault
	}
	if !notes.consoleKnown {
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
