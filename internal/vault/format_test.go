package vault

import (
	"bytes"
	"testing"

	"filippo.io/age"

	"github.com/traceveil/traceveil/internal/testkit"
)

// testdata/v1 was written by the first release, and is never written again. Its
// key comes from a passphrase, so that no private key is committed.
const samplePassphrase = "a vault of invented records"

func TestVersion1StillOpens(t *testing.T) {
	store := testkit.Must(OpenFolder("testdata/v1"))
	wantSample(t, store, NewOpener(store, []age.Identity{testkit.Must(age.NewScryptIdentity(samplePassphrase))}))

	memory := testkit.Must(NewSealer(store, nil, stateKey("sample")).Memory("kafka/group/raw/0").Load(t.Context(), 8))
	if string(bytes.Join(memory, []byte(" "))) != "remembered changed" {
		t.Errorf("memory = %q", memory)
	}
}
