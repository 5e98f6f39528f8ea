package surrogate

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/lazy"
)

// Blur says how the action blur changes a number.
type Blur struct {
	// Digits is how many significant digits stay: 2, or 3 with jitter.
	Digits int `yaml:"digits"`
	// Jitter first moves the number by up to this share of itself. The move is keyed
	// on the number, so asking again and averaging gains nothing.
	Jitter float64 `yaml:"jitter"`
}

// Check reports a setting that is out of range.
func (b Blur) Check() error {
	if b.Digits < 0 || b.Digits > 15 || b.Jitter < 0 || b.Jitter >= 1 {
		return errors.New("blur: digits runs from 1 to 15, and jitter from 0 to under 1")
	}
	return nil
}

var number = lazy.Pattern(`\d+(?:[.,]\d+)*`)

// Apply blurs every number in text. It returns false if there is none.
func (b Blur) Apply(key []byte, text string) (string, bool) {
	found := false
	text = number().ReplaceAllStringFunc(text, func(spelled string) string {
		found = true
		return b.number(key, spelled)
	})
	return text, found
}

func (b Blur) number(key []byte, spelled string) string {
	whole, point, fraction := splitNumber(spelled)
	group := ""
	if at := strings.IndexAny(whole, ".,"); at >= 0 {
		group = whole[at : at+1]
	}
	value, _ := strconv.ParseFloat(strings.NewReplacer(".", "", ",", "").Replace(whole)+"."+fraction+"0", 64)
	digits := cmp.Or(b.Digits, 2)
	if b.Jitter > 0 {
		dice := newDice(key, "blur", strconv.FormatFloat(value, 'g', -1, 64))
		value, digits = value*(1+b.Jitter*(2*dice.Float64()-1)), cmp.Or(b.Digits, 3)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(math.Min(value, math.MaxFloat64/2), 'g', digits, 64), 64)
	whole, rounded, _ := strings.Cut(strconv.FormatFloat(value, 'f', len(fraction), 64), ".")
	for at := len(whole) - 3; group != "" && at > 0; at -= 3 {
		whole = whole[:at] + group + whole[at:]
	}
	if rounded = strings.TrimRight(rounded, "0"); rounded == "" {
		return whole
	}
	return whole + point + rounded
}

// splitNumber tells a decimal point from a separator of thousands, in 1,234.5 and in 1.234,5.
func splitNumber(spelled string) (whole, point, fraction string) {
	at := strings.LastIndexAny(spelled, ".,")
	if at < 0 {
		return spelled, "", ""
	}
	whole, point, fraction = spelled[:at], spelled[at:at+1], spelled[at+1:]
	if strings.Contains(whole, point) || point == "," && len(fraction) == 3 && whole != "0" && !strings.Contains(whole, ".") {
		return spelled, "", ""
	}
	return whole, point, fraction
}
