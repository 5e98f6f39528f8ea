package vault

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/traceveil/traceveil/internal/testkit"
)

const day = 24 * time.Hour

func TestAWorkerExpiresWhatNoConsoleDoes(t *testing.T) {
	claim := func(retention time.Duration) func(*testing.T, Store) error {
		return func(t *testing.T, store Store) error { return ClaimExpiry(t.Context(), store, retention) }
	}
	for name, test := range map[string]struct {
		before func(*testing.T, Store) error
		later  time.Duration
		left   int // of packs that are 40, 10 and 1 days old at first
		err    error
	}{
		"alone":                          {left: 1},
		"beside a console":               {before: claim(7 * day), left: 3},
		"after a console stopped":        {before: claim(7 * day), later: 2 * time.Hour, left: 1},
		"after one with a longer time":   {before: claim(30 * day), later: 2 * time.Hour, left: 2},
		"after one with a shorter time":  {before: claim(time.Hour), later: 2 * time.Hour, left: 1},
		"once that longer time has gone": {before: claim(30 * day), later: 31 * day, left: 0},
		"beside a worker with a longer time": {left: 2, before: func(t *testing.T, store Store) error {
			_, err := ExpireUntended(t.Context(), store, 30*day, time.Now())
			return err
		}},
		"after a console that noted no time": {left: 3, err: ErrRetentionUnknown, before: func(t *testing.T, store Store) error {
			return store.Put(t.Context(), "audit/head.json", []byte("{}"))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			eachStore(t, func(t *testing.T, store Store) {
				sealer, _ := newVault(store)
				for _, age := range []time.Duration{40 * day, 10 * day, day} {
					testkit.Check(t, sealer.Seal(t.Context(), Pack{Name: NewName(time.Now().Add(-age)), Records: []Record{{ID: "a"}}}))
				}
				if test.before != nil {
					testkit.Check(t, test.before(t, store))
				}
				_, err := ExpireUntended(t.Context(), store, 7*day, time.Now().Add(test.later))
				if packs, indexes := keysIn(t, store, "packs/"), keysIn(t, store, "index/"); !errors.Is(err, test.err) || len(packs) != test.left || len(indexes) != test.left {
					t.Errorf("%v; left %s and %s", err, packs, indexes)
				}
			})
		})
	}
}

func TestPurgeLeavesNoOldVersionOfATrace(t *testing.T) {
	b, ctx := newBucket(t), t.Context()
	testkit.Check(t, b.client.EnableVersioning(ctx, b.name))
	for _, text := range []string{"first", "second"} {
		for _, key := range []string{"audit/head.json", "packs/deleted", "packs/replaced"} {
			testkit.Check(t, b.Put(ctx, key, []byte(text)))
		}
	}
	testkit.Check(t, errors.Join(b.Delete(ctx, "packs/deleted"), Purge(ctx, b)))
	var left []string
	for info := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Recursive: true, WithVersions: true}) {
		left = append(left, info.Key)
	}
	if !slices.Equal(left, []string{"team/audit/head.json", "team/audit/head.json", "team/packs/replaced"}) || string(testkit.Must(b.Get(ctx, "packs/replaced"))) != "second" {
		t.Errorf("left %s", left)
	}
}
