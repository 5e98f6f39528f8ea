package approval

import (
	"context"
	"path"
	"strings"
	"time"
)

// erased holds an empty object, TRACE/notice, for each trace that was erased. It lies
// where a gateway may list, and expires with the raw data.
const erased = "memory/erased/"

// Erase deletes the calls that are held for some traces, and leaves notice for the
// gateways to delete their surrogates. Each id must be fit to name an object.
func (d *Desk) Erase(ctx context.Context, traces map[string]bool) error {
	for trace := range traces {
		if err := d.store.Put(ctx, erased+trace+"/notice", nil); err != nil {
			return err
		}
	}
	for object, err := range d.store.List(ctx, folder) {
		var call Call
		if err == nil && strings.HasSuffix(object.Key, ".call") && d.get(ctx, object.Key, &call) == nil && traces[call.Trace] {
			err = d.remove(ctx, call.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Erased returns when each trace was last erased.
func (d *Desk) Erased(ctx context.Context) (map[string]time.Time, error) {
	traces := map[string]time.Time{}
	for object, err := range d.store.List(ctx, erased) {
		if err != nil {
			return nil, err
		}
		traces[path.Base(path.Dir(object.Key))] = object.Modified
	}
	return traces, nil
}
