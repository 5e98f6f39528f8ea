package vault

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"time"
)

const (
	maxChain = 64 // objects to read on loading
	noParent = -1
)

// Memory saves what a worker has learned from the traces of one place, such as a
// Kafka partition. It is not for concurrent use.
//
// It is a chain: a whole copy, and then the changes since. Each link is named by
// the input position it was taken at. A worker that has lost its partition without
// knowing it therefore cannot overwrite a newer one, and a replay starts from what
// was known at the committed position.
//
// A link is in a [Box], and holds the position of the link before it (8 bytes,
// big-endian; -1 for a whole copy) and the zstd of the data.
type Memory struct {
	store  Store
	box    Box
	folder string

	stored       map[int64]bool // every position that may have an object
	chain        []int64        // those in use, in order
	whole, since int            // bytes in the whole copy, and in the changes
}

// Memory returns the memory of a place, which is named like a folder.
func (s *Sealer) Memory(place string) *Memory {
	return &Memory{store: s.store, box: s.key.Box("memory"), folder: "memory/" + place + "/", stored: map[int64]bool{}}
}

// Neighbours returns the memories of the other places in the same folder that were saved
// since some time, the latest last.
func (m *Memory) Neighbours(ctx context.Context, since time.Time) ([]*Memory, error) {
	saved := map[string]time.Time{}
	for object, err := range m.store.List(ctx, path.Dir(path.Clean(m.folder))+"/") {
		if err != nil {
			return nil, err
		}
		if folder := path.Dir(object.Key) + "/"; folder != m.folder && object.Modified.After(since) && object.Modified.After(saved[folder]) {
			saved[folder] = object.Modified
		}
	}
	var memories []*Memory
	for _, folder := range slices.SortedFunc(maps.Keys(saved), func(a, b string) int { return saved[a].Compare(saved[b]) }) {
		memories = append(memories, &Memory{store: m.store, box: m.box, folder: folder, stored: map[int64]bool{}})
	}
	return memories, nil
}

// Load returns the chain that ends last at or before position. If the input was
// rewound past all links it returns the earliest, which knows more than it need.
// It returns nil if there is none, and [ErrDamaged] if this key cannot read it.
func (m *Memory) Load(ctx context.Context, position int64) (links [][]byte, err error) {
	clear(m.stored)
	for object, err := range m.store.List(ctx, m.folder) {
		if err != nil {
			return nil, err
		}
		if at, err := strconv.ParseInt(path.Base(object.Key), 10, 64); err == nil {
			m.stored[at] = true
		}
	}
	at := int64(noParent)
	for i, stored := range slices.Sorted(maps.Keys(m.stored)) {
		if i == 0 || stored <= position {
			at = stored
		}
	}
	var chain []int64
	for at != noParent {
		parent, data, err := m.read(ctx, at)
		if err != nil {
			return nil, err
		}
		chain, links, at = append(chain, at), append(links, data), parent
	}
	slices.Reverse(chain)
	slices.Reverse(links)
	for i, data := range links {
		m.extend(chain[i], len(data), i == 0)
	}
	return links, nil
}

func (m *Memory) read(ctx context.Context, position int64) (parent int64, data []byte, err error) {
	key := m.key(position)
	sealed, err := m.store.Get(ctx, key)
	if errors.Is(err, fs.ErrNotExist) && !m.stored[position] {
		return 0, nil, about(key, fmt.Errorf("%w: it is missing", ErrDamaged))
	}
	if err != nil {
		return 0, nil, err
	}
	plain, err := m.box.Unlock(key, sealed)
	if err != nil {
		return 0, nil, err
	}
	if data, err = decompressor().DecodeAll(plain[8:], nil); err != nil {
		return 0, nil, about(key, ErrDamaged)
	}
	return int64(binary.BigEndian.Uint64(plain)), data, nil
}

// Position returns that of the last link, or -1.
func (m *Memory) Position() int64 {
	if len(m.chain) == 0 {
		return noParent
	}
	return m.chain[len(m.chain)-1]
}

// NeedsWhole reports whether a link at position must be a whole copy.
func (m *Memory) NeedsWhole(position int64) bool {
	return len(m.chain) == 0 || len(m.chain) >= maxChain || m.since > m.whole || position <= m.Position()
}

// Save adds a link at position: a whole copy, or the changes since the last link.
func (m *Memory) Save(ctx context.Context, position int64, data []byte, whole bool) error {
	parent, key := m.Position(), m.key(position)
	if whole {
		parent = noParent
	}
	plain := compressor().EncodeAll(data, binary.BigEndian.AppendUint64(nil, uint64(parent)))
	m.stored[position] = true
	if err := m.store.Put(ctx, key, m.box.Lock(key, plain)); err != nil {
		return err
	}
	m.extend(position, len(data), whole)
	return nil
}

func (m *Memory) extend(position int64, size int, whole bool) {
	if m.since += size; whole {
		m.chain, m.whole, m.since = nil, size, 0
	}
	m.chain = append(m.chain, position)
}

// Prune deletes the links that are not in use. Call it once the position is committed.
func (m *Memory) Prune(ctx context.Context) error {
	var unused []string
	for position := range m.stored {
		if !slices.Contains(m.chain, position) {
			unused = append(unused, m.key(position))
		}
	}
	if err := Remove(ctx, m.store, unused); err != nil {
		return err
	}
	maps.DeleteFunc(m.stored, func(position int64, _ bool) bool { return !slices.Contains(m.chain, position) })
	return nil
}

func (m *Memory) key(position int64) string { return m.folder + strconv.FormatInt(position, 10) }
