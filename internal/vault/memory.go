package vault

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"path"
	"slices"
	"strconv"
)

// Memory saves what a worker has learned from the traces of one place, such as a
// Kafka partition. It is not for concurrent use.
//
// Each copy is named by the input position it was taken at. A worker that has
// lost its partition without knowing it therefore cannot overwrite a newer copy,
// and a replay starts from what was known at the committed position.
//
// A copy is a version byte, then the zstd of the data under AES-256-GCM, bound
// to the object's key.
type Memory struct {
	store  Store
	aead   cipher.AEAD
	folder string
	saved  []int64 // positions that have a copy; the last is the one in use
}

// Memory returns the memory of a place, which is named like a folder.
func (s *Sealer) Memory(place string) *Memory {
	// Neither call can fail with a 32-byte key.
	block, _ := aes.NewCipher(s.key.Derive("memory"))
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return &Memory{store: s.store, aead: aead, folder: "memory/" + place + "/"}
}

// Load returns the last copy taken at or before position. If the input was
// rewound past all of them it returns the earliest, which knows more than it need.
// It returns nil if there is none, and [ErrDamaged] if this key cannot read it.
func (m *Memory) Load(ctx context.Context, position int64) ([]byte, error) {
	m.saved = nil
	for object, err := range m.store.List(ctx, m.folder) {
		if err != nil {
			return nil, err
		}
		if at, err := strconv.ParseInt(path.Base(object.Key), 10, 64); err == nil {
			m.saved = append(m.saved, at)
		}
	}
	if len(m.saved) == 0 {
		return nil, nil
	}
	slices.Sort(m.saved)
	best := m.saved[0]
	for _, at := range m.saved {
		if at <= position {
			best = at
		}
	}
	m.use(best)
	sealed, err := m.store.Get(ctx, m.key(best))
	if err != nil {
		return nil, err
	}
	return m.open(m.key(best), sealed)
}

func (m *Memory) open(key string, sealed []byte) ([]byte, error) {
	if len(sealed) == 0 || sealed[0] != Version {
		return nil, about(key, fmt.Errorf("%w: unknown format version", ErrDamaged))
	}
	data, err := m.aead.Open(nil, nil, sealed[1:], []byte(key))
	if err == nil {
		data, err = decompressor().DecodeAll(data, nil)
	}
	if err != nil {
		return nil, about(key, fmt.Errorf("%w, or saved under another state key", ErrDamaged))
	}
	return data, nil
}

// Save adds a copy taken at position.
func (m *Memory) Save(ctx context.Context, position int64, data []byte) error {
	key := m.key(position)
	sealed := m.aead.Seal([]byte{Version}, nil, compressor().EncodeAll(data, nil), []byte(key))
	if err := m.store.Put(ctx, key, sealed); err != nil {
		return err
	}
	m.use(position)
	return nil
}

// Prune deletes every other copy. Call it once the position is committed.
func (m *Memory) Prune(ctx context.Context) error {
	for len(m.saved) > 1 {
		if err := m.store.Delete(ctx, m.key(m.saved[0])); err != nil {
			return err
		}
		m.saved = m.saved[1:]
	}
	return nil
}

func (m *Memory) use(position int64) {
	m.saved = append(slices.DeleteFunc(m.saved, func(at int64) bool { return at == position }), position)
}

func (m *Memory) key(position int64) string { return m.folder + strconv.FormatInt(position, 10) }
