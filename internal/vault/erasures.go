package vault

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"time"
)

// Notices is a folder with an empty object, NAME/notice, for each thing that was erased. It
// lies where workers may list. A notice expires like saved memory, so it outlasts any that
// was saved before it.
type Notices string

const (
	forWorkers  Notices = "memory/forget/" // by the [Digest] of an id, in hex
	ForGateways Notices = "memory/erased/" // by trace id
)

// Post leaves a notice. The name must be fit to name an object.
func (n Notices) Post(ctx context.Context, store Store, name string) error {
	return store.Put(ctx, string(n)+name+"/notice", nil)
}

// Read returns when each name was last posted.
func (n Notices) Read(ctx context.Context, store Store) (map[string]time.Time, error) {
	notices := map[string]time.Time{}
	for object, err := range store.List(ctx, string(n)) {
		if err != nil {
			return nil, err
		}
		notices[path.Base(path.Dir(object.Key))] = object.Modified
	}
	return notices, nil
}

// Erasures says when each id was last erased.
type Erasures map[Digest]time.Time

// AnnounceErasure leaves notice for workers to forget what they learned from a trace.
func (s *Sealer) AnnounceErasure(ctx context.Context, id string) error {
	return forWorkers.Post(ctx, s.store, fmt.Sprintf("%016x", s.key.Digest(id)))
}

// Erasures reads the notices that have not expired.
func (s *Sealer) Erasures(ctx context.Context) (Erasures, error) {
	notices, err := forWorkers.Read(ctx, s.store)
	erasures := Erasures{}
	for name, at := range notices {
		if digest, err := strconv.ParseUint(name, 16, 64); err == nil {
			erasures[Digest(digest)] = at
		}
	}
	return erasures, err
}
