package vault

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"time"
)

// forgetFolder lies where workers may list. A notice expires like saved memory, so it
// outlasts any that was saved before it.
const forgetFolder = "memory/forget/"

// Erasures says when each id was last erased.
type Erasures map[Digest]time.Time

// AnnounceErasure leaves notice for workers to forget what they learned from a trace.
func (s *Sealer) AnnounceErasure(ctx context.Context, id string) error {
	return s.store.Put(ctx, fmt.Sprintf("%s%016x/notice", forgetFolder, s.key.Digest(id)), nil)
}

// Erasures reads the notices that have not expired.
func (s *Sealer) Erasures(ctx context.Context) (Erasures, error) {
	erasures := Erasures{}
	for object, err := range s.store.List(ctx, forgetFolder) {
		if err != nil {
			return nil, err
		}
		if digest, err := strconv.ParseUint(path.Base(path.Dir(object.Key)), 16, 64); err == nil {
			erasures[Digest(digest)] = object.Modified
		}
	}
	return erasures, nil
}
