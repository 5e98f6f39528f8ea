// Package approval holds tool calls until a person decides on them, and passes
// word of erasures to the gateways.
//
// The gateway and the console share only the vault's store, so they may run apart
// and either may restart.
//
// # Stored format, version 1
//
//	held/ID.call      a [Call]; the gateway writes and deletes it
//	held/ID.decision  a [Decision]; the console writes it
//
// Each is JSON in a [vault.Box].
package approval

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/traceveil/traceveil/internal/vault"
)

// A Call is a tool call that waits.
type Call struct {
	ID        string    `json:"id"` // in hex
	Caller    string    `json:"caller"`
	Trace     string    `json:"trace"`
	Tool      string    `json:"tool"`
	Arguments string    `json:"arguments"`
	Time      time.Time `json:"time"`
	Expires   time.Time `json:"expires"`
}

// A Decision is a person's answer to a call.
type Decision struct {
	Approved bool `json:"approved"`
	// Arguments, if set, replace the call's.
	Arguments string `json:"arguments,omitempty"`
	By        string `json:"by"`
	// Held is the time of the call that was decided, since a later one may have its ID.
	Held time.Time `json:"held"`
}

// The reasons for which a call gets no decision.
var (
	ErrExpired    = errors.New("the call has expired, or was already decided")
	ErrNotJSON    = errors.New("the edited arguments must be a JSON object, like the call's own")
	errUnreadable = errors.New("a held call is damaged, or is under another key")
)

const (
	folder = "held/"
	// poll is how often a waiting call looks for its decision.
	poll = 250 * time.Millisecond
)

// A Desk is where calls wait. It is safe for concurrent use.
type Desk struct {
	store vault.Store
	box   vault.Box
	// taking lets only one of two identical requests take a decision.
	taking sync.Mutex
}

// NewDesk returns the desk in a vault.
func NewDesk(store vault.Store, key vault.StateKey) *Desk {
	return &Desk{store: store, box: key.Box("held calls")}
}

func callKey(id string) string     { return folder + id + ".call" }
func decisionKey(id string) string { return folder + id + ".decision" }

func (d *Desk) put(ctx context.Context, key string, value any) error {
	plain, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return d.store.Put(ctx, key, d.box.Lock(key, plain))
}

func (d *Desk) get(ctx context.Context, key string, value any) error {
	sealed, err := d.store.Get(ctx, key)
	if err != nil {
		return err
	}
	if plain, err := d.box.Unlock(key, sealed); err != nil || json.Unmarshal(plain, value) != nil {
		return errUnreadable
	}
	return nil
}

// Hold stores a call and waits for its decision, which it uses up. If ctx ends
// first the call stays, and a later Hold of the same ID takes up the wait.
// Waiting, if not nil, is called every few seconds.
func (d *Desk) Hold(ctx context.Context, call Call, waiting func()) (Decision, error) {
	var earlier Call
	if d.get(ctx, callKey(call.ID), &earlier) == nil && time.Now().Before(earlier.Expires) {
		call = earlier
	} else if err := d.put(ctx, callKey(call.ID), call); err != nil {
		return Decision{}, err
	}
	for round, tick := 0, time.Tick(poll); ; round++ {
		// A store that fails for a moment is asked again, until the call expires.
		if decision, err := d.take(ctx, call); err == nil {
			return decision, nil
		}
		if !time.Now().Before(call.Expires) {
			return Decision{}, errors.Join(ErrExpired, d.remove(ctx, call.ID))
		}
		if waiting != nil && round%20 == 0 {
			waiting()
		}
		select {
		case <-ctx.Done():
			return Decision{}, ctx.Err()
		case <-tick:
		}
	}
}

func (d *Desk) take(ctx context.Context, call Call) (decision Decision, err error) {
	d.taking.Lock()
	defer d.taking.Unlock()
	if err := d.get(ctx, decisionKey(call.ID), &decision); err != nil {
		return decision, err
	}
	if !decision.Held.Equal(call.Time) {
		return decision, ErrExpired
	}
	return decision, d.remove(ctx, call.ID)
}

func (d *Desk) remove(ctx context.Context, id string) error {
	return errors.Join(d.store.Delete(ctx, callKey(id)), d.store.Delete(ctx, decisionKey(id)))
}

// Find returns a call that is waiting, or else [ErrExpired].
func (d *Desk) Find(ctx context.Context, id string) (call Call, err error) {
	if id == "" || strings.Trim(id, "0123456789abcdef") != "" {
		return call, ErrExpired
	}
	err = d.get(ctx, callKey(id), &call)
	var decision Decision
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errUnreadable) ||
		err == nil && (!time.Now().Before(call.Expires) || d.get(ctx, decisionKey(id), &decision) == nil && decision.Held.Equal(call.Time)) {
		return Call{}, ErrExpired
	}
	return call, err
}

// Pending returns the calls that wait for a decision, oldest first.
func (d *Desk) Pending(ctx context.Context) (calls []Call, _ error) {
	keys, err := vault.Keys(ctx, d.store, folder, ".call")
	for _, key := range keys {
		if call, err := d.Find(ctx, strings.TrimSuffix(path.Base(key), ".call")); err == nil {
			calls = append(calls, call)
		} else if !errors.Is(err, ErrExpired) {
			return nil, err
		}
	}
	slices.SortFunc(calls, func(a, b Call) int { return a.Time.Compare(b.Time) })
	return calls, err
}

// Check returns [ErrNotJSON] if edited arguments could not take the place of the call's.
func (c Call) Check(edited string) error {
	isObject := func(text string) bool {
		return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
	}
	if edited != "" && json.Valid([]byte(c.Arguments)) && !isObject(edited) {
		return ErrNotJSON
	}
	return nil
}

// Decide answers a call that [Desk.Find] or [Desk.Pending] returned. It checks no
// permission and records nothing: that is its caller's duty.
func (d *Desk) Decide(ctx context.Context, call Call, decision Decision) error {
	if err := call.Check(decision.Arguments); err != nil {
		return err
	}
	decision.Held = call.Time
	return d.put(ctx, decisionKey(call.ID), decision)
}

// Sweep deletes the calls that expired while nobody waited for them.
func (d *Desk) Sweep(ctx context.Context) error {
	return d.removeIf(ctx, func(call Call) bool { return time.Now().After(call.Expires) })
}

// Erase deletes the calls that are held for some traces, and leaves notice for the
// gateways to delete their surrogates. Each id must be fit to name an object.
func (d *Desk) Erase(ctx context.Context, traces map[string]bool) error {
	for trace := range traces {
		if err := vault.ForGateways.Post(ctx, d.store, trace); err != nil {
			return err
		}
	}
	return d.removeIf(ctx, func(call Call) bool { return traces[call.Trace] })
}

// Erased returns when each trace was last erased.
func (d *Desk) Erased(ctx context.Context) (map[string]time.Time, error) {
	return vault.ForGateways.Read(ctx, d.store)
}

// removeIf deletes the calls that are picked. It also deletes whatever has lain for a week.
func (d *Desk) removeIf(ctx context.Context, picked func(Call) bool) error {
	const abandoned = 7 * 24 * time.Hour
	for object, err := range d.store.List(ctx, folder) {
		var call Call
		switch {
		case err != nil:
		case strings.HasSuffix(object.Key, ".call") && d.get(ctx, object.Key, &call) == nil && picked(call):
			err = d.remove(ctx, call.ID)
		case time.Since(object.Modified) > abandoned:
			err = d.store.Delete(ctx, object.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
