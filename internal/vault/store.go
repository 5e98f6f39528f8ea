package vault

import (
	"context"
	"crypto/rand"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"
)

// ErrDenied marks a failure that waiting will not cure, such as wrong credentials.
var ErrDenied = errors.New("access denied")

// A Store holds objects under slash-separated keys. It is safe for concurrent use.
type Store interface {
	// Put replaces the object as a whole, and returns once it is durable.
	Put(ctx context.Context, key string, data []byte) error
	// Get returns an error that matches [fs.ErrNotExist] for a missing object.
	Get(ctx context.Context, key string) ([]byte, error)
	// List yields every object below a folder, such as "index/2027-01-02T09/", in the
	// order of their names. It stops after an error.
	List(ctx context.Context, folder string) iter.Seq2[Object, error]
	// Delete succeeds for a missing object too.
	Delete(ctx context.Context, key string) error
}

// An Object is an entry in a listing.
type Object struct {
	Key      string
	Size     int64
	Modified time.Time
}

// Keys lists, in order, the keys below a folder that end in suffix.
func Keys(ctx context.Context, store Store, folder, suffix string) (keys []string, _ error) {
	for object, err := range store.List(ctx, folder) {
		if err != nil {
			return nil, err
		}
		if strings.HasSuffix(object.Key, suffix) {
			keys = append(keys, object.Key)
		}
	}
	slices.Sort(keys)
	return keys, nil
}

// names is [Keys] without their top folder and their suffix.
func names[S ~string](ctx context.Context, store Store, folder, suffix string) (all []S, _ error) {
	keys, err := Keys(ctx, store, folder, suffix)
	for _, key := range keys {
		all = append(all, S(key[strings.IndexByte(key, '/')+1:len(key)-len(suffix)]))
	}
	return all, err
}

// Probe makes each call that a worker needs, and leaves nothing behind.
func Probe(ctx context.Context, store Store) error {
	key := "memory/probe/" + rand.Text()
	if err := store.Put(ctx, key, []byte("probe")); err != nil {
		return err
	}
	_, getErr := store.Get(ctx, key)
	_, listErr := KeyIDs(ctx, store)
	return errors.Join(getErr, listErr, store.Delete(ctx, key))
}
