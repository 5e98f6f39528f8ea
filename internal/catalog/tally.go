package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"go.etcd.io/bbolt"

	"github.com/traceveil/traceveil/internal/vault"
)

// tallyPeriod is the finest division of time in an [Overview].
const tallyPeriod = 2 * time.Minute

// A Tally counts records, and the removals from them by what they were.
type Tally struct {
	Records, Bytes, Flagged        int
	Tiers, Kinds, Skills, Services map[string]int
}

func newTally() *Tally {
	return &Tally{Tiers: map[string]int{}, Kinds: map[string]int{}, Skills: map[string]int{}, Services: map[string]int{}}
}

func tallyKey(t time.Time) string { return t.UTC().Truncate(tallyPeriod).Format(time.DateTime) }

// tallyOf returns the tally of a time, which it loads into open.
func tallyOf(tx *bbolt.Tx, open map[string]*Tally, t time.Time) *Tally {
	key := tallyKey(t)
	if open[key] == nil {
		open[key] = newTally()
		_ = json.Unmarshal(tx.Bucket(inTallies).Get([]byte(key)), open[key]) // there may be none yet
	}
	return open[key]
}

func (t *Tally) addIndex(index vault.Index) {
	t.Records, t.Bytes, t.Flagged = t.Records+index.Records, t.Bytes+index.Bytes, t.Flagged+index.Flagged
	for _, count := range index.Counts {
		t.Tiers[string(count.Tier)] += count.N
		t.Kinds[count.Kind] += count.N
		t.Services[cmp.Or(count.Service, "(not named)")] += count.N
		if count.Skill != "" {
			t.Skills[count.Skill] += count.N
		}
	}
}

func (t *Tally) add(other Tally) {
	t.Records, t.Bytes, t.Flagged = t.Records+other.Records, t.Bytes+other.Bytes, t.Flagged+other.Flagged
	for _, pair := range [][2]map[string]int{{t.Tiers, other.Tiers}, {t.Kinds, other.Kinds}, {t.Skills, other.Skills}, {t.Services, other.Services}} {
		for name, n := range pair[1] {
			pair[0][name] += n
		}
	}
}

// An Overview says what passed through the vault lately, and what is wrong with it.
type Overview struct {
	Start   time.Time
	Periods []*Tally
	Total   *Tally
	// Damaged says, for each pack that cannot be read, why.
	Damaged []string
}

// Overview tallies the last n periods, of which each is a multiple of two minutes.
func (c *Catalog) Overview(ctx context.Context, period time.Duration, n int) (Overview, error) {
	o := Overview{Start: c.cfg.Now().UTC().Truncate(period).Add(-time.Duration(n-1) * period), Total: newTally()}
	for range n {
		o.Periods = append(o.Periods, newTally())
	}
	if err := c.Refresh(ctx); err != nil {
		return o, err
	}
	err := c.db.View(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(inTallies).Cursor()
		for key, value := cursor.Seek([]byte(tallyKey(o.Start))); key != nil; key, value = cursor.Next() {
			var tally Tally
			if err := json.Unmarshal(value, &tally); err != nil {
				return err
			}
			at, _ := time.Parse(time.DateTime, string(key))
			o.Periods[min(int(at.Sub(o.Start)/period), n-1)].add(tally)
			o.Total.add(tally)
		}
		return tx.Bucket(inDamaged).ForEach(func(_, why []byte) error {
			o.Damaged = append(o.Damaged, string(why))
			return nil
		})
	})
	return o, err
}
