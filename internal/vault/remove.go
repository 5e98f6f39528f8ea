package vault

import (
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
func Sealed(ctx context.Context, store Store) (names []Name, err error) {
	for object, err := range store.List(ctx, "packs/") {
		if err != nil {
			return nil, err
		}
		if name, ok := strings.CutSuffix(strings.TrimPrefix(object.Key, "packs/"), ".zst.age"); ok {
			names = append(names, Name(name))
		}
	}
	return names, nil
}

// Aside lists the copies of a record that [Sealer.SetAside] kept.
func Aside(ctx context.Context, store Store, id string) (keys []string, err error) {
	for object, err := range store.List(ctx, "aside/"+id+"/") {
		if err != nil {
			return nil, err
		}
		keys = append(keys, object.Key)
	}
	return keys, nil
}

// Expired lists what is older than cutoff: packs, records set aside, and the memory
// of each place that has saved nothing since.
func Expired(ctx context.Context, store Store, cutoff time.Time) (keys []string, err error) {
	chains, alive := map[string][]string{}, map[string]bool{}
	for _, folder := range []string{"index/", "flagged/", "packs/", "aside/", "memory/"} {
		for object, err := range store.List(ctx, folder) {
			if err != nil {
				return nil, err
			}
			made := Name(strings.TrimPrefix(object.Key, folder)).Time()
			if made.IsZero() {
				made = object.Modified
			}
			if place := path.Dir(object.Key); folder == "memory/" {
				chains[place], alive[place] = append(chains[place], object.Key), alive[place] || !made.Before(cutoff)
			} else if made.Before(cutoff) {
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
	var deletes errgroup.Group
	deletes.SetLimit(16)
	for _, key := range keys {
		deletes.Go(func() error { return store.Delete(ctx, key) })
	}
	return deletes.Wait()
}
