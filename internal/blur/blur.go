// Package blur rounds the numbers in a text.
package blur

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/internal/lazy"
)

// Config says how the action blur changes a number.
type Config struct {
	// Digits is how many significant digits stay: 2, or 3 with jitter.
	Digits int `yaml:"digits"`
	// Jitter first moves the number by up to this share of itself. The move is keyed
	// on the number, so asking again and averaging gains nothing.
	Jitter float64 `yaml:"jitter"`
}

// Check reports a setting that is out of range.
func (c Config) Check() error {
	if c.Digits < 0 || c.Digits > 15 || c.Jitter < 0 || c.Jitter >= 1 {
		return errors.New("blur: digits runs from 1 to 15, and jitter from 0 to under 1")
	}
	return nil
}

var number = lazy.Pattern(`\d+(?:[.,]\d+)*`)

// Apply blurs every number in text. It returns false if there is none.
func (c Config) Apply(key []byte, text string) (string, bool) {
	found := false
	text = number().ReplaceAllStringFunc(text, func(spelled string) string {
		found = true
		return c.number(key, spelled)
	})
	return text, found
}

func (c Config) number(key []byte, spelled string) string {
	whole, point, fraction := splitNumber(spelled)
	group := ""
	if at := strings.IndexAny(whole, ".,"); at >= 0 {
		group = whole[at : at+1]
	}
	value, _ := strconv.ParseFloat(strings.NewReplacer(".", "", ",", "").Replace(whole)+"."+fraction+"0", 64)
	digits := cmp.Or(c.Digits, 2)
	if c.Jitter > 0 {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte("blur\x00" + strconv.FormatFloat(value, 'g', -1, 64)))
		dice := rand.New(rand.NewChaCha8([32]byte(mac.Sum(nil))))
		value, digits = value*(1+c.Jitter*(2*dice.Float64()-1)), cmp.Or(c.Digits, 3)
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
