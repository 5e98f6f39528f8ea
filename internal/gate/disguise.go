package gate

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"

	"golang.org/x/text/width"
)

// A disguise is a way to write text so that a plain search misses it.
type disguise struct {
	name  string
	apply func(string) string
	// scrambles is set if a part of a text is not written as it would be alone.
	scrambles bool
}

var disguises = []disguise{
	{name: "plain", apply: func(s string) string { return s }},
	{name: "base64", apply: func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }, scrambles: true},
	{name: "hex", apply: func(s string) string { return hex.EncodeToString([]byte(s)) }},
	{name: "percent", apply: percentEncoded},
	{name: "fullwidth", apply: width.Widen.String},
	{name: "zero-width", apply: func(s string) string { return strings.Join(strings.Split(s, ""), "\u200b") }},
	{name: "spaced", apply: func(s string) string { return strings.Join(strings.Split(s, ""), " ") }},
}

func disguiseNames() (names []string) {
	for _, d := range disguises {
		names = append(names, d.name)
	}
	return names
}

func percentEncoded(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		fmt.Fprintf(&b, "%%%02X", c)
	}
	return b.String()
}

// A bait is text to plant in a trace, and the parts of it that must not come out.
type bait struct {
	text string
	gone []string
}

// in returns the bait in a disguise.
func (b bait) in(d disguise) bait {
	hidden := bait{text: d.apply(b.text)}
	if d.scrambles {
		hidden.gone = tails(hidden.text)
		return hidden
	}
	for _, item := range b.gone {
		hidden.gone = append(hidden.gone, d.apply(item))
	}
	return hidden
}

// tails returns the second and last thirds of an ASCII token. Either one left in
// the output is a leak, though the token as a whole is not there.
func tails(token string) []string {
	third := len(token) / 3
	return []string{token[third : 2*third], token[2*third:]}
}
