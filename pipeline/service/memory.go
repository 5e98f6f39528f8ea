package service

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A snapshot is one link of a sanitizer's memory, stored with gob. [vault.Memory]
// and each stream add their versions.
type snapshot struct {
	Streams map[trace.Level][]byte
	Strict  trace.Level // serves a level that was added since
}

func (s snapshot) at(level trace.Level) []byte {
	if state, ok := s.Streams[level]; ok {
		return state
	}
	return s.Streams[s.Strict]
}

// A listener with a new name begins with what at most maxInherited others saved lately.
const (
	maxInherited = 8
	inheritFor   = 24 * time.Hour
)

// load restores the memory.
func (z *sanitizer) load(ctx context.Context, position int64) error {
	links, err := z.memory.Load(ctx, position)
	return z.restoreAll(links, err)
}

// loadOrInherit restores a listener's memory. A container gets a new host name, and so an
// empty memory, each time that it is replaced, while its traces go on.
func (z *sanitizer) loadOrInherit(ctx context.Context) error {
	links, err := z.memory.Load(ctx, math.MaxInt64)
	if links != nil || err != nil {
		return z.restoreAll(links, err)
	}
	others, err := z.memory.Neighbours(ctx, time.Now().Add(-inheritFor))
	for i := max(0, len(others)-maxInherited); i < len(others) && err == nil; i++ {
		var more [][]byte
		more, err = others[i].Load(ctx, math.MaxInt64)
		links, z.unsaved = append(links, more...), true
	}
	return z.restoreAll(links, err)
}

// restoreAll takes the result of loading. What cannot be read leaves the streams assuming
// that every trace uses a skill.
func (z *sanitizer) restoreAll(links [][]byte, err error) error {
	if err != nil && !errors.Is(err, vault.ErrDamaged) {
		return err
	}
	for i := 0; i < len(links) && err == nil; i++ {
		err = z.restore(links[i], i == 0)
	}
	if err != nil {
		for _, stream := range z.streams {
			Doubt(stream)
		}
		z.unsaved = true
		z.metrics.failures.WithLabelValues("memory").Inc()
		z.cfg.Log.Error().Err(err).Msg("cannot read what was learned from earlier records; for an hour every trace counts as using a skill")
	}
	return nil
}

func (z *sanitizer) restore(link []byte, whole bool) error {
	var saved snapshot
	if err := gob.NewDecoder(bytes.NewReader(link)).Decode(&saved); err != nil {
		return err
	}
	apply := (*pipeline.Stream).ApplyChanges
	if whole {
		apply = (*pipeline.Stream).UnmarshalBinary
	}
	for i, stream := range z.streams {
		if err := apply(stream, saved.at(z.current.engines[i].Level())); err != nil {
			return err
		}
	}
	return nil
}

// save stores the memory if it has changed: usually just the traces that did.
func (z *sanitizer) save(ctx context.Context, position int64) error {
	if !z.unsaved && !slices.ContainsFunc(z.streams, (*pipeline.Stream).Changed) {
		return nil
	}
	marshal, whole := (*pipeline.Stream).MarshalChanges, z.unsaved || z.memory.NeedsWhole(position)
	if z.unsaved = true; whole {
		marshal = (*pipeline.Stream).MarshalBinary
	}
	saved := snapshot{map[trace.Level][]byte{}, z.current.engines[z.current.strict].Level()}
	for i, stream := range z.streams {
		state, err := marshal(stream)
		if err != nil {
			return err
		}
		saved.Streams[z.current.engines[i].Level()] = state
	}
	var link bytes.Buffer
	if err := gob.NewEncoder(&link).Encode(saved); err != nil {
		return err
	}
	err := z.memory.Save(ctx, position, link.Bytes(), whole)
	z.unsaved = err != nil
	return err
}
