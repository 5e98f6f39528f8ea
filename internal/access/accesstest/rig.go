// Package accesstest runs a real service, vault and keeper in a temporary folder.
package accesstest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/registry"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/pipeline/service"
	"github.com/traceveil/traceveil/policies"
)

// Retention is how long a rig keeps raw data.
const Retention = 7 * 24 * time.Hour

// Policy flags a record that has an email address, and holds one that has a card number.
const Policy = `package traceveil.custom
route := "hold" if {
	input.finding.kind == "card"
} else := "flag" if {
	input.finding.kind == "email"
}`

// A Rig is a keeper with all that it stands on. Its clock runs ahead when told to.
type Rig struct {
	*access.Keeper
	Config access.Config
	Sealer *vault.Sealer
	Vault  string      // the vault's folder
	Down   atomic.Bool // the destination fails

	t         testing.TB
	ahead     atomic.Int64
	mu        sync.Mutex
	published []delivery.Message
}

// File writes a temporary file.
func File(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// New starts a rig whose engine has [Policy], with the given rules of the package traceveil.custom.access.
func New(t testing.TB, accessRules string) *Rig {
	dir := t.TempDir()
	r := &Rig{t: t, Vault: filepath.Join(dir, "vault")}
	testkit.Check(t, vault.MakeKeys(dir))
	read := func(name string) []byte { return testkit.Must(os.ReadFile(filepath.Join(dir, name))) }
	r.Config = access.Config{
		Store: testkit.Must(vault.OpenFolder(r.Vault)), Key: testkit.Must(vault.ParseStateKey(read(vault.StateKeyFile))),
		Identities: testkit.Must(vault.ReadPrivateKeys(filepath.Join(dir, vault.PrivateKeyFile))), Recipients: testkit.Must(vault.ParsePublicKeys(read(vault.PublicKeyFile))),
		Dir: filepath.Join(dir, "console"), Retention: Retention, Publishes: true, Log: zerolog.Nop(),
		Policy: testkit.Must(policies.LoadAccess(File(t, "access.rego", "package traceveil.custom.access\n"+accessRules))),
		Now:    func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) },
	}
	r.Config.Skills = &registry.Registry{Store: r.Config.Store, Key: r.Config.Key, Dir: filepath.Join(dir, "skills")}
	r.Restart(pipeline.Config{Policies: []string{File(t, "policy.rego", Policy)}})
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// Restart starts the service and the keeper anew, from r.Config and an engine's config.
func (r *Rig) Restart(engine pipeline.Config) {
	if r.Keeper != nil {
		testkit.Check(r.t, r.Close())
	}
	engine.Key, r.Sealer = r.Config.Key.Derive("engine"), vault.NewSealer(r.Config.Store, r.Config.Recipients, r.Config.Key)
	testkit.Check(r.t, r.Sealer.Register(r.t.Context()))
	r.Config.Service = service.New(service.Config{
		Engine: testkit.Must(pipeline.New(engine)), Sealer: r.Sealer, Key: r.Config.Key, Name: "test", Log: r.Config.Log,
		Destinations: []service.Destination{{Name: "test", Sink: r}},
	})
	r.Config.Service.Start()
	r.Keeper = testkit.Must(access.Open(r.t.Context(), r.Config))
}

// Advance moves the keeper's clock.
func (r *Rig) Advance(d time.Duration) { r.ahead.Add(int64(d)) }

// Send ships records, each in a pack of its own, and returns the id of the last.
func (r *Rig) Send(records ...string) string {
	for _, record := range records {
		testkit.Must(r.Config.Service.Accept(r.t.Context(), delivery.Message{Data: []byte(record), Format: otlp.Sniff([]byte(record))}))
		time.Sleep(time.Millisecond) // packs are ordered by the millisecond in their names
	}
	return r.Last().ID
}

// Publish implements [delivery.Sink].
func (r *Rig) Publish(_ context.Context, messages []delivery.Message) (int, error) {
	if r.Down.Load() {
		return 0, errors.New("the destination is down")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.published = append(r.published, messages...)
	return len(messages), nil
}

// Published returns all that the destination has taken.
func (r *Rig) Published() []delivery.Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.published)
}

// Last returns what the destination took last.
func (r *Rig) Last() delivery.Message {
	all := r.Published()
	return all[len(all)-1]
}
