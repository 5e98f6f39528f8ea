package gateway

import (
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/traceveil/traceveil/policies"
)

// conduct is what is remembered of one caller's requests.
type conduct struct {
	limiter *rate.Limiter

	mu     sync.Mutex
	probes []time.Time
	last   time.Time // when a slowed caller was last let through
}

const (
	probeWindow = 15 * time.Minute
	maxProbes   = 60
	// slowStep is the wait between a slowed caller's requests, for each recent probe.
	slowStep = 2 * time.Second
)

func (x *exchange) callerConduct() *conduct {
	name := x.caller.scope
	if x.Config.Public && !x.caller.known { // the public can make up keys
		name, _, _ = net.SplitHostPort(x.r.RemoteAddr)
	}
	c, ok := x.conduct.Get(name)
	if !ok {
		perMinute := x.Config.RequestsPerMinute
		c = &conduct{limiter: rate.NewLimiter(rate.Limit(perMinute)/60, perMinute)}
		if earlier, ok, _ := x.conduct.PeekOrAdd(name, c); ok {
			return earlier
		}
	}
	return c
}

// pace turns away a caller who is over the rate limit, or is being slowed for probing.
func (x *exchange) pace() error {
	c := x.callerConduct()
	if limit := x.Config.RequestsPerMinute; limit > 0 && !c.limiter.Allow() && x.enforce(checkRate, input) != nil {
		return tooMany(checkRate, time.Minute/time.Duration(limit))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if c.probes = slices.DeleteFunc(c.probes, func(at time.Time) bool { return now.Sub(at) > probeWindow }); len(c.probes) == 0 {
		return nil
	}
	if x.ask(policies.Question{Check: checkProbing, Side: input, Count: len(c.probes)}) == slow {
		if wait := c.last.Add(slowStep * time.Duration(len(c.probes))).Sub(now); wait > 0 {
			return tooMany(checkProbing, wait)
		}
	}
	c.last = now
	return nil
}

func tooMany(check string, wait time.Duration) *refusal {
	return &refusal{status: http.StatusTooManyRequests, code: check, message: refusals[check], wait: wait}
}

// isProbing reports whether the caller has lately gone after protected material.
func (x *exchange) isProbing() bool {
	c := x.callerConduct()
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.probes) > 0
}

// noteProbe counts the exchange, once, as an attempt on protected material.
func (x *exchange) noteProbe(side string) error {
	if x.probed {
		return nil
	}
	c := x.callerConduct()
	c.mu.Lock()
	x.probed, c.last = true, time.Now()
	c.probes = append(c.probes[max(0, len(c.probes)-maxProbes+1):], c.last)
	count := len(c.probes)
	c.mu.Unlock()
	action := x.ask(policies.Question{Check: checkProbing, Side: side, Count: count})
	if action == slow {
		action = flag
	}
	return x.obey(checkProbing, action)
}
