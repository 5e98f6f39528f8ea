package gateway

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/surrogate"
	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

var emptyTable = surrogate.New(nil)

// reply is an exchange's state on the way back.
type reply struct {
	// strict says that text must be read whole before any of it is passed on.
	strict bool
	guard  *pipeline.Guard
	// done holds finished texts and calls. A Responses stream says each of them several times.
	done       map[call]string
	disclaimed []int
	remembered bool
	keepAlive  func()
}

func (x *exchange) isStrict() bool {
	changes := slices.ContainsFunc(slices.Collect(maps.Values(x.Config.Output)), func(a trace.Action) bool { return a != trace.Keep })
	blocks := x.Config.Checks[checkCitation] == block || x.Config.Checks[checkDisclaimer] == block
	skills := x.engine.GuardsSkills() && x.Config.Output[string(trace.Skill)] != trace.Keep
	return x.Config.Public || x.Config.Safety || changes || blocks || skills || x.policy.Custom() || x.engine.HasRuleActions()
}

// echoes lists the members of a response that repeat the request.
var echoes = wordset.Of("instructions tools metadata user safety_identifier prompt_cache_key")

// visit finishes every whole text and call in a reply, or in an event of a stream.
func (x *exchange) visit(n *node) error {
	if n.finished {
		return nil
	}
	if roles[strings.Split(n.str("type"), ".")[0]] == trace.Reasoning { // it may be signed
		x.outcome.note(n)
		return nil
	}
	if odds := n.get("logprobs"); x.strict && odds.isList() { // they spell out the text
		odds.set("[]")
	} else if x.strict && odds != nil {
		odds.set("null")
	}
	arguments := argumentsOf(n)
	for _, kid := range n.kids {
		var err error
		switch {
		case kid.finished || kid.key == "logprobs":
		case kid == arguments:
			err = x.visitCall(n, kid)
		case kid.key == "usage":
			x.outcome.count(kid)
		case echoes[kid.key]:
			x.restoreAll(kid)
		case !kid.isString():
			err = x.visit(kid)
		case identifiers[kid.key] && isIdentifier(kid.text()) || seals[kid.key] || plainWords[kid.key] && isIdentifier(kid.text()) || kid.raw == `""`:
		case kid.key == "text" || kid.key == "content" || kid.key == "refusal" || kid.key == "output_text":
			err = replaceText(kid, x.answer)
		case kid.key == "reasoning_content" || kid.key == "reasoning":
			err = replaceText(kid, x.thought)
		default:
			err = replaceText(kid, x.aside)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// plainWords lists the keys of a reply, other than a request's identifiers, that hold no text.
var plainWords = wordset.Of("object name finish_reason stop_reason system_fingerprint obfuscation result data")

func replaceText(n *node, change func(string) (string, error)) error {
	text, err := change(n.text())
	n.setText(text)
	return err
}

func (x *exchange) restore(text string) string {
	return x.table.Restore(text, x.sent, x.outcome.hidden)
}

// restoreAll restores every string, key and number in n.
func (x *exchange) restoreAll(n *node) {
	if key := x.restore(n.key); key != n.key {
		n.key = key
		n.parent.touch()
	}
	switch {
	case n.isString():
		n.setText(x.restore(n.text()))
	case n.isObject() || n.isList():
		for _, kid := range n.kids {
			x.restoreAll(kid)
		}
	default:
		if number := x.restore(n.raw); number != n.raw && strings.Trim(number, "0123456789") == "" && number[0] != '0' {
			n.set(number)
		} else if number != n.raw {
			n.set(quote(number))
		}
	}
}

// sanitize applies the output policy to restored JSON.
func (x *exchange) sanitize(value pipeline.Value, tool string) (string, error) {
	if !x.strict {
		return value.JSON, nil
	}
	var err error
	if x.guard == nil {
		if x.guard, err = x.engine.NewGuard(x.request.values); err != nil {
			return "", err
		}
		if x.Config.Public {
			x.guard.Suspect(x.question, x.isProbing())
		}
	}
	drafts, err := x.guard.Examine(x.ctx, value)
	if err != nil {
		return "", err
	}
	isSkill := func(f trace.Finding) bool { return f.Kind == string(trace.Skill) }
	d := &drafts[0]
	for i := 0; value.Role == trace.ToolArguments && !x.Config.Public && i < len(d.Passages); i++ { // an agent may apply its own skills
		d.Passages[i].Findings = slices.DeleteFunc(d.Passages[i].Findings, isSkill)
	}
	if err := x.decideAll(d, output, tool); err != nil {
		return "", err
	}
	for _, p := range d.Passages {
		if slices.ContainsFunc(p.Findings, func(f trace.Finding) bool {
			return (isSkill(f) || f.Kind == string(trace.System)) && f.Action != trace.Keep
		}) {
			x.flag("skill-in-answer")
			err = cmp.Or(err, x.noteProbe(output))
		}
	}
	err = cmp.Or(err, x.engine.Rewrite(x.ctx, drafts, func(string, string) (string, bool) { return "", false }))
	return d.JSON, err
}

// aside finishes text that is not the answer, such as an error message.
func (x *exchange) aside(text string) (string, error) {
	if text = x.restore(text); !x.strict {
		return text, nil
	}
	clean, err := x.sanitize(pipeline.Value{JSON: quote(text), Role: trace.Answer}, "")
	return unquote(clean), err
}

// thought finishes reasoning that is not signed.
func (x *exchange) thought(text string) (string, error) {
	text, err := x.aside(text)
	x.outcome.thoughts = append(x.outcome.thoughts, text)
	return text, err
}

// answer finishes one whole text of the answer.
func (x *exchange) answer(text string) (string, error) {
	return x.once(call{arguments: text}, func() (string, error) {
		clean, err := x.aside(text)
		if err != nil {
			return "", err
		}
		if err := cmp.Or(x.checkCitations(clean), x.checkSafety(clean, output)); err != nil {
			return "", err
		}
		clean, err = x.disclaim(clean)
		x.outcome.say(`{"type":"text","text":` + quote(clean) + `}`)
		return clean, err
	})
}

func (x *exchange) once(c call, finish func() (string, error)) (string, error) {
	if text, ok := x.done[c]; ok && x.protocol == responses {
		return text, nil
	}
	text, err := finish()
	if x.done == nil {
		x.done = map[call]string{}
	}
	if err == nil {
		x.done[c] = text
	}
	return text, err
}

// disclaim adds the disclaimers that an answer needs and lacks.
func (x *exchange) disclaim(answer string) (string, error) {
	for i, d := range x.Config.Disclaimers {
		applies := len(d.When) == 0 || x.terms.has(listOfDisclaimer(i), x.question+"\n"+answer)
		if !applies || strings.TrimSpace(answer) == "" || strings.Contains(answer, d.Text) || slices.Contains(x.disclaimed, i) {
			continue
		}
		action := x.ask(policies.Question{Check: checkDisclaimer, Side: output})
		if n, err := parse([]byte(answer)); action == add && err == nil && (n.isObject() || n.isList()) {
			action = flag // text after it would break structured output
		}
		if action == add {
			answer += "\n\n" + d.Text
		} else if err := x.obey(checkDisclaimer, action); err != nil {
			return "", err
		}
		if x.protocol == messages { // one answer may come in many blocks
			x.disclaimed = append(x.disclaimed, i)
		}
	}
	return answer, nil
}
