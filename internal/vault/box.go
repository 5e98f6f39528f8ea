package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"fmt"
)

// A Box encrypts what workers must read again, and so cannot seal with age. A locked
// object is a version byte and then AES-256-GCM, bound to the object's key.
type Box struct{ aead cipher.AEAD }

const boxVersion = 1

// Box returns the box for one purpose.
func (k StateKey) Box(purpose string) Box { return NewBox([32]byte(k.Derive(purpose))) }

// NewBox takes a secret that serves no other purpose.
func NewBox(secret [32]byte) Box {
	// Neither call can fail with a 32-byte key.
	block, _ := aes.NewCipher(secret[:])
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return Box{aead}
}

// Lock returns what to store under key.
func (b Box) Lock(key string, plain []byte) []byte {
	return b.aead.Seal([]byte{boxVersion}, nil, plain, []byte(key))
}

// Unlock fails with [ErrDamaged].
func (b Box) Unlock(key string, locked []byte) ([]byte, error) {
	if len(locked) == 0 || locked[0] != boxVersion {
		return nil, about(key, fmt.Errorf("%w: unknown format version", ErrDamaged))
	}
	plain, err := b.aead.Open(nil, nil, locked[1:], []byte(key))
	if err != nil {
		return nil, about(key, fmt.Errorf("%w, or saved under another state key", ErrDamaged))
	}
	return plain, nil
}
