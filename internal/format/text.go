package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// openings give a role to a whole text by how it starts. They are how harnesses
// send, as a user's message or a tool's result, what is neither.
var openings = []struct {
	prefix string
	role   role
}{
	{"Base directory for this skill:", roleSkill},
	{"# AGENTS.md instructions for", roleMemory},
	{"This session is being continued from a previous conversation", roleMemory},
	{"<returncode>", roleToolResult},
	{"Observation:", roleToolResult},
	{"OBSERVATION:", roleToolResult},
	{"EXECUTION RESULT of", roleToolResult},
	{"<tool_response>", roleToolResult},
	{"<bash-stdout>", roleToolResult},
	{"<local-command-stdout>", roleToolResult},
	{"<task-notification>", roleToolResult},
	{"<environment_context>", roleOther},
}

var startsOpening = func() (table [256]bool) {
	for _, o := range openings {
		table[o.prefix[0]] = true
	}
	return table
}()

// openingRole returns the role of s, which its surroundings give the role outer.
func openingRole(s string, outer role) role {
	if startsOpening[s[0]] {
		for _, o := range openings {
			if (outer == roleUser || hidden(o.role)) && strings.HasPrefix(s, o.prefix) {
				return o.role
			}
		}
	}
	return outer
}

// notes head the instructions that Cline and its forks add to a turn with no tag, and noteEnds may follow them.
var (
	notes = []string{
		"# task_progress RECOMMENDED", "# task_progress REQUIRED", "# task_progress CREATION",
		"# task_progress CHECKLIST", "# task_progress UPDATE", "# task_progress List",
		"# TODO LIST UPDATE REQUIRED", "# TODO LIST RECOMMENDED", "# TODO LIST CREATION REQUIRED",
		"[TASK RESUMPTION]", "[ERROR] You did not use a tool", "[NOTE] Some previous conversation history",
	}
	noteEnds = []string{"<user_message>", "<task>", "<environment_details>"}
)

// noteAt returns where the first note in s starts, or -1. One in brackets counts only at the start.
func noteAt(s string) int {
	if strings.HasPrefix(s, "[") && ascii.HasAnyPrefix(s, notes...) {
		return 0
	}
	for at := 0; ; at++ {
		n := strings.IndexByte(s[at:], '#')
		if at += n; n < 0 || len(s)-at < len("# task_progress") {
			return -1
		}
		if s[at+2]|0x20 == 't' && (at == 0 || ascii.IsSpace(s[at-1])) && ascii.HasAnyPrefix(s[at:], notes...) {
			return at
		}
	}
}

// annotated labels src.text[start:end] as far as the end of its last note, and returns that.
func (p *Parser) annotated(start, end int, c *context) int {
	for s := c.src.text[:end]; ; {
		at := noteAt(s[start:])
		if at < 0 {
			return start
		}
		from, to := start+at, start+at+1
		for to < end && (s[to] != '<' || !ascii.HasAnyPrefix(s[to:], noteEnds...)) {
			to++
		}
		p.tagged(start, from, c)
		p.emitRole(from, to, roleMemory, c)
		start = to
	}
}

// text labels running text: a string's contents, or a block's.
func (p *Parser) text(start, end int, c *context) {
	start, end = ascii.Trim(c.src.text, start, end)
	s := c.src.text[start:end]
	if len(s) < len("<think>x") || c.role == roleBlob || c.role == roleSkill || c.role == roleReasoning {
		p.emit(start, end, c)
		return
	}
	if len(s) < 64 && ascii.All(s, ascii.Word) { // a path or a name
		p.add(start, end, c)
		return
	}
	inner := *c
	inner.role = openingRole(s, c.role)
	if (strings.HasPrefix(s, "content=") || strings.HasPrefix(s, "role=")) && strings.Contains(s, "='system'") { // str() of a Pydantic message
		inner.role = roleSystem
	}
	if strings.HasPrefix(s, "data:") && strings.Contains(s[:min(len(s), 100)], ";base64,") && !strings.Contains(s, " ") {
		inner.role = roleBlob
	}
	if startsRendering[s[0]] && (inner.role == roleUser || inner.role == roleOther) {
		start = p.rendered(start, end, &inner)
		s = c.src.text[start:end]
	}
	if inner.role == roleUser || c.field == turnField {
		if start = p.annotated(start, end, &inner); start == end {
			return
		}
		s = c.src.text[start:end]
	}
	if inner.role == roleOther && len(s) >= minPersona && isPersona(s) && p.mayHoldPrompt(c.field, s) {
		inner.role = roleSystem
	}
	switch at := frontMatter(s); {
	case inner.role == roleSkill:
		inner.load = true
		p.emit(start, end, &inner)
	case at >= 0 && c.role != roleUser && c.role != roleAnswer && !hidden(c.role):
		p.emit(start, start+at, c)
		inner.role, inner.load = roleSkill, true
		p.emit(start+at, end, &inner)
	case !sealed(inner.role) && s[0] != '<' && opensTemplate(s):
		p.tagged(p.templated(templateAt(s), c.src.text[:end], start, start, &inner), end, &inner)
	case !sealed(inner.role) && (s[0] == 'd' || s[0] == 'e') && isRecorded(s):
		p.recorded(start, end, &inner)
	case c.printed && c.src.parent == nil && !hidden(inner.role) && strings.Contains(s, "\n"):
		inner.form = Line
		fallthrough
	case !sealed(inner.role) && hasLabels(s, inner.role), inner.role == roleOther && p.hasPhrase(c.field, s):
		p.labelled(start, end, &inner, Section{Role: roleNames[inner.role]})
	default:
		p.tagged(start, end, &inner)
	}
}

// frontMatter returns where the header of a SKILL.md starts, if that is in the
// first lines of s, and otherwise -1. The lines may be numbered.
func frontMatter(s string) int {
	head := s[:min(len(s), 303)]
	if len(s) < len("---name:description:---") || strings.IndexByte(s, '\n') < 0 {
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
