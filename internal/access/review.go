package access

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// The verdicts. The first two are for a flagged record, and the rest for a held one.
const (
	Confirmed  = "confirmed"
	FalseAlarm = "false-alarm"
	Released   = "released"
	KeptBack   = "kept-back"
	// Withheld is what becomes of a held record that nobody reviews.
	Withheld = "withheld"
	// reopened undoes a release. It names no policy, so the record waits.
	reopened = "reopened"
)

// A Decision is the outcome of a review.
type Decision struct {
	Verdict string `json:"verdict"`
	// Wrong numbers, from 1, the removals that were false alarms.
	Wrong []int `json:"wrong,omitempty"`
	// Policy is the version that flagged the record. After a replay under another, it waits again.
	Policy string `json:"policy"`

	By     string    `json:"-"`
	Time   time.Time `json:"-"`
	Note   string    `json:"-"`
	signed bool
}

// A Flagged record is an item with its sanitized text.
type Flagged struct {
	Item
	Level    trace.Level
	Data     []byte
	Removals []pipeline.Removal
	// Expires is when its raw copy goes.
	Expires time.Time
}

// Flagged returns a record of the queue. Only a reviewer may read one that was not published.
func (k *Keeper) Flagged(ctx context.Context, user User, id string) (Flagged, error) {
	item, err := k.Item(ctx, id)
	if err != nil {
		return Flagged{}, err
	}
	if item.Route == trace.Hold {
		if err := k.Require(ctx, user, Reviewer, audit.Entry{Event: "read a held record", Trace: item.Trace, Record: id}); err != nil {
			return Flagged{}, err
		}
	}
	f, err := k.flagged(ctx, item)
	return Flagged{item, f.Level, f.Data, removals(f), item.Pack.Time().Add(k.keepsFor())}, err
}

func (k *Keeper) flagged(ctx context.Context, item Item) (vault.Flagged, error) {
	all, err := k.opener.Flagged(ctx, item.Pack)
	return pick(all, err, func(f vault.Flagged) bool { return f.ID == item.ID })
}

func (k *Keeper) raw(ctx context.Context, item Item) (vault.Record, error) {
	all, err := k.opener.Records(ctx, item.Pack)
	return pick(all, err, func(r vault.Record) bool { return r.ID == item.ID })
}

func pick[T any](all []T, err error, match func(T) bool) (one T, _ error) {
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i], err
	}
	return one, cmp.Or(err, errNoRecord)
}

func removals(f vault.Flagged) (all []pipeline.Removal) {
	for _, r := range f.Removals {
		all = append(all, pipeline.Removal{
			Role: r.Role, Kind: r.Kind, Rule: r.Rule, Tier: r.Tier, Confidence: r.Confidence, Action: r.Action, Reason: r.Reason,
		})
	}
	return all
}

// Review records a decision on a record, and publishes the record if it is released.
// With group it also confirms every flag of the outage that caused this one.
func (k *Keeper) Review(ctx context.Context, user User, id string, d Decision, group bool) (err error) {
	if err := k.Require(ctx, user, Reviewer, audit.Entry{Event: eventReview, Record: k.Label(ctx, id)}); err != nil {
		return err
	}
	k.acting.Lock()
	defer k.acting.Unlock()
	item, err := k.Item(ctx, id)
	if err != nil {
		return err
	}
	if d.Note, err = k.remark(ctx, d.Note); err != nil {
		return err
	}
	if err := item.allows(d, group); err != nil {
		return err
	}
	if group {
		item.ID, item.Trace = item.Group, ""
	}
	if d.Verdict == Released {
		return k.publish(ctx, user.Name, item, d, k.cfg.Service.Release)
	}
	return k.Record(ctx, d.entry(user.Name, item))
}

func (item Item) allows(d Decision, group bool) error {
	verdicts := []string{Confirmed, FalseAlarm}
	if item.Route == trace.Hold {
		verdicts = []string{Released, KeptBack}
	}
	switch {
	case !slices.Contains(verdicts, d.Verdict):
		return fmt.Errorf("%w: this record can be %s", ErrInvalid, strings.Join(verdicts, " or "))
	case item.Decision != nil && item.Decision.Verdict == Released:
		return fmt.Errorf("%w: %s has already released this record", ErrInvalid, item.Decision.By)
	case group && (item.Group == "" || d.Verdict != Confirmed):
		return fmt.Errorf("%w: only the flags of an outage can be confirmed together", ErrInvalid)
	case d.Verdict == Confirmed && len(d.Wrong) > 0:
		return fmt.Errorf("%w: some removals are ticked as wrong; untick them, or mark a false alarm", ErrInvalid)
	}
	return nil
}

func (d Decision) entry(actor string, item Item) audit.Entry {
	d.Policy = item.Policy
	return audit.Entry{Event: eventReview, Actor: actor, Trace: item.Trace, Record: item.ID, Reason: d.Note, Detail: d.Verdict, Data: data(d)}
}

var errNoDestination = fmt.Errorf("%w: this console has nowhere to publish; start it with the workers' --to", ErrInvalid)

// publish logs its intent, sends a held record on, and then logs the decision. So the
// record waits until a destination has it.
func (k *Keeper) publish(ctx context.Context, actor string, item Item, d Decision, send func(context.Context, vault.Record, vault.Flagged) error) error {
	if !k.cfg.Publishes {
		return errNoDestination
	}
	held, err := k.flagged(ctx, item)
	if err != nil {
		return err
	}
	raw, err := k.raw(ctx, item)
	if err != nil {
		return err
	}
	intent := audit.Entry{Event: "publish", Actor: actor, Trace: item.Trace, Record: item.ID, Reason: d.Note, Detail: "a held record, as " + d.Verdict}
	if err := k.Record(ctx, intent); err != nil {
		return err
	}
	if err := send(ctx, raw, held); err != nil {
		return err
	}
	return k.Record(ctx, d.entry(actor, item))
}
