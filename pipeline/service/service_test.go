package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"filippo.io/age"
	"github.com/rs/zerolog"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/trace"
)

const (
	email  = "pia.marker@fastmail.com"
	prompt = "Use the marker discount if the order is late."
)

func newEngine(level trace.Level) *pipeline.Engine {
	return testkit.Must(pipeline.New(pipeline.Config{Level: level, People: people.Config{NameThreshold: 2}, Key: []byte("a key for these tests")}))
}

func chat(n int) delivery.Message {
	data := fmt.Appendf(nil, `{"seed":%d,"messages":[{"role":"system","content":%q},{"role":"user","content":"I am %s"}]}`, n, prompt, email)
	return delivery.Message{Data: data, Key: []byte("trace"), Time: time.Now()}
}

// A sink keeps what it acknowledges, after asking hook about each message.
type sink struct {
	mu   sync.Mutex
	got  []delivery.Message
	hook func(delivery.Message) error
}

func (s *sink) Publish(_ context.Context, messages []delivery.Message) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, m := range messages {
		if s.hook != nil {
			if err := s.hook(m); err != nil {
				return i, err
			}
		}
		s.got = append(s.got, m)
	}
	return len(messages), nil
}

// A partition gives one message a batch, and then waits.
type partition struct {
	messages  []delivery.Message
	live      bool // each message is the newest when it is read
	next      int64
	committed atomic.Int64
	onCommit  func(position int64)
}

func (p *partition) Place() (string, int64) {
	p.next = p.committed.Load()
	return "partition", p.next
}

func (p *partition) Next(ctx context.Context) (delivery.Batch, error) {
	if int(p.next) == len(p.messages) {
		<-ctx.Done()
		return delivery.Batch{}, ctx.Err()
	}
	m := p.messages[p.next]
	m.Origin, m.Position = fmt.Sprint("kafka://raw/0/", p.next), p.next
	p.next++
	return delivery.Batch{Messages: []delivery.Message{m}, Next: p.next, CaughtUp: p.live}, nil
}

func (p *partition) Commit(_ context.Context, position int64) error {
	if p.committed.Store(position); p.onCommit != nil {
		p.onCommit(position)
	}
	return nil
}

func (p *partition) End(context.Context) (int64, error) { return int64(len(p.messages)), nil }

// A store is a real folder whose writes can be made to fail.
type store struct {
	vault.Store
	fail func() error
}

func (s *store) Put(ctx context.Context, key string, data []byte) error {
	if s.fail != nil {
		if err := s.fail(); err != nil {
			return err
		}
	}
	return s.Store.Put(ctx, key, data)
}

type rig struct {
	Config
	t           *testing.T
	store       *store
	opener      *vault.Opener
	out, review *sink
}

func newRig(t *testing.T) *rig {
	identity := testkit.Must(age.GenerateHybridIdentity())
	r := &rig{t: t, store: &store{Store: testkit.Must(vault.OpenFolder(t.TempDir()))}, out: new(sink), review: new(sink)}
	r.opener = vault.NewOpener(r.store, []age.Identity{identity})
	r.Config = Config{
		Engine: newEngine(trace.LevelMedium), Sealer: vault.NewSealer(r.store, []age.Recipient{identity.Recipient()}, vault.StateKey{}),
		Destinations: []Destination{{Name: "out", Sink: r.out}}, Review: r.review,
		Name: "test", StreamWait: 30 * time.Second, Log: zerolog.New(io.Discard),
	}
	return r
}

// consume runs a new worker for a while. Inside synctest that takes no time.
func (r *rig) consume(p *partition, d time.Duration) error {
	ctx, stop := context.WithTimeout(r.t.Context(), d)
	defer stop()
	defer time.Sleep(2 * DrainTime)
	return New(r.Config).Consume(ctx, p)
}

func (r *rig) sealed() (records map[string]vault.Record, flagged []vault.Flagged) {
	records = map[string]vault.Record{}
	for _, name := range testkit.Must(vault.Packs(r.t.Context(), r.store, time.Time{})) {
		for _, record := range testkit.Must(r.opener.Records(r.t.Context(), name)) {
			records[record.ID] = record
		}
		if testkit.Must(vault.ReadIndex(r.t.Context(), r.store, name)).Flagged > 0 {
			flagged = append(flagged, testkit.Must(r.opener.Flagged(r.t.Context(), name))...)
		}
	}
	return records, flagged
}

// bubble runs a test on a fake clock.
func bubble(t *testing.T, test func(*testing.T, *rig)) {
	// zstd's shared encoder and decoder hold channels, which must be made outside a bubble.
	warm := newRig(t)
	s := New(warm.Config)
	s.Start()
	testkit.Must(s.Accept(t.Context(), chat(0)))
	warm.sealed()
	synctest.Test(t, func(t *testing.T) { test(t, newRig(t)) })
}

func TestOrderHoldsThroughRandomFailures(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(7, 8))
		flaky := func() error {
			mu.Lock()
			defer mu.Unlock()
			return []error{nil, nil, errors.New("down")}[random.IntN(3)]
		}
		p := new(partition)
		for i := range 30 {
			p.messages = append(p.messages, chat(i))
		}
		r.store.fail = flaky
		r.out.hook = func(m delivery.Message) error {
			if sealed, _ := r.sealed(); sealed[m.ID].Data == nil {
				t.Error("published before it was sealed")
			}
			return flaky()
		}
		distinct := func() (ids []string) {
			for _, m := range r.out.got {
				if !slices.Contains(ids, m.ID) {
					ids = append(ids, m.ID)
				}
			}
			return ids
		}
		p.onCommit = func(position int64) {
			if int(position) > len(distinct()) {
				t.Error("committed before it was published")
			}
		}
		for p.committed.Load() < 30 {
			_ = r.consume(p, 2*time.Second)
		}
		sealed, _ := r.sealed()
		for i, id := range distinct() {
			if !bytes.Equal(sealed[id].Data, p.messages[i].Data) {
				t.Fatalf("output %d came from %s", i, sealed[id].Data)
			}
		}
	})
}

func TestNothingIsCommittedWhileADestinationIsDown(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		var tries []time.Time
		r.out.hook = func(delivery.Message) error {
			tries = append(tries, time.Now())
			return delivery.Busy{Err: errors.New("busy"), Wait: 20 * time.Second}
		}
		p := &partition{messages: []delivery.Message{chat(0)}}
		if err := r.consume(p, 30*time.Second); err == nil || p.committed.Load() != 0 || len(tries) != 2 {
			t.Errorf("%v; committed %d after %d tries", err, p.committed.Load(), len(tries))
		}
	})
}

func TestOnlyABacklogIsReadAhead(t *testing.T) {
	for live, want := range map[bool]int64{true: 1, false: 2} {
		bubble(t, func(t *testing.T, r *rig) {
			p, read := &partition{live: live, messages: []delivery.Message{chat(0), chat(1), chat(2)}}, int64(0)
			r.out.hook = func(delivery.Message) error {
				if read == 0 {
					synctest.Wait()
					read = p.next
				}
				return nil
			}
			if testkit.Check(t, r.consume(p, 2*time.Second)); read != want || p.committed.Load() != 3 {
				t.Errorf("live %v: read %d while the first was shipped, and committed %d", live, read, p.committed.Load())
			}
		})
	}
}

func TestAbandonedStreamIsWithheldAfterTheWait(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		half := delivery.Message{Key: []byte("s"), Data: []byte(`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"mail pia.marker@fast"}}`)}
		p := &partition{messages: []delivery.Message{chat(0), half, chat(2)}}
		testkit.Check(t, r.consume(p, 20*time.Second))
		if p.committed.Load() != 1 {
			t.Fatalf("committed %d while a value was open", p.committed.Load())
		}
		testkit.Check(t, r.consume(p, time.Minute))
		if p.committed.Load() != 3 || bytes.Contains(r.out.got[1].Data, []byte("marker")) {
			t.Errorf("committed %d; published %s", p.committed.Load(), r.out.got[1].Data)
		}
	})
}

func TestEachDestinationHasItsLevel(t *testing.T) {
	r, low, none := newRig(t), new(sink), new(sink)
	r.Destinations = append(r.Destinations, Destination{Name: "low", Level: trace.LevelLow, Sink: low}, Destination{Name: "none", Level: trace.LevelNone, Sink: none})
	s := New(r.Config)
	s.Start()
	m := chat(0)
	m.Key, m.Headers = []byte{0xff, 1}, []delivery.Header{{Name: "from", Value: []byte(email)}, {Name: delivery.PolicyHeader, Value: []byte("forged")}}
	testkit.Must(s.Accept(t.Context(), m))
	for to, want := range map[*sink][3]bool{r.out: {}, low: {true}, none: {true, true, true}} {
		text := fmt.Sprintf("%s %s", to.got[0].Data, to.got[0].Headers)
		got := [3]bool{strings.Contains(text, prompt), strings.Contains(text, email), bytes.Equal(to.got[0].Key, m.Key)}
		if got != want || strings.Contains(text, "forged") {
			t.Errorf("prompt, email and key kept: %v, want %v in %s", got, want, text)
		}
	}
}

func TestRefusedRecordIsSetAside(t *testing.T) {
	r := newRig(t)
	r.out.hook = func(m delivery.Message) error {
		if bytes.Contains(m.Data, []byte("seed")) {
			return delivery.ErrRefused
		}
		return nil
	}
	s := New(r.Config)
	s.Start()
	receipt := testkit.Must(s.Accept(t.Context(), chat(0)))
	var notice struct{ Traceveil struct{ Object string } }
	testkit.Check(t, json.Unmarshal(r.out.got[0].Data, &notice))
	if aside := string(testkit.Must(r.store.Get(t.Context(), notice.Traceveil.Object))); !receipt.SetAside || !strings.Contains(aside, "seed") || strings.Contains(aside, "marker") {
		t.Errorf("%+v; set aside %s", receipt, aside)
	}
}

func TestUnprocessedOTLPLeavesItsSpansAndAReview(t *testing.T) {
	r := newRig(t)
	s := New(r.Config)
	s.Start()
	id := strings.Repeat("ab", 16)
	deep := strings.Repeat("[", 600) + `"marker"` + strings.Repeat("]", 600)
	data := fmt.Appendf(nil, `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":%q,"name":"marker","x":%s}]}]}]}`, id, deep)
	receipt := testkit.Must(s.Accept(t.Context(), delivery.Message{Data: data, Format: otlp.Sniff(data)}))
	out, review := r.out.got[0], r.review.got[0]
	if receipt.Unreadable == nil || !out.Format.OTLP() || !bytes.Contains(out.Data, []byte(id)) || bytes.Contains(slices.Concat(out.Data, review.Data), []byte("marker")) {
		t.Errorf("%+v; published %s and %s", receipt, out.Data, review.Data)
	}
	if sealed, flagged := r.sealed(); !bytes.Equal(sealed[out.ID].Data, data) || len(flagged) != 1 {
		t.Errorf("sealed %d, flagged %d", len(sealed), len(flagged))
	}
}

func TestOutageFlagsAreGrouped(t *testing.T) {
	o, now := outages{ongoing: map[string]*outage{}}, time.Now()
	down, doubt := vault.Flagged{Reasons: []string{"model-unavailable"}}, vault.Flagged{Reasons: []string{"model-unavailable", "unsure"}}
	flagged := []vault.Flagged{down, doubt, down}
	announce, undo := o.group(flagged, now)
	if len(announce) != 2 || flagged[0].Group == "" || flagged[0].Group != flagged[2].Group || flagged[1].Group != "" {
		t.Fatalf("announced %d of %+v", len(announce), flagged)
	}
	undo()
	for i, test := range []struct {
		after time.Duration
		want  int
	}{{time.Minute, 1}, {4 * time.Minute, 0}, {8 * time.Minute, 0}, {time.Hour, 1}} {
		if announce, _ := o.group([]vault.Flagged{down}, now.Add(test.after)); len(announce) != test.want {
			t.Errorf("step %d announced %d", i, len(announce))
		}
	}
}

func TestReloadKeepsTheLastGoodPolicy(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		file := t.TempDir() + "/level"
		s := New(r.Config)
		s.Start()
		go s.Watch(t.Context(), Loader{Paths: func() []string { return []string{file} }, Load: func() (*pipeline.Engine, error) {
			var level trace.Level
			if err := level.UnmarshalText(testkit.Must(os.ReadFile(file))); err != nil {
				return nil, err
			}
			return newEngine(level), nil
		}}, nil)
		synctest.Wait()
		for i, step := range [][2]string{{"low", "low"}, {"mistaken", "low"}, {"high", "high"}} {
			testkit.Check(t, os.WriteFile(file, []byte(step[0]), 0o600))
			time.Sleep(5 * watchEvery)
			testkit.Must(s.Accept(t.Context(), chat(i)))
			if got := r.out.got[i]; string(got.Headers[1].Value) != step[1] || bytes.Contains(got.Data, []byte(prompt)) != (step[1] == "low") {
				t.Errorf("after %s: %s %s", step[0], got.Headers, got.Data)
			}
		}
	})
}
