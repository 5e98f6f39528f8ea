package surrogate

import (
	"time"

	"github.com/traceveil/traceveil/internal/prose"
)

// shift is how many days the conversation's dates move. Whole weeks keep the weekdays right.
func (t *Table) shift() int {
	dice := t.dice(Date, "")
	return 7 * (3 + dice.IntN(24)) * (1 - 2*dice.IntN(2))
}

func (t *Table) date(value string) (string, bool) {
	d, ok := prose.ReadDate(value, 0, t.dayFirst)
	if !ok || len(d.Text) != len(value) {
		return "", false
	}
	t.dayFirst = t.dayFirst || d.Swapped
	return t.add(Date, value, d.Spell(t.move(d, t.shift()))), true
}

// move adds days to a date. One without a year takes the year of the first date
// that has one, so that a leap day between the two is counted.
func (t *Table) move(d prose.Date, days int) time.Time {
	day := d.Day
	if d.Part("y") == "" {
		for _, other := range t.days {
			if other.Part("y") != "" {
				day = day.AddDate(other.Day.Year()-prose.AnyYear, 0, 0)
				break
			}
		}
	}
	return day.AddDate(0, 0, days)
}

// nearby is how far from a surrogate date the model's own dates are taken to be worked out from it.
const nearby = 2 * 366 * 24 * time.Hour

// restoreDate moves back a date that the model worked out. One that is far from
// all of the conversation's is general knowledge, and stays.
func (t *Table) restoreDate(d prose.Date) (string, bool) {
	for _, known := range t.days {
		if d.Day.Sub(known.Day).Abs() <= nearby || d.Part("y") == "" {
			return d.Spell(t.move(d, -t.shift())), true
		}
	}
	for _, known := range t.days {
		if d.Day.Month() == known.Day.Month() && d.Day.Day() == known.Day.Day() && d.Day.After(known.Day) { // an anniversary
			return d.Spell(known.Day.AddDate(0, 0, -t.shift()).AddDate(d.Day.Year()-known.Day.Year(), 0, 0)), true
		}
	}
	return "", false
}
