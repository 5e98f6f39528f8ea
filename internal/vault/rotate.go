package vault

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"filippo.io/age"
)

// PublicKey returns the recipient of a private key.
func PublicKey(identity age.Identity) string {
	switch identity := identity.(type) {
	case *age.X25519Identity:
		return identity.Recipient().String()
	case *age.HybridIdentity:
		return identity.Recipient().String()
	}
	return "" // age parses no other kind
}

// Rotate writes a new private key to a file, above the old ones that it held. The new public
// key, which it returns, takes the place of the first old one in the file beside it.
func Rotate(ctx context.Context, file string, old []age.Identity) (public string, err error) {
	var fresh age.Identity
	if _, ok := old[0].(*age.HybridIdentity); ok {
		fresh, err = age.GenerateHybridIdentity()
	} else {
		fresh, err = age.GenerateX25519Identity() //nolint:staticcheck // the same kind as before, which the same tools recover
	}
	if err != nil {
		return "", err
	}
	folder, err := OpenFolder(filepath.Dir(file))
	if err != nil {
		return "", err
	}
	private, publics := fmt.Appendln(nil, fresh), fmt.Appendln(nil, PublicKey(fresh))
	for _, identity := range old {
		private = fmt.Appendln(private, identity)
	}
	before, _ := folder.Get(ctx, PublicKeyFile) // there may be none, or it may list a backup key too
	for line := range strings.Lines(strings.TrimPrefix(string(before), "\ufeff")) {
		if strings.TrimSpace(line) != PublicKey(old[0]) {
			publics = append(publics, line...)
		}
	}
	if err := folder.Put(ctx, filepath.Base(file), private); err != nil {
		return "", err
	}
	return PublicKey(fresh), folder.Put(ctx, PublicKeyFile, publics)
}
