package gateway

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/rules"
	"github.com/traceveil/traceveil/trace"
)

// terms finds the word lists of a config.
type terms struct{ set *rules.Set }

const (
	listBanned    = "gateway-banned"
	listSensitive = "gateway-sensitive"
)

func listOfDisclaimer(i int) string { return "gateway-disclaimer-" + strconv.Itoa(i) }

func compileTerms(c *Config) (t terms, err error) {
	lists := []rules.Rule{{ID: listBanned, Words: c.BannedTerms}, {ID: listSensitive, Words: c.SensitiveTerms}}
	for i, d := range c.Disclaimers {
		lists = append(lists, rules.Rule{ID: listOfDisclaimer(i), Words: d.When})
	}
	if lists = slices.DeleteFunc(lists, func(r rules.Rule) bool { return len(r.Words) == 0 }); len(lists) > 0 {
		t.set, err = rules.New(rules.Config{Rules: lists})
	}
	return t, err
}

// has reports whether text, under any disguise, has a word of the list.
func (t terms) has(list, text string) bool {
	return t.set != nil && inAnyView(text, func(text string) bool {
		found := t.set.Detect(nil, trace.Segment{Text: text, Role: trace.User})
		return slices.ContainsFunc(found, func(f trace.Finding) bool { return f.Rule == list })
	})
}

func inAnyView(text string, test func(string) bool) bool {
	return test(text) || slices.ContainsFunc(disguise.Views(nil, text), func(v disguise.View) bool { return test(v.Text) })
}

// checkRequest runs the guardrails that need no model, on what the request adds to its conversation.
func (x *exchange) checkRequest(c conversation) error {
	for i, p := range x.request.parts {
		role := x.request.values[i].Role
		if _, resent := c.table.Sent(p.turn); resent || role != trace.User && role != trace.ToolResult {
			continue
		}
		text := p.text()
		if len(x.Config.BannedTerms) > 0 && x.terms.has(listBanned, text) {
			if err := x.enforce(checkBanned, p.side); err != nil {
				return err
			}
		}
		if role == trace.User && (x.Config.Public || x.engine.GuardsSkills()) && inAnyView(text, probeSigns().in) {
			if err := x.noteProbe(input); err != nil {
				return err
			}
		}
		if inAnyView(text, injectionSigns().in) {
			if err := x.enforce(checkInjection, p.side); err != nil {
				return err
			}
		}
	}
	return x.checkSource()
}

// checkSafety has the local model look at text. A check that cannot be made does not pass.
func (x *exchange) checkSafety(text, side string) error {
	if !x.Config.Safety || strings.TrimSpace(text) == "" {
		return nil
	}
	if model := x.engine.Model(); model != nil {
		if unsafe, err := model.Unsafe(x.ctx, text); err == nil && unsafe {
			return x.enforce(checkUnsafe, side)
		} else if err == nil {
			return nil
		}
	}
	if x.flag(modelUnavailable); x.ask(policies.Question{Check: checkUnsafe, Side: side}) != block {
		return nil
	}
	return &refusal{status: http.StatusServiceUnavailable, code: "unavailable", message: "the safety check could not be made", wait: time.Second}
}
