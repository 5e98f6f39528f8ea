package prose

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

// A Date is a day as a text spells it.
type Date struct {
	Day     time.Time
	Text    string
	layout  *regexp.Regexp
	groups  []int
	Swapped bool // what the layout calls the month is the day
}

// DateSpan is the most bytes that a date takes.
const DateSpan = 32

// AnyYear stands in for a year that a date leaves out. It has a 29 February.
const AnyYear = 2024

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
		if name := m.String(); Folded[word[0]] == Folded[name[0]] && strings.EqualFold(word[1:3], name[1:3]) {
			return int(m)
		}
	}
	return 0
}

// MayStartDate reports whether a word can be the first of a date.
func MayStartDate(word string) bool {
	return ascii.IsDigit(word[0]) && len(word) <= 4 || word[0] <= 'Z' && len(word) <= len("September") && monthOf(word) > 0
}

// looksDated is a quick test that spares most numbers the layouts.
func looksDated(text string) bool {
	first := WordAt(text, 0)
	second := WordAt(text, first.End)
	switch rest := text[second.Start:]; {
	case rest == "" || second.Start > first.End+2:
		return false
	case !ascii.IsDigit(text[0]):
		return ascii.IsDigit(rest[0])
	case ascii.IsDigit(rest[0]):
		return text[first.End] != ' ' && second.End+1 < len(text) && text[second.End] == text[first.End] && ascii.IsDigit(text[second.End+1])
	default:
		return monthOf(rest) > 0 || strings.HasPrefix(rest, "of ") || strings.HasPrefix(rest, "年") || strings.HasPrefix(rest, "月")
	}
}

// ReadDate reads the date that starts at text[from], unless it is part of an identifier or a version.
func ReadDate(text string, from int, dayFirst bool) (Date, bool) {
	window := text[from:min(len(text), from+DateSpan)]
	if window == "" || !looksDated(window) || from > 1 && strings.IndexByte("-_./:", text[from-1]) >= 0 && Folded[text[from-2]] != 0 && !isRange(text, from) {
		return Date{}, false
	}
	for _, layout := range layouts() {
		groups := layout.FindStringSubmatchIndex(window)
		if groups == nil {
			continue
		}
		d := Date{Text: window[:slices.Max(groups[2:])], layout: layout, groups: groups}
		month, err := strconv.Atoi(d.Part("m"))
		day, _ := strconv.Atoi(d.Part("d"))
		if err != nil {
			month = monthOf(d.Part("m"))
		} else if layout.SubexpIndex("m") == 1 && (month > 12 || day <= 12 && (dayFirst || strings.Contains(d.Text, "."))) {
			month, day, d.Swapped = day, month, true
		}
		d.Day = time.Date(d.year(), time.Month(month), day, 0, 0, 0, 0, time.UTC)
		rest := window[len(d.Text):]
		return d, int(d.Day.Month()) == month && d.Day.Day() == day && (len(rest) < 2 || rest[0] != '.' || !ascii.IsDigit(rest[1]))
	}
	return Date{}, false
}

// isRange reports whether text[from] follows the dash or slash after another date.
func isRange(text string, from int) bool {
	return text[from-1] != '.' && ascii.IsDigit(text[from-2]) && from >= 9 && strings.Trim(text[from-9:from], "0123456789-/.") == ""
}

// Part returns the text of the year, month or day: "y", "m" or "d".
func (d Date) Part(name string) string {
	if i := d.layout.SubexpIndex(name); i > 0 && d.groups[2*i] >= 0 {
		return d.Text[d.groups[2*i]:d.groups[2*i+1]]
	}
	return ""
}

func (d Date) year() int {
	year, err := strconv.Atoi(d.Part("y"))
	if err != nil {
		return AnyYear
	}
	if year < 100 {
		return 2000 + year
	}
	return year
}

// Spell writes another day the way that d is written.
func (d Date) Spell(day time.Time) string {
	numbers := map[string]int{"m": int(day.Month()), "d": day.Day()}
	if d.Swapped {
		numbers["m"], numbers["d"] = numbers["d"], numbers["m"]
	}
	m, dd := d.Part("m"), d.Part("d")
	padded := m[0] == '0' || dd[0] == '0' || ascii.IsDigit(m[0]) && len(m) == 2 && len(dd) == 2 && d.Part("end") == ""
	var out strings.Builder
	at := 0
	for i, name := range d.layout.SubexpNames() {
		old := d.Part(name)
		if old == "" || name == "end" {
			continue
		}
		out.WriteString(d.Text[at:d.groups[2*i]])
		at = d.groups[2*i+1]
		switch {
		case name == "y":
			out.WriteString(day.Format("2006")[4-len(old):])
		case name == "o":
			out.WriteString(ordinal(day.Day()))
		case !ascii.IsDigit(old[0]) && len(old) < len(d.Day.Month().String()):
			out.WriteString(Recase(day.Format("Jan"), "", old))
		case !ascii.IsDigit(old[0]):
			out.WriteString(Recase(day.Format("January"), "", old))
		case padded:
			fmt.Fprintf(&out, "%02d", numbers[name])
		default:
			fmt.Fprint(&out, numbers[name])
		}
	}
	return out.String() + d.Text[at:]
}

func ordinal(day int) string {
	if day%10 >= 1 && day%10 <= 3 && day/10 != 1 {
		return []string{"st", "nd", "rd"}[day%10-1]
	}
	return "th"
}
