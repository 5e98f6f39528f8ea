package gateway

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

const (
	// maxSpooled is how many bytes of exchanges may wait before requests are turned away.
	maxSpooled = 1 << 30
	// shipEvery is how often exchanges are shipped. Those that go together share a pack.
	shipEvery = 250 * time.Millisecond
	shipBytes = 8 << 20
	// abandonedAfter is when a gateway takes over what one for another upstream left.
	abandonedAfter = 24 * time.Hour
)

var errSpoolFull = errors.New("too many traces are waiting to be shipped")

// A Spool keeps exchanges on the local disk until they are shipped, so that neither a
// crash nor an outage loses one. It is safe for concurrent use.
//
// An exchange is one file, NANOSECONDS-UPSTREAM, named by its time and a hash of its
// upstream, since gateways may share a folder. It is in a [vault.Box], whose version
// byte it shares, and holds a [spooled] as a line of JSON and then the record.
type Spool struct {
	store         *vault.Folder
	box           vault.Box
	suffix        string
	log, floodLog zerolog.Logger

	mu      sync.Mutex
	waiting []vault.Object
	bytes   int64
	latest  int64 // the time in the last name given
}

type spooled struct {
	Time   time.Time         `json:"time"`
	Trace  string            `json:"trace,omitempty"`
	Flags  []string          `json:"flags,omitempty"`
	Hidden map[string]string `json:"hidden,omitempty"`
}

// OpenSpool opens the folder dir, and queues what an earlier gateway left there.
func OpenSpool(ctx context.Context, dir, upstream string, key vault.StateKey, log zerolog.Logger) (*Spool, error) {
	store, err := vault.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	s := &Spool{
		store: store, box: key.Box("spool"), suffix: fmt.Sprintf("-%.8x", sha256.Sum256([]byte(upstream))),
		log: log, floodLog: log.Sample(&zerolog.BurstSampler{Burst: 1, Period: time.Second}),
	}
	for object, err := range store.List(ctx, "") {
		abandoned, unfinished := time.Since(object.Modified) > abandonedAfter, strings.HasSuffix(object.Key, vault.Partial)
		switch {
		case err != nil:
			return nil, err
		case unfinished && abandoned: // its client got no answer
			_ = store.Delete(ctx, object.Key)
		case abandoned || strings.HasSuffix(object.Key, s.suffix):
			s.queue(object)
		}
	}
	return s, nil
}

// keep returns once the exchange would outlive a crash of the gateway.
func (s *Spool) keep(e *Exchange) error {
	if e.Refusal == checkRate || e.Refusal == checkProbing && e.request == "" { // a flood must not fill the vault or the review queue
		s.floodLog.Info().Str("refusal", e.Refusal).Msg("a caller is being turned away")
		return nil
	}
	if e.Refusal != "" || len(e.Flags) > 0 {
		s.log.Info().Str("trace", e.Trace).Int("status", e.Status).Str("refusal", e.Refusal).Strs("flags", e.Flags).Msg("exchange refused or flagged")
	}
	object, err := s.write(e)
	if err == nil {
		s.queue(object)
	}
	return err
}

// write puts an exchange on the disk. Unless it is queued or removed, the next start ships it.
func (s *Spool) write(e *Exchange) (vault.Object, error) {
	header, err := json.Marshal(spooled{time.Now(), e.Trace, e.Flags, e.hidden})
	if err != nil {
		return vault.Object{}, err
	}
	name := s.newName()
	locked := s.box.Lock(name, e.appendData(append(header, '\n')))
	if err := s.store.Jot(name, locked); err != nil {
		return vault.Object{}, fmt.Errorf("cannot spool the exchange: %w", err)
	}
	return vault.Object{Key: name, Size: int64(len(locked))}, nil
}

// remove deletes an exchange that was written and not queued.
func (s *Spool) remove(object vault.Object) {
	if err := s.store.Delete(context.Background(), object.Key); err != nil {
		s.floodLog.Warn().Err(err).Msg("an answered request stays in the spool, and the next start ships it as unfinished")
	}
}

// newName returns a name that sorts after all that it gave before.
func (s *Spool) newName() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = max(s.latest+1, time.Now().UnixNano())
	return fmt.Sprintf("%019d%s", s.latest, s.suffix)
}

func (s *Spool) queue(object vault.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting, s.bytes = append(s.waiting, object), s.bytes+object.Size
}

// ready fails while too much waits. A nil spool is always ready.
func (s *Spool) ready() error {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bytes > maxSpooled {
		return errSpoolFull
	}
	return nil
}

// A Ship function returns nil once the messages are sealed and published.
type Ship func(context.Context, []delivery.Message) error

// Start ships exchanges, in order, until stop is called. That waits up to patience for the
// rest, and leaves them for the next start if it must.
func (s *Spool) Start(ship Ship) (stop func(patience time.Duration)) {
	ctx, giveUp := context.WithCancel(context.Background())
	stopping := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() { s.flushStragglers(stopping) })
	running.Go(func() {
		for tick := time.Tick(shipEvery); ; {
			select {
			case <-tick:
				s.shipWaiting(ctx, ship)
			case <-stopping:
				if left := s.shipWaiting(ctx, ship); left > 0 {
					s.log.Warn().Int("exchanges", left).Msg("not shipped yet; the next start ships them from the spool")
				}
				return
			}
		}
	})
	return func(patience time.Duration) {
		defer giveUp()
		defer time.AfterFunc(patience, giveUp).Stop()
		close(stopping)
		running.Wait()
	}
}

// flushStragglers puts on the disk the exchanges that shipping is late for, so that a power
// cut spares them. The others are sealed sooner than that, and no request waits for the disk.
func (s *Spool) flushStragglers(stopping <-chan struct{}) {
	for tick, flushed, due := time.Tick(2*shipEvery), "", ""; ; {
		select {
		case <-tick:
		case <-stopping:
			return
		}
		s.mu.Lock()
		waiting := s.waiting
		s.mu.Unlock()
		for _, object := range waiting {
			if object.Key <= flushed || object.Key > due {
				continue
			}
			if err := s.store.Flush(object.Key); err != nil && !errors.Is(err, fs.ErrNotExist) {
				s.floodLog.Error().Err(err).Msg("cannot flush the spool to the disk")
			}
		}
		flushed, due = due, s.newName()
	}
}

// shipWaiting ships those that wait now, and returns how many of them are left.
func (s *Spool) shipWaiting(ctx context.Context, ship Ship) int {
	s.mu.Lock()
	waiting := s.waiting // others only append
	s.mu.Unlock()
	for len(waiting) > 0 {
		n, size := 0, int64(0)
		for ; n < len(waiting) && size < shipBytes; n++ {
			size += waiting[n].Size
		}
		if s.shipBatch(ctx, waiting[:n], ship) != nil {
			break
		}
		s.mu.Lock()
		waiting, s.waiting, s.bytes = waiting[n:], s.waiting[n:], s.bytes-size
		s.mu.Unlock()
	}
	return len(waiting)
}

func (s *Spool) shipBatch(ctx context.Context, batch []vault.Object, ship Ship) error {
	var messages []delivery.Message
	var names []string
	for _, object := range batch {
		switch m, err := s.read(ctx, object.Key); {
		case err == nil:
			messages, names = append(messages, m), append(names, object.Key)
		case errors.Is(err, vault.ErrDamaged):
			s.log.Error().Err(err).Msg("cannot read an exchange; it stays in the spool")
		case !errors.Is(err, fs.ErrNotExist): // or else another gateway has shipped it
			s.floodLog.Error().Err(err).Msg("cannot read the spool; will try again")
			return err
		}
	}
	if err := ship(ctx, messages); err != nil {
		return err
	}
	if err := vault.Remove(ctx, s.store, names); err != nil {
		s.log.Warn().Err(err).Msg("shipped exchanges stay in the spool, and the next start ships them again")
	}
	return nil
}

func (s *Spool) read(ctx context.Context, name string) (delivery.Message, error) {
	data, err := s.store.Get(ctx, name)
	if err == nil {
		data, err = s.box.Unlock(name, data)
	}
	if err != nil {
		return delivery.Message{}, err
	}
	var e spooled
	header, record, _ := bytes.Cut(data, []byte("\n"))
	if json.Unmarshal(header, &e) != nil {
		return delivery.Message{}, fmt.Errorf("%s: %w", name, vault.ErrDamaged)
	}
	return delivery.Message{Data: record, Key: []byte(e.Trace), Origin: "gateway", Time: e.Time, Flags: e.Flags, Hidden: e.Hidden}, nil
}
