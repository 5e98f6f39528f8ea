package vault

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"github.com/traceveil/traceveil/trace"
)

// An Index describes a pack without giving away any of its content.
type Index struct {
	Version int `json:"traceveil"`
	// KeyID names the state key behind IDs; see [Opener.StateKey].
	KeyID   string `json:"key_id"`
	Records int    `json:"records"`
	Bytes   int    `json:"bytes"`
	Flagged int    `json:"flagged"`
	// First and Last are the earliest and latest [Record.Time].
	First  time.Time `json:"first"`
	Last   time.Time `json:"last"`
	Counts []Count   `json:"counts,omitempty"`
	// IDs is the [Digest] of every record id and trace id in the pack: eight
	// big-endian bytes each, in ascending order.
	IDs []byte `json:"ids"`
}

// A Count says how many removals of one sort a pack's records had. It is stored
// in the clear, so its names must be sanitized.
type Count struct {
	Kind    string     `json:"kind"`
	Tier    trace.Tier `json:"tier"`
	Service string     `json:"service,omitempty"`
	Skill   string     `json:"skill,omitempty"`
	N       int        `json:"n"`
}

// Flagged is a sanitized record that waits for review. A record is flagged
// because something may have been missed, so these are stored and encrypted just
// like the records of a pack.
type Flagged struct {
	// ID is that of the raw [Record] in the same pack.
	ID      string      `json:"id"`
	Time    time.Time   `json:"time"`
	Route   trace.Route `json:"route"`
	Reasons []string    `json:"reasons"`
	// Group is shared by the flags that one outage caused on one worker.
	Group  string      `json:"group,omitempty"`
	Level  trace.Level `json:"level"`
	Policy string      `json:"policy"`
	// Trace and Key are sanitized. [Record.Traces] lists Trace as well as the raw id.
	Trace string `json:"trace,omitempty"`
	Key   []byte `json:"key,omitempty"`
	// Data is what was published or, for a held record, what release would publish.
	Data     []byte    `json:"-"`
	Removals []Removal `json:"removals,omitempty"`
}

// A Removal explains one edit. Start and End enclose the string or line of the raw
// record that was edited; they are 0 for a binary record.
type Removal struct {
	Start      int          `json:"start"`
	End        int          `json:"end"`
	Role       trace.Role   `json:"role,omitempty"`
	Kind       string       `json:"kind"`
	Rule       string       `json:"rule,omitempty"`
	Tier       trace.Tier   `json:"tier,omitempty"`
	Confidence float32      `json:"confidence"`
	Action     trace.Action `json:"action,omitempty"`
	Tool       string       `json:"tool,omitempty"`
	Service    string       `json:"service,omitempty"`
	Span       string       `json:"span,omitempty"`
	Reason     string       `json:"reason,omitempty"`
}

func newIndex(pack Pack, key StateKey) Index {
	index := Index{
		Version: Version, KeyID: key.ID(),
		Records: len(pack.Records), Flagged: len(pack.Flagged), Counts: sumCounts(pack.Counts),
	}
	digest, digests := key.Digester(), make([]Digest, 0, 2*len(pack.Records))
	for i := range pack.Records {
		record := &pack.Records[i]
		index.Bytes += len(record.Data)
		if i == 0 || record.Time.Before(index.First) {
			index.First = record.Time.UTC()
		}
		if record.Time.After(index.Last) {
			index.Last = record.Time.UTC()
		}
		digests = append(digests, digest(record.ID))
		if i == 0 || !slices.Equal(record.Traces, pack.Records[i-1].Traces) {
			for _, id := range record.Traces {
				digests = append(digests, digest(id))
			}
		}
	}
	slices.Sort(digests)
	digests = slices.Compact(digests)
	index.IDs = slices.Grow(index.IDs, 8*len(digests))
	for _, d := range digests {
		index.IDs = binary.BigEndian.AppendUint64(index.IDs, uint64(d))
	}
	return index
}

// sumCounts adds up the counts that differ only in N.
func sumCounts(counts []Count) []Count {
	totals := map[Count]int{}
	for _, count := range counts {
		n := count.N
		count.N = 0
		totals[count] += n
	}
	var sums []Count
	for count, n := range totals {
		count.N = n
		sums = append(sums, count)
	}
	slices.SortFunc(sums, func(a, b Count) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Tier, b.Tier),
			cmp.Compare(a.Service, b.Service), cmp.Compare(a.Skill, b.Skill))
	})
	return sums
}
