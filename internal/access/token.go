package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

const (
	// TokenPrefix starts every token, so that scanners can tell one.
	TokenPrefix = "tvt_"
	// DefaultTTL is how long a token lasts unless it is asked otherwise.
	DefaultTTL = 15 * time.Minute

	approvalWait = 24 * time.Hour
	tokenHistory = 30 * 24 * time.Hour
	maxID        = 256
	maxReason    = 500
)

// A Request asks for a token.
type Request struct {
	// Trace is a trace, conversation or record id.
	Trace  string        `json:"trace"`
	Reason string        `json:"reason"`
	Holder string        `json:"holder"` // by default, whoever asks
	Level  trace.Level   `json:"level,omitempty"`
	Skills bool          `json:"skills"` // the level none implies it
	TTL    time.Duration `json:"ttl_ns"`
}

// A Token is a granted request. The secret itself is not kept.
type Token struct {
	Request
	Hash     string    `json:"sha256"`
	Issuer   string    `json:"issuer"`
	Issued   time.Time `json:"issued"`
	Expires  time.Time `json:"expires"`
	Pending  bool      `json:"pending,omitempty"` // it waits for a second person
	Approver string    `json:"approver,omitempty"`
	Revoked  bool      `json:"revoked,omitempty"`
}

// ID names the token in lists and in the audit log.
func (t Token) ID() string { return t.Hash[:min(len(t.Hash), 12)] }

// Status is active, pending, expired or revoked.
func (t Token) Status(now time.Time) string {
	switch {
	case t.Revoked:
		return "revoked"
	case !now.Before(t.Expires):
		return "expired"
	case t.Pending:
		return "pending"
	}
	return "active"
}

func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(secret)))
	return hex.EncodeToString(sum[:])
}

func (t Token) entry(event, actor string) audit.Entry {
	detail := fmt.Sprintf("level %s for %s, held by %s", t.Level, Duration(t.TTL), t.Holder)
	if t.Skills {
		detail += ", with skills"
	}
	return audit.Entry{Event: event, Actor: actor, Trace: t.Trace, Token: t.ID(), Reason: t.Reason, Detail: detail, Data: data(t)}
}

// Duration spells a duration without its zero parts, as in 15m.
func Duration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// Issue returns a new token and its secret, which cannot be had again.
func (k *Keeper) Issue(ctx context.Context, user User, request Request) (token Token, secret string, err error) {
	if request, err = k.complete(ctx, user, request); err != nil {
		return token, "", err
	}
	token = Token{Request: request, Issuer: user.Name, Issued: k.Now().UTC()}
	refusal, approval := k.ask(ctx, user, request)
	if refusal != "" {
		return Token{}, "", k.Refuse(ctx, token.entry(eventIssue, user.Name), refusal)
	}
	secret = TokenPrefix + rand.Text()
	token.Hash, token.Pending, token.Expires = hashOf(secret), approval, token.Issued.Add(request.TTL)
	if approval {
		token.Expires = token.Issued.Add(approvalWait)
	}
	if err := k.Record(ctx, token.entry(eventIssue, user.Name)); err != nil {
		return Token{}, "", err
	}
	return token, secret, nil
}

// complete checks a request, fills in its defaults, and makes it safe to log.
func (k *Keeper) complete(ctx context.Context, user User, r Request) (_ Request, err error) {
	r.Trace, r.Reason = strings.TrimSpace(r.Trace), strings.TrimSpace(r.Reason)
	r.Holder, r.Level = cmp.Or(strings.TrimSpace(r.Holder), user.Name), cmp.Or(r.Level, trace.LevelLow)
	switch {
	case r.Trace == "" || r.Reason == "":
		return r, fmt.Errorf("%w: a token needs a trace and a reason", ErrInvalid)
	case r.TTL <= 0:
		return r, fmt.Errorf("%w: a token must last some time, such as 15m", ErrInvalid)
	case !slices.Contains(trace.Levels, r.Level):
		return r, fmt.Errorf("%w: the level is one of %s", ErrInvalid, trace.Levels)
	case len(r.Holder) > maxID:
		return r, fmt.Errorf("%w: the holder's name is too long", ErrInvalid)
	}
	r.Trace, r.Skills = k.Label(ctx, r.Trace), r.Skills || r.Level == trace.LevelNone
	r.Reason, err = k.remark(ctx, r.Reason)
	return r, err
}

func (k *Keeper) ask(ctx context.Context, user User, r Request) (refusal string, approval bool) {
	return k.cfg.Policy.Decide(ctx, policies.AccessRequest{
		User: user, Holder: r.Holder, Trace: r.Trace, Reason: r.Reason, Level: r.Level, Skills: r.Skills, Minutes: r.TTL.Minutes(),
	})
}

// Approve starts a pending token's time. The approver is a reviewer who neither asked
// for it nor holds it, and whom the policy would grant the same.
func (k *Keeper) Approve(ctx context.Context, user User, id string) (Token, error) {
	return k.change(ctx, user, id, eventApprove, func(t *Token) (refusal string) {
		own := t.Request
		own.Holder = user.Name
		refusal, _ = k.ask(ctx, user, own)
		switch status := t.Status(k.Now()); {
		case user.Name == t.Issuer || user.Name == t.Holder:
			return "a second person must approve it"
		case !Has(user, Reviewer):
			return "it needs the role reviewer"
		case status != "pending":
			return "the token is " + status
		}
		t.Pending, t.Approver, t.Expires = false, user.Name, k.Now().UTC().Add(t.TTL)
		return refusal
	})
}

// Revoke ends a token, named by its id or its secret.
func (k *Keeper) Revoke(ctx context.Context, user User, id string) (Token, error) {
	return k.change(ctx, user, id, eventRevoke, func(t *Token) string {
		if !k.sees(user, *t) {
			return "it is someone else's token"
		}
		t.Revoked = true
		return ""
	})
}

func (k *Keeper) change(ctx context.Context, user User, id, event string, edit func(*Token) (refusal string)) (Token, error) {
	k.granting.Lock()
	defer k.granting.Unlock()
	if id = strings.TrimSpace(id); strings.HasPrefix(id, TokenPrefix) {
		id = Token{Hash: hashOf(id)}.ID()
	}
	token, ok := k.token(id)
	if !ok {
		return Token{}, fmt.Errorf("%w: no such token", ErrNotFound)
	}
	if refusal := edit(&token); refusal != "" {
		return Token{}, k.Refuse(ctx, token.entry(event, user.Name), refusal)
	}
	return token, k.Record(ctx, token.entry(event, user.Name))
}

func (k *Keeper) token(id string) (Token, bool) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	token, ok := k.tokens[id]
	return token, ok
}

func (k *Keeper) sees(user User, t Token) bool {
	return Has(user, Admin) || user.Name == t.Issuer || user.Name == t.Holder || Has(user, Reviewer) && t.Status(k.Now()) == "pending"
}

// Tokens lists, newest first, a user's own tokens and those that the user could approve. An admin sees all.
func (k *Keeper) Tokens(user User) []Token {
	k.mu.RLock()
	defer k.mu.RUnlock()
	tokens := slices.DeleteFunc(slices.Collect(maps.Values(k.tokens)), func(t Token) bool { return !k.sees(user, t) })
	slices.SortFunc(tokens, func(a, b Token) int { return b.Issued.Compare(a.Issued) })
	return tokens
}
