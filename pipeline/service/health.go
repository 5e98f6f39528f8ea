package service

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// failingFor outlasts the longest backoff. It ends so that a listener that was
	// taken out of rotation gets traffic, and with it another try.
	failingFor = 3 * lastBackoff
	// stuckAfter is far beyond what the engine needs for any batch.
	stuckAfter = 10 * time.Minute
)

type health struct {
	started  atomic.Bool
	failures sync.Map // what → time.Time of its last failure
	busy     sync.Map // *time.Time of each call into the engine that has not returned
}

func (h *health) failed(what string) { h.failures.Store(what, time.Now()) }

// succeeded reports whether what was failing before.
func (h *health) succeeded(what string) bool {
	_, was := h.failures.LoadAndDelete(what)
	return was
}

// working notes a call into the engine, until done is called.
func (h *health) working() (done func()) {
	start := new(time.Now())
	h.busy.Store(start, nil)
	return func() { h.busy.Delete(start) }
}

// Start lets [Service.Accept] take records.
func (s *Service) Start() { s.health.started.Store(true) }

// Ready says why the service cannot ship records now, or returns nil.
func (s *Service) Ready() error {
	if !s.health.started.Load() {
		return ErrStarting
	}
	for what, at := range s.health.failures.Range {
		if time.Since(at.(time.Time)) < failingFor {
			return fmt.Errorf("%s is failing", what)
		}
	}
	return nil
}

// Healthy fails only when a restart would help. A stuck worker still sends
// heartbeats, so Kafka would never take its partitions away.
func (s *Service) Healthy() error {
	for start := range s.health.busy.Range {
		if time.Since(*start.(*time.Time)) > stuckAfter {
			return errors.New("the engine is stuck")
		}
	}
	return nil
}
