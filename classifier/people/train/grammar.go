package main

import (
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

// The grammar files hold rules: a line "[rule]", then one template a line. "3* "
// before a template makes it three times as likely. In a template:
//
//	{rule}       a template of that rule, or a value from that pool
//	{a|b|}       one of the choices
//	{^x} {!x} {~x}  x with a capital, in upper case, in lower case
//	{=%#@}       a digit from 1, a digit, a capital letter
//	{N:…} {A:…}  a name, an address; {?:…} counts neither way
//	\n \t \{ \} \|  escapes
//
//go:embed grammar/*.txt
var grammarFiles embed.FS

// A grammar writes labelled text.
type grammar struct {
	rules  map[string][]string
	pools  map[string][]string
	makers map[string]func() string
	rng    *rand.Rand
	out    document

	cultures []string
	culture  string // of the names in the current text
}

func readRules() (map[string][]string, error) {
	paths, err := fs.Glob(grammarFiles, "grammar/*.txt")
	if err != nil {
		return nil, err
	}
	rules := map[string][]string{}
	for _, path := range paths {
		text, err := grammarFiles.ReadFile(path)
		if err != nil {
			return nil, err
		}
		rule := ""
		for line := range strings.Lines(string(text)) {
			line = strings.TrimRight(line, "\r\n")
			switch {
			case line == "" || strings.HasPrefix(line, "# "):
			case line[0] == '[' && strings.HasSuffix(line, "]"):
				rule = line[1 : len(line)-1]
			default:
				prefix, rest, _ := strings.Cut(line, "* ")
				copies, err := strconv.Atoi(prefix)
				if err != nil {
					copies, rest = 1, line
				}
				for range copies {
					rules[rule] = append(rules[rule], rest)
				}
			}
		}
	}
	return rules, nil
}

// write returns a new text from a template.
func (g *grammar) write(template string) document {
	g.out, g.culture = document{}, g.anyCulture()
	g.expand(template)
	return g.out
}

func (g *grammar) expand(template string) {
	for i := 0; i < len(template); i++ {
		switch c := template[i]; c {
		case '\\':
			i++
			g.out.text += escapes[template[i]]
		case '{':
			choices, end := splitGroup(template, i)
			g.group(choices, template[i+1:end])
			i = end
		default:
			g.out.text += template[i : i+1]
		}
	}
}

var escapes = map[byte]string{'n': "\n", 't': "\t", '{': "{", '}': "}", '|': "|"}

// splitGroup returns the choices of the group that opens at start, and its end.
func splitGroup(template string, start int) (choices []string, end int) {
	depth, from := 0, start+1
	for end = start; end < len(template); end++ {
		switch template[end] {
		case '\\':
			end++
		case '{':
			depth++
		case '|':
			if depth == 1 {
				choices, from = append(choices, template[from:end]), end+1
			}
		case '}':
			if depth--; depth == 0 {
				return append(choices, template[from:end]), end
			}
		}
	}
	panic(fmt.Sprintf("grammar: unclosed brace in %q", template))
}

var spanLabels = map[string]tagger.Label{"N:": tagger.Name, "A:": tagger.Address, "?:": unsure}

func (g *grammar) group(choices []string, body string) {
	start := len(g.out.text)
	if label, ok := spanLabels[body[:min(2, len(body))]]; ok {
		inner := len(g.out.spans)
		g.expand(body[2:])
		g.out.spans = append(g.out.spans[:inner], span{start, len(g.out.text), label})
		return
	}
	switch {
	case len(choices) > 1:
		g.expand(pick(g.rng, choices))
	case body[0] == '=':
		g.out.text += g.fill(body[1:])
	default:
		g.refer(strings.TrimLeft(body, "^!~"))
		g.out.text = g.out.text[:start] + recase(g.out.text[start:], body[0])
	}
}

// refer writes a value of the rule, pool or maker with this name.
func (g *grammar) refer(name string) {
	switch {
	case g.rules[name] != nil:
		g.expand(pick(g.rng, g.rules[name]))
	case g.makers[name] != nil:
		g.out.text += g.makers[name]()
	case g.pools[name] != nil:
		g.out.text += pick(g.rng, g.pools[name])
	default:
		panic(fmt.Sprintf("grammar: no rule or pool %q", name))
	}
}

func (g *grammar) fill(pattern string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '%':
			return '1' + g.rng.Int32N(9)
		case '#':
			return '0' + g.rng.Int32N(10)
		case '@':
			return 'A' + g.rng.Int32N(26)
		}
		return r
	}, pattern)
}

// recase applies a case mark. It keeps the length, so that spans stay in place.
func recase(text string, mark byte) string {
	change, rest := unicode.ToUpper, ""
	switch mark {
	case '~':
		change = unicode.ToLower
	case '^':
		_, size := utf8.DecodeRuneInString(text)
		text, rest = text[:size], text[size:]
	case '!':
	default:
		return text
	}
	return strings.Map(func(r rune) rune {
		if changed := change(r); utf8.RuneLen(changed) == utf8.RuneLen(r) {
			return changed
		}
		return r
	}, text) + rest
}

func pick[T any](rng *rand.Rand, values []T) T { return values[rng.IntN(len(values))] }
