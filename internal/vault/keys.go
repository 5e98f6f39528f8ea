package vault

import (
	"bytes"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"filippo.io/age"
)

// KeysFolder is where a data folder has its keys.
const KeysFolder = "keys"

// The files that [MakeKeys] writes.
const (
	PrivateKeyFile = "vault.key" // an age identity; only the console needs it
	PublicKeyFile  = "vault.pub" // its age recipient
	StateKeyFile   = "state.key" // a [StateKey], in hex
)

// IsPrivate reports whether path is a key file or a data folder, which no reader of a folder may take
// for traces. Keys and registered skills look like any other hex and prose, so they would be published.
func IsPrivate(path string, info fs.FileInfo) bool {
	if !info.IsDir() {
		return filepath.Ext(path) == ".key"
	}
	return slices.ContainsFunc([]string{PublicKeyFile, StateKeyFile}, func(key string) bool {
		_, err := os.Stat(filepath.Join(path, KeysFolder, key))
		return err == nil
	})
}

// A StateKey is the secret that the workers of one vault share. Keyed hashes,
// record ids and saved memory derive from it. It cannot open a pack.
type StateKey struct{ secret [32]byte }

// ParseStateKey reads 64 hex digits.
func ParseStateKey(text []byte) (StateKey, error) {
	var key StateKey
	secret, err := hex.DecodeString(string(bytes.Trim(text, "\ufeff \t\r\n")))
	if err != nil || len(secret) != len(key.secret) {
		return key, errors.New("a state key is 64 hex digits; `traceveil init` makes one")
	}
	copy(key.secret[:], secret)
	return key, nil
}

// Derive returns an independent 32-byte key for one purpose.
func (k StateKey) Derive(purpose string) []byte {
	key, err := hkdf.Key(sha256.New, k.secret[:], nil, "traceveil/v1/"+purpose, 32)
	if err != nil {
		panic(err) // only a length that SHA-256 cannot serve fails
	}
	return key
}

// ID names the key without revealing it.
func (k StateKey) ID() string { return hex.EncodeToString(k.Derive("id")[:8]) }

// Format keeps the secret out of logs and messages.
func (k StateKey) Format(f fmt.State, _ rune) { fmt.Fprintf(f, "state key %s", k.ID()) }

// A Digest is the keyed hash under which an [Index] lists an id. Two ids may
// share one, so a match only says which pack is worth opening.
type Digest uint64

// Digest returns the keyed hash of a trace, conversation or record id.
func (k StateKey) Digest(id string) Digest { return k.Digester()(id) }

// Digester returns [StateKey.Digest] for many ids, and for one goroutine.
func (k StateKey) Digester() func(id string) Digest {
	mac := hmac.New(sha256.New, k.Derive("index"))
	var room []byte
	return func(id string) Digest {
		mac.Reset()
		room = append(room[:0], id...)
		mac.Write(room)
		room = mac.Sum(room[:0])
		return Digest(binary.BigEndian.Uint64(room))
	}
}

// MakeKeys writes whichever of the three key files dir lacks. It never replaces
// one, and makes no private key beside a public key that is already there.
func MakeKeys(dir string) error {
	if err := MakeStateKey(dir); err != nil {
		return err
	}
	public, private := filepath.Join(dir, PublicKeyFile), filepath.Join(dir, PrivateKeyFile)
	if _, err := os.Stat(public); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// A post-quantum key works too, but the age that distributions ship cannot
	// recover its packs.
	fresh, err := age.GenerateX25519Identity() //nolint:staticcheck // see above
	if err != nil {
		return err
	}
	if err := create(private, fresh.String()); err != nil {
		return err
	}
	identities, err := ReadPrivateKeys(private) // ours, or one that was there first
	if err != nil {
		return err
	}
	return create(public, PublicKey(identities[0]))
}

// MakeStateKey writes the state key file unless dir has one.
func MakeStateKey(dir string) error {
	var key StateKey
	_, _ = rand.Read(key.secret[:])
	return create(filepath.Join(dir, StateKeyFile), hex.EncodeToString(key.secret[:]))
}

// create durably writes a one-line file unless it exists. Of two processes that
// race, one wins and both then read the same file.
func create(file, line string) error {
	if _, err := os.Stat(file); err == nil {
		return nil
	}
	folder, err := OpenFolder(filepath.Dir(file))
	if err != nil {
		return err
	}
	defer folder.Close()
	draft := rand.Text()
	if err := folder.write(draft, []byte(line+"\n"), (*os.File).Sync); err != nil {
		return err
	}
	if err = folder.root.Link(draft, filepath.Base(file)); errors.Is(err, fs.ErrExist) {
		err = nil
	}
	return errors.Join(err, folder.root.Remove(draft), folder.sync("."))
}

// ReadPrivateKeys reads a file of age identities. Its errors quote none of it.
func ReadPrivateKeys(file string) ([]age.Identity, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	identities, err := age.ParseIdentities(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff"))))
	if err != nil {
		return nil, fmt.Errorf("%s does not hold age private keys (AGE-SECRET-KEY-1…), one a line", file)
	}
	return identities, nil
}

// ParsePublicKeys reads age recipients, one a line. Its errors quote none of the
// text, which may be a private key given by mistake.
func ParsePublicKeys(text []byte) ([]age.Recipient, error) {
	if bytes.Contains(text, []byte("AGE-SECRET-KEY-")) {
		return nil, errors.New("this is a private key, which a worker must not hold; give its public key (age1…)")
	}
	text = bytes.ReplaceAll(text, []byte("\ufeff"), nil)
	recipients, err := age.ParseRecipients(bytes.NewReader(text)) //nolint:staticcheck // both kinds of key are allowed
	if err != nil {
		return nil, errors.New("expected age public keys (age1…), one a line")
	}
	if _, err := age.Encrypt(io.Discard, recipients...); err != nil {
		return nil, errors.New("post-quantum keys (age1pq1…) cannot be mixed with others")
	}
	return recipients, nil
}
