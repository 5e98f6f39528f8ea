package format

import (
	"strings"

	"github.com/traceveil/traceveil/trace"
)

// openings give a role to a whole text by how it starts. They are how harnesses
// send, as a user's message or a tool's result, what is neither.
var openings = []struct {
	prefix string
	role   trace.Role
}{
	{"Base directory for this skill:", trace.Skill},
	{"# AGENTS.md instructions for", trace.Memory},
	{"This session is being continued from a previous conversation", trace.Memory},
	{"<returncode>", trace.ToolResult},
	{"Observation:", trace.ToolResult},
	{"OBSERVATION:", trace.ToolResult},
	{"EXECUTION RESULT of", trace.ToolResult},
	{"<tool_response>", trace.ToolResult},
	{"<bash-stdout>", trace.ToolResult},
	{"<local-command-stdout>", trace.ToolResult},
	{"<task-notification>", trace.ToolResult},
	{"<environment_context>", trace.Other},
}

// text labels running text: a string's contents, or a block's.
func (p *Parser) text(start, end int, c *context) {
	start, end = trim(c.src.text, start, end)
	s := c.src.text[start:end]
	if len(s) < len("<think>x") || c.role == trace.Blob || c.role == trace.Skill || c.role == trace.Reasoning {
		p.emit(start, end, c)
		return
	}
	inner := *c
	if len(s) < 64 && only(s, wordChar) { // a path or a name
		p.emit(start, end, c)
		return
	}
	for i := range openings {
		if o := &openings[i]; s[0] == o.prefix[0] && strings.HasPrefix(s, o.prefix) && (c.role == trace.User || hidden(o.role)) {
			inner.role = o.role
		}
	}
	if (strings.HasPrefix(s, "content=") || strings.HasPrefix(s, "role=")) && strings.Contains(s, "='system'") { // str() of a Pydantic message
		inner.role = trace.System
	}
	if strings.HasPrefix(s, "data:") && strings.Contains(s[:min(len(s), 100)], ";base64,") && !strings.Contains(s, " ") {
		inner.role = trace.Blob
	}
	switch at := frontMatter(s); {
	case inner.role == trace.Skill:
		inner.load = true
		p.emit(start, end, &inner)
	case at >= 0 && c.role != trace.User && c.role != trace.Answer && !hidden(c.role):
		p.emit(start, start+at, c)
		inner.role, inner.load = trace.Skill, true
		p.emit(start+at, end, &inner)
	case !sealed(inner.role) && (strings.HasPrefix(s, "[THINK]") || strings.HasPrefix(s, "◁think▷")):
		p.tagged(p.template(c.src.text[:end], start, start, &inner), end, &inner)
	case !sealed(inner.role) && (hasThought(s) || strings.HasPrefix(s, "System: ")):
		p.labelled(start, end, &inner, inner.role)
	default:
		p.tagged(start, end, &inner)
	}
}

// frontMatter returns where the header of a SKILL.md starts, if that is in the
// first lines of s, and otherwise -1. The lines may be numbered.
func frontMatter(s string) int {
	head := s[:min(len(s), 303)]
	if len(s) < len("---name:description:---") {
		return -1
	}
	at := strings.Index(head, "---")
	if at < 0 {
		return -1
	}
	header, _, _ := strings.Cut(s[at+3:min(len(s), at+2000)], "---")
	named, described := false, false
	for line := range strings.Lines(header) {
		line = strings.TrimLeft(line, " \t0123456789→|:")
		named = named || strings.HasPrefix(line, "name:")
		described = described || strings.HasPrefix(line, "description:")
	}
	// Plain YAML has such keys too, but no header that closes before a body.
	if !named || !described || at+3+len(header) >= len(s)-3 || len(header) >= 1997 {
		return -1
	}
	return strings.LastIndexByte(head[:at], '\n') + 1
}

// SkillName returns the name that a skill's body gives itself, or "".
func SkillName(body string) string {
	head := body[:min(len(body), 600)]
	for _, before := range []string{"Base directory for this skill:", "<name>", `name="`, "name:"} {
		if _, rest, ok := strings.Cut(head, before); ok {
			rest = strings.TrimLeft(rest, ` "'`)
			if end := strings.IndexAny(rest, "\r\n<\"'"); end >= 0 {
				rest = rest[:end]
			}
			rest = strings.TrimRight(rest, `/\ `)
			return rest[strings.LastIndexAny(rest, `/\`)+1:]
		}
	}
	return ""
}

// embedded labels text that may have JSON, reprs or key="value" pairs in it, as
// a log line does.
func (p *Parser) embedded(start, end int, c *context) {
	s := c.src.text
	if c.layers >= maxLayers || c.role != trace.Other && (c.form != Line || c.role == trace.User || c.role == trace.Answer) {
		p.emit(start, end, c)
		return
	}
	inner := *c
	inner.layers, inner.form, inner.joined, inner.columns = c.layers+1, Value, true, 0
	for at := start; at < end; {
		for at < end && class[s[at]]&opener == 0 {
			at++
		}
		if at == end {
			break
		}
		from, role := p.structureAt(s[:end], start, at)
		if at++; from < 0 {
			continue
		}
		r, root := p.read(from, end, &inner)
		if r.tooDeep {
			p.emit(start, from, c)
			p.wreckage(from, end, c)
			return
		}
		if at = max(at, r.pos); len(p.nodes)-root >= 3 && (!r.stopped || len(p.nodes)-root >= 5 || r.pos >= end) || p.nodes[root].kind == kindString && !r.stopped {
			p.emit(start, from, c)
			value := inner
			if role != "" {
				value.role = role
			}
			p.walk(root, rule{}, &value)
			start = r.pos
		}
		p.nodes = p.nodes[:root]
	}
	p.emit(start, end, c)
}

// structureAt looks at the bracket or equals sign at s[at]. It returns where a
// value starts, or -1, and the role that the key before it gives.
func (p *Parser) structureAt(s string, floor, at int) (int, trace.Role) {
	name := at
	for name > floor && at-name < 60 && class[s[name-1]]&bareChar != 0 {
		name--
	}
	next, _ := trim(s, at+1, min(at+40, len(s)))
	quoted := next < len(s) && (s[next] == '"' || s[next] == '\'')
	switch {
	case s[at] == '{' && quoted:
		return at, ""
	case s[at] == '{' && at > floor && s[at-1] == '"' && strings.HasPrefix(s[at+1:], `\"`):
		return at - 1, ""
	case s[at] == '(' && class[s[name]]&upper != 0 && isRepr(s[name:]):
		return name, ""
	case s[at] == '=' && quoted && name < at:
		if role := p.key(s[name:at]).rule.role; hidden(role) && role != trace.ToolDescription && IsProse(s[next:min(next+24, len(s))]) {
			return next, role
		}
	}
	return -1, ""
}
