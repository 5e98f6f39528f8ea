package access

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/traceveil/traceveil/internal/vault"
)

// search shows visit, oldest first, the whole records that name any of a selection's ids.
// Search again if [selection.widen] then says so.
func (k *Keeper) search(ctx context.Context, s *selection, visit func(vault.Record) error) (damaged []vault.Name, err error) {
	names, err := k.catalog.Find(slices.Collect(maps.Keys(s.ids)))
	if err != nil {
		return nil, err
	}
	for some := range slices.Chunk(slices.DeleteFunc(names, k.expired), 8) {
		packs, unread := make([][]vault.Record, len(some)), make([]bool, len(some))
		var reads errgroup.Group
		for i, name := range some {
			reads.Go(func() (err error) {
				packs[i], unread[i], err = k.catalog.Records(ctx, name)
				return err
			})
		}
		if err := reads.Wait(); err != nil {
			return nil, err
		}
		for i, pack := range packs {
			if unread[i] {
				damaged = append(damaged, some[i])
			}
			for _, record := range slices.DeleteFunc(pack, func(r vault.Record) bool { return !s.touches(r) }) {
				s.note(record)
				if err := visit(record); err != nil {
					return nil, err
				}
			}
		}
	}
	return damaged, nil
}

func (k *Keeper) expired(name vault.Name) bool { return name.Time().Before(k.cutoff()) }
