package vault

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"

	"filippo.io/age"
)

// A Sealer writes to a vault and cannot read it. It is safe for concurrent use.
type Sealer struct {
	store      Store
	recipients []age.Recipient
	key        StateKey
}

// NewSealer returns a Sealer whose packs any one of the recipients can open.
func NewSealer(store Store, recipients []age.Recipient, key StateKey) *Sealer {
	return &Sealer{store, recipients, key}
}

// Register seals the state key into the vault, so that the private key alone is
// enough to search the index. Call it before the first Seal.
func (s *Sealer) Register(ctx context.Context) error {
	return s.putEncrypted(ctx, stateKeyKey(s.key.ID()), []byte(hex.EncodeToString(s.key.secret[:])+"\n"))
}

func stateKeyKey(id string) string { return "keys/" + id + ".age" }

// KeyIDs lists the state keys that were registered in a vault.
func KeyIDs(ctx context.Context, store Store) ([]string, error) {
	return names[string](ctx, store, "keys/", ".age")
}

// Seal returns once the pack is durable. Sealing under the same name again
// replaces the pack, which makes retries harmless and lets a record be erased.
func (s *Sealer) Seal(ctx context.Context, pack Pack) error {
	records, err := compressFrames[recordFrame](pack.Records)
	if err == nil {
		err = s.putEncrypted(ctx, pack.Name.packKey(), records)
	}
	if err == nil && len(pack.Flagged) > 0 {
		var flagged []byte
		if flagged, err = compressFrames[flaggedFrame](pack.Flagged); err == nil {
			err = s.putEncrypted(ctx, pack.Name.flaggedKey(), flagged)
		}
	}
	if err != nil {
		return err
	}
	index, err := json.Marshal(newIndex(pack, s.key))
	if err != nil {
		return err
	}
	return s.store.Put(ctx, pack.Name.indexKey(), index)
}

func (s *Sealer) putEncrypted(ctx context.Context, key string, data []byte) error {
	sealed := bytes.NewBuffer(make([]byte, 0, len(data)+len(data)/1024+1024))
	w, err := age.Encrypt(sealed, s.recipients...)
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		return err
	}
	return s.store.Put(ctx, key, sealed.Bytes())
}

// SetAside keeps a sanitized record that a destination refused, and returns its
// key. It is in the clear, so that the destination's readers can fetch it.
func (s *Sealer) SetAside(ctx context.Context, id, version string, data []byte) (string, error) {
	key := "aside/" + id + "/" + version
	return key, s.store.Put(ctx, key, data)
}
