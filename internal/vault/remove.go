package vault

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// Replace seals a pack over the one of the same name, and removes what the new one
// no longer has.
func (s *Sealer) Replace(ctx context.Context, pack Pack) error {
	if len(pack.Records) == 0 {
		return errors.Join(
			s.store.Delete(ctx, pack.Name.indexKey()), s.store.Delete(ctx, pack.Name.flaggedKey()), s.store.Delete(ctx, pack.Name.packKey()))
	}
	if err := s.Seal(ctx, pack); err != nil || len(pack.Flagged) > 0 {
		return err
	}
	return s.store.Delete(ctx, pack.Name.flaggedKey())
}

// Sealed lists every pack, also those that have no index.
func Sealed(ctx context.Context, store Store) ([]Name, error) {
	return names[Name](ctx, store, "packs/", ".zst.age")
}

// Aside lists the copies of a record that [Sealer.SetAside] kept.
func Aside(ctx context.Context, store Store, id string) ([]string, error) {
	return Keys(ctx, store, "aside/"+id+"/", "")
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
			case strings.HasPrefix(object.Key, retentionFolder):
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

// Remove deletes objects, several at a time. One that fails does not stop the others.
func Remove(ctx context.Context, store Store, keys []string) error {
	return several(keys, func(key string) error { return store.Delete(ctx, key) })
}

func several[T any](items []T, do func(T) error) error {
	var calls errgroup.Group
	calls.SetLimit(16)
	for _, item := range items {
		calls.Go(func() error { return do(item) })
	}
	return calls.Wait()
}

// Purge makes deleting and replacing final in a bucket with versioning, which would keep
// what was there. The audit log and the keys keep their versions.
func Purge(ctx context.Context, store Store) error {
	if bucket, ok := store.(*Bucket); ok {
		return bucket.purge(ctx, append([]string{"held/"}, expiring...))
	}
	return nil
}
