package vault

import (
	"context"
	"crypto/rand"
	"errors"
	"iter"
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
