package vault

import (
	"context"
	"errors"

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
