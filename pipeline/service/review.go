package service

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/trace"
)

const (
	reviewName = "review"
	// outageSuffix ends the reasons that say a part was down, not that a record is doubtful.
	outageSuffix = "-unavailable"
	// outageGap is the quiet time after which a new flag starts a new outage.
	outageGap = 5 * time.Minute
)

// A Review is a message on the review topic.
type Review struct {
	Version  int         `json:"traceveil"`
	RecordID string      `json:"record_id"`
	Trace    string      `json:"trace,omitempty"`
	Time     time.Time   `json:"time"`
	Route    trace.Route `json:"route"`
	Reasons  []string    `json:"reasons"`
	// Group is set when an outage is the only reason. The message then stands for
	// every record that the outage flags; the vault lists them all.
	Group    string          `json:"group,omitempty"`
	Level    trace.Level     `json:"level"`
	Policy   string          `json:"policy"`
	URL      string          `json:"url,omitempty"`
	Removals []vault.Removal `json:"removals,omitempty"`
	// Record is the sanitized record, with OTLP as JSON. A held one is left out.
	Record string `json:"record,omitempty"`
}

func (s *Service) reviews(flagged []vault.Flagged) []delivery.Message {
	if s.cfg.Review == nil {
		return nil
	}
	messages := make([]delivery.Message, len(flagged))
	for i, f := range flagged {
		review := Review{
			Version: 1, RecordID: f.ID, Trace: f.Trace, Time: f.Time, Route: f.Route, Reasons: f.Reasons,
			Group: f.Group, Level: f.Level, Policy: f.Policy, Removals: f.Removals,
		}
		if f.Route != trace.Hold {
			review.Record = string(otlp.Text(delivery.Message{Data: f.Data, Format: otlp.Sniff(f.Data)}))
		}
		if s.cfg.Console != "" {
			review.URL = s.cfg.Console + "/records/" + f.ID
		}
		data, _ := json.Marshal(review) // only strings and finite numbers
		messages[i] = delivery.Message{ID: f.ID, Data: data, Key: f.Key, Partition: delivery.ByKey}
	}
	return messages
}

type outage struct {
	id        string
	last      time.Time
	announced bool
}

// outages groups the flags that one outage causes.
type outages struct {
	mu      sync.Mutex
	ongoing map[string]*outage // by reasons
}

// group sets Group on the flags that only an outage caused, and returns those to
// announce: all others, and the first of each outage. Call undo if that fails.
func (o *outages) group(flagged []vault.Flagged, now time.Time) (announce []vault.Flagged, undo func()) {
	var claimed []*outage
	o.mu.Lock()
	defer o.mu.Unlock()
	for i := range flagged {
		if current := o.behind(flagged[i].Reasons, now); current != nil {
			if flagged[i].Group = current.id; current.announced {
				continue
			}
			current.announced, claimed = true, append(claimed, current)
		}
		announce = append(announce, flagged[i])
	}
	return announce, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		for _, current := range claimed {
			current.announced = false
		}
	}
}

// behind returns the outage that explains all these reasons, if one does.
func (o *outages) behind(reasons []string, now time.Time) *outage {
	if len(reasons) == 0 || slices.ContainsFunc(reasons, func(r string) bool { return !strings.HasSuffix(r, outageSuffix) }) {
		return nil
	}
	name := strings.Join(reasons, ",")
	current := o.ongoing[name]
	if current == nil || now.Sub(current.last) > outageGap {
		current = &outage{id: name + "@" + now.UTC().Format(time.RFC3339)}
		o.ongoing[name] = current
	}
	current.last = now
	return current
}
