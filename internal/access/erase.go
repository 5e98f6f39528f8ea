package access

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/internal/vault"
)

// An Outcome counts the records that were erased or replayed.
type Outcome struct {
	Records int `json:"records"`
	// Damaged names the packs that were passed over because they cannot be read.
	Damaged []vault.Name `json:"damaged,omitempty"`
}

// Summary says what was done, given a verb such as "Erased".
func (o Outcome) Summary(verb string) string {
	text := fmt.Sprintf("%s %s.", verb, plain.Count(o.Records, "record"))
	if len(o.Damaged) > 0 {
		text += fmt.Sprintf(" These packs cannot be read, and were passed over: %s.", o.Damaged)
	}
	return text
}

// Erase removes a trace, conversation or record from the packs, the review queue, the
// copies set aside and the held calls, and tells workers and gateways to drop what they
// remember of it. What shared a batch with it stays. It is safe to repeat.
func (k *Keeper) Erase(ctx context.Context, user User, id, reason string) (outcome Outcome, err error) {
	id = strings.TrimSpace(id)
	entry := audit.Entry{Event: "erase", Trace: k.Label(ctx, id)}
	if id == "" {
		return outcome, fmt.Errorf("%w: name the trace to erase", ErrInvalid)
	}
	if err := k.begin(ctx, user, entry, reason); err != nil {
		return outcome, err
	}
	k.acting.Lock()
	defer k.acting.Unlock()
	s, names, conversations, err := k.locate(ctx, id)
	if err != nil {
		return outcome, err
	}
	// Notices come first, since only the records lead to these ids.
	sealer := vault.NewSealer(k.cfg.Store, k.cfg.Recipients, k.cfg.Key)
	for id := range s.ids {
		if err := sealer.AnnounceErasure(ctx, id); err != nil {
			return outcome, err
		}
	}
	if len(conversations) > 0 {
		if err := k.desk().Erase(ctx, conversations); err != nil {
			return outcome, err
		}
	}
	erased := map[string]bool{}
	for _, name := range names {
		err := k.rewrite(ctx, name, func(pack *vault.Pack) (bool, error) { return k.eraseFrom(ctx, pack, s, erased) })
		if vault.IsDamage(err) {
			outcome.Damaged = append(outcome.Damaged, name)
		} else if err != nil {
			return outcome, err
		}
	}
	outcome.Records = len(erased)
	return outcome, vault.Purge(ctx, k.cfg.Store)
}

// begin checks and logs an act that only an admin may do, and only with a reason.
func (k *Keeper) begin(ctx context.Context, user User, entry audit.Entry, reason string) (err error) {
	if err := k.Require(ctx, user, Admin, entry); err != nil {
		return err
	}
	if entry.Reason, err = k.remark(ctx, strings.TrimSpace(reason)); err != nil {
		return err
	}
	if entry.Actor = user.Name; entry.Reason == "" {
		return fmt.Errorf("%w: give a reason", ErrInvalid)
	}
	return k.Record(ctx, entry)
}

// locate returns every pack that may hold a trace, also those that have no readable
// index, and the ids that a gateway may know it by.
func (k *Keeper) locate(ctx context.Context, id string) (*selection, []vault.Name, map[string]bool, error) {
	sealed, err := vault.Sealed(ctx, k.cfg.Store)
	if err == nil {
		err = k.catalog.Reconcile(ctx)
	}
	if err != nil {
		return nil, nil, nil, err
	}
	// The id itself counts, since a call is held before its exchange is recorded.
	s, conversations := newSelection(id, k.Engine().Hash), map[string]bool{id: true}
	for more := true; more; more = s.widen() {
		_, err := k.search(ctx, s, func(r vault.Record) error {
			conversations[gatewayTrace(r)] = true
			return nil
		})
		if err != nil {
			return nil, nil, nil, err
		}
	}
	maps.DeleteFunc(conversations, func(name string, _ bool) bool { return !isOTLPID(name) })
	names, err := k.catalog.Find(slices.Collect(maps.Keys(s.ids)))
	unlisted := slices.DeleteFunc(sealed, func(name vault.Name) bool { return k.catalog.Has(name) })
	return s, append(names, unlisted...), conversations, err
}

// gatewayTrace returns the trace id of a gateway's exchange, and "" for any other record.
func gatewayTrace(r vault.Record) string {
	var exchange struct {
		Trace   string `json:"trace_id"`
		Service string `json:"service"`
	}
	if json.Unmarshal(r.Data, &exchange) != nil || exchange.Service != "gateway" {
		return ""
	}
	return exchange.Trace
}

func (k *Keeper) eraseFrom(ctx context.Context, pack *vault.Pack, s *selection, erased map[string]bool) (changed bool, _ error) {
	var kept []vault.Record
	for _, record := range pack.Records {
		rest := s.rest(record)
		if !s.touches(record) || len(rest) > 0 && bytes.Equal(rest, record.Data) {
			kept = append(kept, record)
			continue
		}
		if changed, erased[record.ID] = true, true; len(record.Hidden) > 0 { // which may quote any part of it
			rest = nil
		}
		aside, err := vault.Aside(ctx, k.cfg.Store, record.ID)
		if err := errors.Join(err, vault.Remove(ctx, k.cfg.Store, aside)); err != nil {
			return false, err
		}
		for i := range pack.Flagged {
			if f := &pack.Flagged[i]; f.ID == record.ID {
				eraseFlagged(f, record, s, len(rest) > 0)
			}
		}
		if len(rest) > 0 {
			record.Data, record.Traces = rest, slices.DeleteFunc(record.Traces, func(name string) bool { return s.ids[name] })
			if s.ids[string(record.Key)] {
				record.Key = nil
			}
			kept = append(kept, record)
		}
	}
	pack.Records, pack.Flagged = kept, slices.DeleteFunc(pack.Flagged, func(f vault.Flagged) bool { return len(f.Data) == 0 })
	return changed, nil
}

// eraseFlagged cuts the sanitized copy like the raw one. If that changes nothing, as
// when the id was itself removed from it, all of it goes.
func eraseFlagged(f *vault.Flagged, raw vault.Record, s *selection, shared bool) {
	raw.Data = f.Data
	if f.Data = s.rest(raw); !shared || bytes.Equal(f.Data, raw.Data) {
		f.Data = nil
	}
	if s.ids[f.Trace] {
		f.Trace, f.Key = "", nil
	}
}

// rewrite seals a pack again, if edit changes it. The caller holds k.acting.
func (k *Keeper) rewrite(ctx context.Context, name vault.Name, edit func(*vault.Pack) (changed bool, err error)) (err error) {
	pack := vault.Pack{Name: name}
	if pack.Records, err = k.opener.Records(ctx, name); err != nil {
		return err
	}
	if pack.Flagged, err = k.opener.Flagged(ctx, name); err != nil && !vault.IsDamage(err) {
		return err
	}
	index, err := vault.ReadIndex(ctx, k.cfg.Store, name)
	if err != nil && !vault.IsDamage(err) {
		return err
	}
	pack.Counts = index.Counts
	if changed, err := edit(&pack); !changed || err != nil {
		return err
	}
	key, err := k.catalog.StateKey(ctx, index.KeyID)
	if vault.IsDamage(err) {
		key, err = k.cfg.Key, nil
	}
	if err == nil {
		err = vault.NewSealer(k.cfg.Store, k.cfg.Recipients, key).Replace(ctx, pack)
	}
	if err != nil {
		return err
	}
	return k.catalog.Replace(ctx, pack)
}
