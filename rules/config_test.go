package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/traceveil/traceveil/trace"
)

// load reads text as the product does: inline, in a larger document.
func load(text string) (*Set, error) {
	var file struct {
		Level  string `yaml:"level"`
		Config `yaml:",inline"`
	}
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return nil, err
	}
	return New(file.Config)
}

func mustLoad(t *testing.T, text string) *Set {
	t.Helper()
	set, err := load(text)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestCustomRules(t *testing.T) {
	set := mustLoad(t, `
level: low
rules:
  - {id: employee, pattern: '\b(EMP|CTR)-\d{5}\b'}
  - {id: locker, pattern: 'locker (?P<value>\d+)'}
  - {id: project, words: [Blue Heron, Blue Heron II, Zoë, 青鹭, secret, C++]}
`)
	check(t, set, "employee", []string{"ask ‹EMP-00412› or ‹CTR-99001›", "EMP-004123"})
	check(t, set, "locker", []string{"open locker ‹12›", "lockers 12"})
	check(t, set, "project", []string{
		"‹blue heron›'s plan", "‹BLUE\n  HERON II›.", "x_‹ZOË›", "项目‹青鹭›上线", "‹c++›11", "‹Secret›",
		"blue herons", "Zoëlla", "[REDACTED:secret]",
	})
}

func TestCustomRuleSetsItsFindings(t *testing.T) {
	set := mustLoad(t, `
rules:
  - {id: plan, words: [heron], kind: codename, tier: high, action: block, roles: [answer, other]}
  - {id: v2, pattern: egret}
  - {id: bird, pattern: stork}
`)
	got := set.Detect(nil, trace.Segment{Text: "heron egret stork"})
	want := []trace.Finding{
		{Start: 0, End: 5, Kind: "codename", Rule: "plan", Tier: trace.TierHigh, Confidence: 1, Action: trace.Block},
		{Start: 6, End: 11, Kind: "custom", Rule: "v2", Tier: trace.TierMedium, Confidence: 1},
		{Start: 12, End: 17, Kind: "bird", Rule: "bird", Tier: trace.TierMedium, Confidence: 1},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := set.Detect(nil, trace.Segment{Text: "heron", Role: trace.User}); len(got) > 0 {
		t.Errorf("the rule fired outside its roles: %+v", got)
	}
}

func TestAllowLists(t *testing.T) {
	set := mustLoad(t, `
allow:
  - help@shop.de
  - {kind: email, patterns: ['.*@staff\.de']}
  - {rule: phone, values: ["+14155550134"]}
  - {kind: person, values: [Ada]}
`)
	check(t, set, "", []string{"help@shop.de ann@staff.de ‹ann@staff.de.org› ‹xhelp@shop.de›", "+14155550134, ‹+14155550135›", "password=‹ann@staff.de›"})
	if !set.Allowed("person", "Ada") || set.Allowed("address", "Ada") || set.Allowed("phone", "+14155550134") {
		t.Error("Allowed does not follow the lists' kinds and rules")
	}
}

func TestDisable(t *testing.T) {
	check(t, mustLoad(t, "disable: [ip, github-pat]"), "", []string{"from 86.147.203.58 ghp_{a36} ‹npm_{a36}›"})
	check(t, mustLoad(t, "disable: [vendor]"), "", []string{"AIza{a35} ‹a@b.co›"})
	check(t, mustLoad(t, "{enable: [url], disable: [url]}"), "", []string{"https://a.test/"})
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"rules:\n- id: a\n  patern: x":                         `line 3: unknown key "patern"`,
		"rules:\n- id: a\n  id: b":                             `line 3: key "id" is given twice`,
		"rules:\n- id: a\n  pattern: x\n  tier: top":           `line 4: unknown tier "top"`,
		"rules:\n- id: a\n  pattern: x\n  roles: [bot]":        `line 4: unknown role "bot"`,
		"rules:\n- id: a\n  words: x":                          "line 3: words must be a list",
		"rules:\n- id: a\n  pattern: [a-z]":                    "line 3: pattern must be one string",
		"rules:\n- x":                                          "line 2: a rule must be a mapping",
		"rules:\n- pattern: x":                                 "line 2: a rule needs an id",
		"rules:\n- id: a":                                      `line 2: rule "a": give either`,
		"rules:\n- {id: a, pattern: (x}":                       `line 2: rule "a": error parsing regexp`,
		"rules:\n- {id: a, pattern: x*}":                       `line 2: rule "a": the pattern matches empty text`,
		"rules:\n- {id: a, words: [' ']}":                      `line 2: rule "a": a word is empty`,
		"rules:\n- {id: a, words: [x], kind: A1}":              `line 2: rule "a": kind "A1"`,
		"rules:\n- {id: a, words: [x], action: scrub}":         `line 2: rule "a": action "scrub"`,
		"rules:\n- {id: a, words: [x]}\n- {id: a, words: [y]}": `line 3: rule "a" is defined twice`,
		"allow:\n- {kind: email}":                              "line 2: an allow list needs",
		"allow:\n- {patterns: ['a)(b']}":                       "line 2: allow list: error parsing regexp",
		"allow:\n- {rule: mail, values: [x]}":                  `line 2: unknown rule "mail"`,
		"disable:\n- ip\n- emails":                             `line 3: unknown rule "emails"`,
	} {
		if _, err := load(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func Example() {
	set, err := New(Config{Rules: []Rule{{ID: "employee", Pattern: `EMP-\d+`}}})
	if err != nil {
		panic(err)
	}
	text := "EMP-412 (ann@post.de) ran mysql -pbluebird"
	for _, f := range set.Detect(nil, trace.Segment{Text: text}) {
		fmt.Println(f.Kind, f.Rule, text[f.Start:f.End])
	}
	// Unordered output:
	// email email ann@post.de
	// secret command-password bluebird
	// employee employee EMP-412
}

// A release that adds a rule must not stop a configuration that had the id first.
func TestOwnRuleMayShareABuiltinID(t *testing.T) {
	set := newSet(t, Config{Rules: []Rule{{ID: "patient", Pattern: `PT-\d+`}}})
	check(t, set, "patient", []string{"see ‹PT-4821›", "PID|1||‹730215^^^GH›"})
}
