// Package access stands between people and the vault. A [Keeper] holds the private
// keys, checks who may do what, and writes each act to the audit log before it
// takes effect.
//
// The log is also the only record of tokens and review decisions: they are rebuilt
// from it at start-up. So nothing can be in force without having been logged, and a
// worker, which can write to the bucket but cannot sign, can grant nothing.
package access

import (
	"context"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"filippo.io/age"
	"github.com/rs/zerolog"
	"golang.org/x/time/rate"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/catalog"
	"github.com/traceveil/traceveil/internal/registry"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/service"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// A User is a person who has signed in.
type User = policies.User

// The roles. Each may do all that the one before it may.
const (
	Viewer   = "viewer"
	Reviewer = "reviewer"
	Admin    = "admin"
)

// Roles lists every role, from the weakest.
var Roles = []string{Viewer, Reviewer, Admin}

// Has reports whether a user has a role, or a higher one.
func Has(user User, role string) bool {
	return slices.Index(Roles, user.Role) >= slices.Index(Roles, role)
}

// The classes of error that are the caller's doing. No error quotes a trace.
var (
	ErrRefused  = errors.New("refused")
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid request")
)

// The events that change a Keeper's state. Their entries carry a [Token] or a [Decision] as data.
const (
	eventIssue   = "issue"
	eventApprove = "approve"
	eventRevoke  = "revoke"
	eventReview  = "review"
)

// system is the actor of what nobody asked for, such as expiry.
const system = "traceveil"

// Config holds the parts of a Keeper.
type Config struct {
	Store vault.Store
	// Identities open packs. The first also signs the audit log.
	Identities []age.Identity
	// Recipients are whom a pack is sealed to again, after an erasure or a replay.
	Recipients []age.Recipient
	// Key indexes a pack that is sealed again, if its own index is lost.
	Key vault.StateKey
	// Dir is a local folder for the catalog and for a copy of the audit log's head.
	Dir       string
	Skills    *registry.Registry
	Policy    *policies.Access
	Retention time.Duration
	// Yields lets a longer retention win that the vault's data may have been sealed under.
	Yields bool
	// Service supplies the engine and, if Publishes, the destinations.
	Service   *service.Service
	Publishes bool
	Log       zerolog.Logger
	Now       func() time.Time
}

// A Keeper is safe for concurrent use.
type Keeper struct {
	cfg     Config
	opener  *vault.Opener
	catalog *catalog.Catalog
	log     *audit.Log
	// refusals slows a flood of bad requests, each of which is written to the log.
	refusals *rate.Limiter

	// retention is the time that raw data is kept for, as of the last sweep.
	retention atomic.Int64
	// Each is held from a check to its effect: on a token, and on records or packs.
	granting, acting sync.Mutex

	mu         sync.RWMutex
	tokens     map[string]Token    // by id
	decisions  map[string]Decision // by record id or group
	broken     string              // what was last found wrong with the audit log
	skillsOnly struct{ of, engine *pipeline.Engine }
}

// Open reads the audit log and opens the catalog. The caller must run [Keeper.Tend].
func Open(ctx context.Context, cfg Config) (_ *Keeper, err error) {
	k := &Keeper{
		cfg: cfg, opener: vault.NewOpener(cfg.Store, cfg.Identities), refusals: rate.NewLimiter(20, 200),
		tokens: map[string]Token{}, decisions: map[string]Decision{},
	}
	if err := errors.Join(k.settleRetention(ctx), k.relockSkills(ctx)); err != nil {
		return nil, err
	}
	anchor, err := vault.OpenFolder(cfg.Dir)
	if err != nil {
		return nil, err
	}
	if k.catalog, err = catalog.Open(catalog.Config{Dir: cfg.Dir, Store: cfg.Store, Opener: k.opener, Now: cfg.Now, Cutoff: k.cutoff, Log: cfg.Log}); err != nil {
		return nil, err
	}
	if err := k.openLog(ctx, anchor); err != nil {
		return nil, errors.Join(err, k.Close())
	}
	return k, nil
}

func (k *Keeper) openLog(ctx context.Context, anchor vault.Store) (err error) {
	var keys [][]byte
	for _, identity := range k.cfg.Identities {
		key, err := hkdf.Key(sha256.New, fmt.Append(nil, identity), nil, "traceveil/v1/audit", 32)
		if err != nil {
			return err
		}
		keys = append(keys, key)
	}
	var report audit.Report
	if k.log, report, err = audit.Open(ctx, k.cfg.Store, anchor, keys, k.apply); err != nil {
		return err
	}
	if k.broken = report.Problem; k.broken != "" {
		k.cfg.Log.Error().Str("problem", k.broken).Msg("the audit log is broken; earlier tokens are void")
		clear(k.tokens) // a revocation may be among what is missing
		for id, decision := range k.decisions {
			if !decision.signed {
				delete(k.decisions, id)
			}
		}
	}
	if report.OldKey {
		return k.Record(ctx, audit.Entry{Event: "rotate", Actor: system, Detail: "the log is signed with a new key from here on"})
	}
	return nil
}

// Close releases the catalog.
func (k *Keeper) Close() error { return k.catalog.Close() }

// Engine returns the engine in use.
func (k *Keeper) Engine() *pipeline.Engine { return k.cfg.Service.Engine() }

// Now returns the time by which tokens and raw data expire.
func (k *Keeper) Now() time.Time { return k.cfg.Now() }

// Record writes entries to the audit log, and only then puts them into effect.
func (k *Keeper) Record(ctx context.Context, entries ...audit.Entry) error {
	for i := range entries {
		entries[i].Time = k.Now()
	}
	if err := k.log.Append(ctx, entries...); err != nil {
		return err
	}
	for _, entry := range entries {
		k.apply(entry)
	}
	return nil
}

func (k *Keeper) apply(entry audit.Entry) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.Now().Sub(entry.Time) > k.keepsFor()+tokenHistory {
		return
	}
	switch entry.Event {
	case eventIssue, eventApprove, eventRevoke:
		var token Token
		if json.Unmarshal(entry.Data, &token) == nil {
			k.tokens[token.ID()] = token
		}
	case eventReview:
		decision := Decision{By: entry.Actor, Time: entry.Time, Note: entry.Reason, signed: entry.Signed}
		if json.Unmarshal(entry.Data, &decision) == nil {
			k.decisions[entry.Record] = decision
		}
	}
}

// Refuse records that the act which entry describes was refused, and returns why.
func (k *Keeper) Refuse(ctx context.Context, entry audit.Entry, why string) error {
	if !k.refusals.Allow() {
		if err := k.refusals.Wait(ctx); err != nil {
			return fmt.Errorf("%w: too many refusals", ErrRefused) // and the caller has left without an answer
		}
	}
	entry.Event, entry.Detail, entry.Data = "refusal", entry.Event+": "+why, nil
	return errors.Join(fmt.Errorf("%w: %s", ErrRefused, why), k.Record(ctx, entry))
}

// Require refuses the act which entry describes, unless the user has the role.
func (k *Keeper) Require(ctx context.Context, user User, role string, entry audit.Entry) error {
	if Has(user, role) {
		return nil
	}
	entry.Actor = user.Name
	return k.Refuse(ctx, entry, "it needs the role "+role)
}

// Entries returns a page of the audit log; see [audit.Log.Latest].
func (k *Keeper) Entries(ctx context.Context, before, limit int, match func(audit.Entry) bool) ([]audit.Entry, error) {
	return k.log.Latest(ctx, before, limit, match)
}

// Verify checks the whole audit log.
func (k *Keeper) Verify(ctx context.Context) (audit.Report, error) {
	report, err := k.log.Verify(ctx)
	if err == nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.broken = report.Problem
	}
	return report, err
}

// Label returns the name under which an id is logged and shown: the id itself or, if
// it is sensitive, the keyed hash that the service publishes in its place.
func (k *Keeper) Label(ctx context.Context, id string) string {
	engine := k.Engine().At(trace.LevelLow)
	if len(id) > maxID || strings.Contains(id, TokenPrefix) || engine.Scrub(ctx, "trace_id", id) != id {
		return engine.Hash(id)
	}
	return id
}

// remark returns a person's reason or note, without any secret that was pasted into it.
func (k *Keeper) remark(ctx context.Context, text string) (string, error) {
	if utf8.RuneCountInString(text) > maxReason || strings.Contains(text, TokenPrefix) {
		return "", fmt.Errorf("%w: a reason may have %d characters at most, and no token", ErrInvalid, maxReason)
	}
	return k.Engine().At(trace.LevelLow).Scrub(ctx, "", text), nil
}

// data encodes a token or a decision, which cannot fail.
func data(value any) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}
