package ollama

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// maxNonsense is how many unusable replies in a row count as an outage.
	maxNonsense = 5
	// creditTimeouts is how many timeouts' worth of waiting may be spent in one go.
	creditTimeouts = 3
	firstRest      = time.Second
	longestRest    = time.Minute
)

var errSlow = fmt.Errorf("%w: it is too slow for this much text", ErrUnavailable)

// pace keeps the model from holding up the pipeline. After an outage it refuses
// calls at once, until a probe in the background succeeds. It also refuses them
// while the model has had more than its share of the time.
type pace struct {
	cfg   Config
	probe func() error

	mu       sync.Mutex
	credit   time.Duration // of waiting, as of updated
	updated  time.Time
	warned   time.Time // of slowness
	nonsense int
	outage   error // nil while the model is in use
	rest     time.Duration
	retry    time.Time
	probing  bool
}

func newPace(cfg Config, probe func() error) *pace {
	return &pace{cfg: cfg, probe: probe, credit: creditTimeouts * cfg.Timeout, updated: time.Now()}
}

// admit returns nil if a call may be made now. It never waits.
func (p *pace) admit() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if p.outage != nil {
		if !p.probing && !now.Before(p.retry) {
			p.probing = true
			go p.recover()
		}
		return p.outage
	}
	if p.spend(now, 0); p.credit > 0 || p.cfg.TimeShare == 1 {
		return nil
	}
	if now.Sub(p.warned) > longestRest {
		p.warned = now
		p.cfg.Log.Warn().Msg("the local model is too slow for this much text, so some is withheld instead; set ollama.time_share to 1 to wait for it")
	}
	return errSlow
}

func (p *pace) spend(now time.Time, took time.Duration) {
	earned := time.Duration(float64(now.Sub(p.updated)) * p.cfg.TimeShare)
	p.credit = min(p.credit+earned-took/time.Duration(p.cfg.Concurrency), creditTimeouts*p.cfg.Timeout)
	p.updated = now
}

// record notes how a call went.
func (p *pace) record(took time.Duration, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spend(time.Now(), took)
	if err == nil {
		p.nonsense = 0
		return
	}
	if p.nonsense++; p.outage != nil || errors.Is(err, ErrNonsense) && p.nonsense < maxNonsense {
		return
	}
	p.outage, p.rest, p.retry = err, firstRest, time.Now().Add(firstRest)
	p.cfg.Log.Warn().Err(err).Msg("going on without the local model: text that it should check is withheld and flagged")
}

func (p *pace) recover() {
	err := p.probe()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.probing = false
	if err != nil {
		p.rest = min(2*p.rest, longestRest)
		p.retry = time.Now().Add(p.rest)
		return
	}
	p.outage, p.nonsense = nil, 0
	p.cfg.Log.Info().Msg("the local model is back")
}
