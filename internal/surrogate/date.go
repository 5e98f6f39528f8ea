package surrogate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/traceveil/traceveil/internal/ascii"
)

// A date is a day as a text spells it.
type date struct {
	day     time.Time
	text    string
	layout  *regexp.Regexp
	groups  []int
	swapped bool // what the layout calls the month is the day
}

// dateSpan is the most bytes that a date takes.
const dateSpan = 32

// anyYear stands in for a year that a date leaves out. It has a 29 February.
const anyYear = 2024

const (
	monthName = `(?P<m>(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)|May|MAY)`
	dayNumber = `(?P<d>\d\d?)(?P<o>st|nd|rd|th)?`
	yearAfter = `(?:\.?,? (?P<y>[12]\d{3}))?`
)

var layouts = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, layout := range []string{
		`(?P<y>[12]\d{3})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)(?:\b|T)`,
		`(?P<m>\d\d?)[-/.](?P<d>\d\d?)[-/.](?P<y>[12]\d{3})\b`,
		`(?P<m>\d\d?)/(?P<d>\d\d?)/(?P<y>\d\d)\b`,
		`(?:(?P<y>[12]\d{3})年)?(?P<m>\d\d?)月(?P<d>\d\d?)(?P<end>日|号)`,
		dayNumber + `(?: of |\.? )` + monthName + yearAfter + `\b`,
		dayNumber + `-` + monthName + `-(?P<y>[12]\d{3})\b`,
		monthName + `\.? ` + dayNumber + yearAfter + `\b`,
	} {
		all = append(all, regexp.MustCompile(`^`+layout))
	}
	return all
})

// monthOf returns the number of the month whose first three letters word starts with, or 0.
func monthOf(word string) int {
	for m := time.January; len(word) >= 3 && m <= time.December; m++ {
		if name := m.String(); folded[word[0]] == folded[name[0]] && strings.EqualFold(word[1:3], name[1:3]) {
			return int(m)
		}
	}
	return 0
}

// mayStartDate reports whether a word can be the first of a date.
func mayStartDate(word string) bool {
	return ascii.IsDigit(word[0]) && len(word) <= 4 || word[0] <= 'Z' && len(word) <= len("September") && monthOf(word) > 0
}

// looksDated is a quick test that spares most numbers the layouts.
func looksDated(text string) bool {
	first := wordAt(text, 0)
	second := wordAt(text, first.end)
	switch rest := text[second.start:]; {
	case rest == "" || second.start > first.end+2:
		return false
	case !ascii.IsDigit(text[0]):
		return ascii.IsDigit(rest[0])
	case ascii.IsDigit(rest[0]):
		return text[first.end] != ' ' && second.end+1 < len(text) && text[second.end] == text[first.end] && ascii.IsDigit(text[second.end+1])
	default:
		return monthOf(rest) > 0 || strings.HasPrefix(rest, "of ") || strings.HasPrefix(rest, "年") || strings.HasPrefix(rest, "月")
	}
}

// readDate reads the date that starts at text[from], unless it is part of an identifier or a version.
func readDate(text string, from int, dayFirst bool) (date, bool) {
	window := text[from:min(len(text), from+dateSpan)]
	if window == "" || !looksDated(window) || from > 1 && strings.IndexByte("-_./:", text[from-1]) >= 0 && folded[text[from-2]] != 0 && !isRange(text, from) {
		return date{}, false
	}
	for _, layout := range layouts() {
		groups := layout.FindStringSubmatchIndex(window)
		if groups == nil {
			continue
		}
		d := date{text: window[:slices.Max(groups[2:])], layout: layout, groups: groups}
		month, err := strconv.Atoi(d.part("m"))
		day, _ := strconv.Atoi(d.part("d"))
		if err != nil {
			month = monthOf(d.part("m"))
		} else if layout.SubexpIndex("m") == 1 && (month > 12 || day <= 12 && (dayFirst || strings.Contains(d.text, "."))) {
			month, day, d.swapped = day, month, true
		}
		d.day = time.Date(d.year(), time.Month(month), day, 0, 0, 0, 0, time.UTC)
		rest := window[len(d.text):]
		return d, int(d.day.Month()) == month && d.day.Day() == day && (len(rest) < 2 || rest[0] != '.' || !ascii.IsDigit(rest[1]))
	}
	return date{}, false
}

// isRange reports whether text[from] follows the dash or slash after another date.
func isRange(text string, from int) bool {
	return text[from-1] != '.' && ascii.IsDigit(text[from-2]) && from >= 9 && strings.Trim(text[from-9:from], "0123456789-/.") == ""
}

func (d date) part(name string) string {
	if i := d.layout.SubexpIndex(name); i > 0 && d.groups[2*i] >= 0 {
		return d.text[d.groups[2*i]:d.groups[2*i+1]]
	}
	return ""
}

func (d date) year() int {
	year, err := strconv.Atoi(d.part("y"))
	if err != nil {
		return anyYear
	}
	if year < 100 {
		return 2000 + year
	}
	return year
}

// spell writes another day the way that d is written.
func (d date) spell(day time.Time) string {
	numbers := map[string]int{"m": int(day.Month()), "d": day.Day()}
	if d.swapped {
		numbers["m"], numbers["d"] = numbers["d"], numbers["m"]
	}
	m, dd := d.part("m"), d.part("d")
	padded := m[0] == '0' || dd[0] == '0' || ascii.IsDigit(m[0]) && len(m) == 2 && len(dd) == 2 && d.part("end") == ""
	var out strings.Builder
	at := 0
	for i, name := range d.layout.SubexpNames() {
		old := d.part(name)
		if old == "" || name == "end" {
			continue
		}
		out.WriteString(d.text[at:d.groups[2*i]])
		at = d.groups[2*i+1]
		switch {
		case name == "y":
			out.WriteString(day.Format("2006")[4-len(old):])
		case name == "o":
			out.WriteString(ordinal(day.Day()))
		case !ascii.IsDigit(old[0]) && len(old) < len(d.day.Month().String()):
			out.WriteString(recase(day.Format("Jan"), "", old))
		case !ascii.IsDigit(old[0]):
			out.WriteString(recase(day.Format("January"), "", old))
		case padded:
			fmt.Fprintf(&out, "%02d", numbers[name])
		default:
			fmt.Fprint(&out, numbers[name])
		}
	}
	return out.String() + d.text[at:]
}

func ordinal(day int) string {
	if day%10 >= 1 && day%10 <= 3 && day/10 != 1 {
		return []string{"st", "nd", "rd"}[day%10-1]
	}
	return "th"
}

// shift is how many days the conversation's dates move. Whole weeks keep the weekdays right.
func (t *Table) shift() int {
	dice := t.dice(Date, "")
	return 7 * (3 + dice.IntN(24)) * (1 - 2*dice.IntN(2))
}

func (t *Table) date(value string) (string, bool) {
	d, ok := readDate(value, 0, t.dayFirst)
	if !ok || len(d.text) != len(value) {
		return "", false
	}
	t.dayFirst = t.dayFirst || d.swapped
	return t.add(Date, value, d.spell(t.move(d, t.shift()))), true
}

// move adds days to a date. One without a year takes the year of the first date
// that has one, so that a leap day between the two is counted.
func (t *Table) move(d date, days int) time.Time {
	day := d.day
	if d.part("y") == "" {
		for _, other := range t.days {
			if other.part("y") != "" {
				day = day.AddDate(other.day.Year()-anyYear, 0, 0)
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
func (t *Table) restoreDate(d date) (string, bool) {
	for _, known := range t.days {
		if d.day.Sub(known.day).Abs() <= nearby || d.part("y") == "" {
			return d.spell(t.move(d, -t.shift())), true
		}
	}
	for _, known := range t.days {
		if d.day.Month() == known.day.Month() && d.day.Day() == known.day.Day() && d.day.After(known.day) { // an anniversary
			return d.spell(known.day.AddDate(0, 0, -t.shift()).AddDate(d.day.Year()-known.day.Year(), 0, 0)), true
		}
	}
	return "", false
}
