package vault

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"filippo.io/age"
)

// ErrWrongKey marks an object that was sealed to none of an Opener's keys.
var ErrWrongKey = errors.New("sealed to another key")

// Packs lists, in order, every pack that was sealed in the same hour as t, or
// of every pack when t is zero.
func Packs(ctx context.Context, store Store, t time.Time) ([]Name, error) {
	folder := "index/"
	if !t.IsZero() {
		folder += t.UTC().Format(hourLayout) + "/"
	}
	return names[Name](ctx, store, folder, ".json")
}

// ReadIndex reads a pack's index, which needs no key.
func ReadIndex(ctx context.Context, store Store, name Name) (Index, error) {
	var index Index
	data, err := store.Get(ctx, name.indexKey())
	if err != nil {
		return index, err
	}
	return index, about(name.indexKey(), decodeJSON(data, &index, &index.Version))
}

// An Opener reads a vault. It checks no permission and records nothing: that is
// its caller's duty. It is safe for concurrent use.
type Opener struct {
	store      Store
	identities []age.Identity
}

// NewOpener takes every private key still in use, so that packs from before a
// rotation stay readable.
func NewOpener(store Store, identities []age.Identity) *Opener {
	return &Opener{store, identities}
}

// Records returns a pack's raw records. They share one buffer.
func (o *Opener) Records(ctx context.Context, name Name) ([]Record, error) {
	return openFrames[recordFrame, Record](ctx, o, name.packKey())
}

// Flagged returns the flagged records of a pack whose index counts any.
func (o *Opener) Flagged(ctx context.Context, name Name) ([]Flagged, error) {
	return openFrames[flaggedFrame, Flagged](ctx, o, name.flaggedKey())
}

// StateKey returns the key that an [Index.KeyID] names.
func (o *Opener) StateKey(ctx context.Context, id string) (StateKey, error) {
	text, err := o.decrypt(ctx, stateKeyKey(id))
	if err != nil {
		return StateKey{}, err
	}
	key, err := ParseStateKey(text)
	if err != nil || key.ID() != id {
		return StateKey{}, about(stateKeyKey(id), ErrDamaged)
	}
	return key, nil
}

func openFrames[F, T any, P frame[T, F]](ctx context.Context, o *Opener, key string) ([]T, error) {
	compressed, err := o.decrypt(ctx, key)
	if err != nil {
		return nil, err
	}
	items, err := expandFrames[F, T, P](compressed)
	return items, about(key, err)
}

func (o *Opener) decrypt(ctx context.Context, key string) ([]byte, error) {
	sealed, err := o.store.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	r, err := age.Decrypt(bytes.NewReader(sealed), o.identities...)
	if _, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		return nil, about(key, ErrWrongKey)
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(r)
	}
	if err != nil { // age's message may quote the object
		return nil, about(key, fmt.Errorf("%w: it does not decrypt", ErrDamaged))
	}
	return data, nil
}

func about(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("vault: %s: %w", key, err)
}

// IsDamage tells an object that will never be read from a store that is down.
func IsDamage(err error) bool {
	return errors.Is(err, ErrDamaged) || errors.Is(err, ErrWrongKey) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNewer)
}
