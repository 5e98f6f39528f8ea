package format

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/escape"
)

// embedded labels text that may have JSON, reprs or key="value" pairs in it, as
// a log line does.
func (p *Parser) embedded(start, end int, c *context) {
	switch {
	case c.layers >= maxLayers || c.role != roleOther && c.form != Line && !c.printed:
		p.emit(start, end, c)
	case c.role == roleUser || c.role == roleAnswer:
		p.speech(start, end, c)
	default:
		p.printed(start, end, c)
	}
}

// speech labels what a user or an assistant says in plain text. It is read as one, unless a prompt
// or a thought is printed in it: nothing marks its end, so that is what the program logged next.
func (p *Parser) speech(start, end int, c *context) {
	if ascii.SpanUntil(c.src.text[start:end], ascii.Opener) < end-start && p.showsPrompt(*c, func(c *context) { p.printed(start, end, c) }) {
		p.printed(start, end, c)
	} else {
		p.emit(start, end, c)
	}
}

// showsPrompt reports whether a way to label text finds a prompt or a thought in it. It leaves the doc as it was.
func (p *Parser) showsPrompt(c context, label func(*context)) bool {
	before, threads := *p.doc, p.threads
	c.gathers = false
	label(&c)
	found := slices.ContainsFunc(p.doc.Segments[len(before.Segments):], func(s Segment) bool { return isPrompt(roleNamed(s.Role)) && IsProse(s.Text) })
	*p.doc, p.threads = before, threads
	return found
}

// printed labels the values that are printed in text, and the text between them.
func (p *Parser) printed(start, end int, c *context) {
	s, inner := c.src.text, *c
	inner.layers, inner.form, inner.joined, inner.columns, inner.heading = c.layers+1, Value, true, 0, 0
	inner.printed = false
	if first := len(p.doc.Segments); c.form != Line && strings.IndexByte(s[start:end], '"') < 0 { // it may be spelled in the record as it is
		defer p.unquote(first)
	}
	for at, tried := start, start; at < end; {
		if at += ascii.SpanUntil(s[at:end], ascii.Opener); at == end {
			break
		}
		if from, to := jsonCell(s[:end], start, at); from < to {
			p.emit(start, from, c)
			p.cell(from, to, true, rule{}, c)
			start, at = to, to
			continue
		}
		if from, to, role := p.unquotedAt(s[:end], start, at); from < to {
			p.emit(start, from, c)
			p.emitRole(from, to, role, c)
			start, at = to, to
			continue
		}
		from, role := p.structureAt(s[:end], start, at)
		if from < 0 && at >= tried && c.layers < 2 && mayOpenMessage(s[:end], start, at) {
			r := p.read(at, end, &inner)
			if tried = r.end; !r.tooDeep && p.isStructure(r, end) && p.showsPrompt(inner, func(c *context) { p.walk(r.root, rule{}, c) }) {
				from = at
			}
			p.nodes = p.nodes[:r.root]
		}
		if at++; from < 0 {
			continue
		}
		r := p.read(from, end, &inner)
		if r.tooDeep {
			p.emit(start, from, c)
			p.wreckage(from, end, c)
			return
		}
		if p.nodes[r.root].kind == kindString {
			r.end = p.adjacent(r.end)
		}
		if at = max(at, r.end); p.isStructure(r, end) {
			p.emit(start, from, c)
			value := inner
			if role != noRole {
				value.role = role
			}
			p.walk(r.root, rule{}, &value)
			start = r.end
		}
		p.nodes = p.nodes[:r.root]
		if sign := r.end - ascii.SpanBack(strings.TrimRight(s[from:r.end], " "), ascii.Bare) - len("= "); r.stopped && sign > from {
			if _, to, role := p.unquotedAt(s[:end], from, sign); to > r.end { // the reader took its first word for the value
				p.emit(start, r.end, c)
				p.emitRole(r.end, to, role, c)
				start, at = to, to
			}
		}
	}
	p.emit(start, end, c)
}

// nameStart returns where the bare name that ends at s[end] starts.
func nameStart(s string, floor, end int) int {
	return end - ascii.SpanBack(s[max(floor, end-60):end], ascii.Bare)
}

// namesPrompt reports whether a key is seldom that of anything but a prompt or a thought, unlike "system" or "instructions".
func namesPrompt(name string, key rule) bool {
	name = strings.ToLower(name)
	return name != "system" && (key.alwaysHolds() || ascii.HasAnyPart(name, "sys", "prompt", "reasoning", "think", "thought"))
}

// mayOpenMessage reports whether the bracket at s[at] opens a tuple, or an object with an unquoted key.
// Code and prose have many, so one counts as structure only if it holds a prompt or a thought.
func mayOpenMessage(s string, floor, at int) bool {
	c, next := ascii.Peek(s[:min(len(s), at+40)], at+1)
	if s[at] != '{' {
		return s[at] == '(' && (c == '"' || c == '\'') && nameStart(s, floor, at) == at
	}
	name := ascii.Span(s[next:min(len(s), next+40)], ascii.Bare)
	sign, _ := ascii.Peek(s[:min(len(s), next+name+2)], next+name)
	return sign == ':' || sign == '='
}

// isStructure reports whether enough was read, from text that stops at end, for it to be no accident.
func (p *Parser) isStructure(r reading, end int) bool {
	nodes := len(p.nodes) - r.root
	if r.stopped {
		return nodes >= 5 || nodes >= 3 && r.end >= end
	}
	return nodes >= 3 || p.nodes[r.root].kind == kindString
}

// structureAt looks at the bracket or equals sign at s[at]. It returns where a
// value starts, or -1, and the role that the key before it gives.
func (p *Parser) structureAt(s string, floor, at int) (int, role) {
	name := nameStart(s, floor, at)
	next, _ := ascii.Trim(s, at+1, min(at+40, len(s)))
	quoted := next < len(s) && (s[next] == '"' || s[next] == '\'')
	switch {
	case s[at] == '{' && quoted:
		return at, noRole
	case s[at] == '{' && at > floor && s[at-1] == '"' && strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(s[at+1:min(len(s), at+12)], `\n`), " "), `\"`):
		return at - 1, noRole
	case s[at] == '{' && next < len(s) && ascii.Is(s[next], ascii.Lower):
		return p.objectAt(s, floor, at, next)
	case s[at] == '(' && quoted && strings.HasSuffix(s[floor:at], ": Some"): // Rust
		end := at - len(": Some")
		if r := p.key(s[nameStart(s, floor, end):end]).rule; hidden(r.role) && IsProse(s[next:min(next+24, len(s))]) {
			return next, r.role
		}
	case s[at] == '(' && quoted && name == at && isWrapped(s, next):
		key := strings.TrimRight(s[max(floor, at-60):at], "=: ")
		if r := p.key(key[len(key)-ascii.SpanBack(key, ascii.Bare):]).rule; hidden(r.role) {
			return at, r.role
		}
		return at, noRole
	case s[at] == '(' && ascii.Is(s[name], ascii.Upper) && isRepr(s[name:]):
		return name, noRole
	case s[at] == '=' && quoted && at > floor && s[at-1] == ' ':
		key := s[nameStart(s, floor, at-1) : at-1]
		if r := p.key(key).rule; isPrompt(r.role) && namesPrompt(key, r) && IsProse(s[next:min(next+24, len(s))]) {
			return next, r.role
		}
	case s[at] == '=' && quoted && name < at:
		r := p.key(s[name:at]).rule
		if r.is&content != 0 && strings.HasSuffix(s[floor:name], "role=system ") {
			r.role = roleSystem
		} else if !hidden(r.role) {
			r.role = loggedRole(s[floor:name], s[name:at])
		}
		if role := r.role; hidden(role) && role != roleToolDescription && IsProse(s[next:min(next+24, len(s))]) &&
			(role != roleMemory || !ascii.Is(ascii.At(strings.TrimPrefix(s[next+1:], "["), 0), ascii.Digit)) { // not memory.free="2 GiB"
			return next, role
		}
		if fragmentKeys[s[name:at]] == holdsEntry {
			if role := broughtIn(s[next+1 : escape.ClosingQuote(s[:min(len(s), next+maxHead)], next+1, s[next])]); role != noRole {
				return next, role
			}
		}
	}
	return -1, noRole
}

// objectAt is structureAt for a brace before an unquoted key, at s[key]: JavaScript's
// { role: 'system' } or Java's SystemMessage { text = "…" }.
func (p *Parser) objectAt(s string, floor, at, key int) (int, role) {
	name := s[key : key+ascii.Span(s[key:min(len(s), key+40)], ascii.Bare)]
	sign, after := ascii.Peek(s, key+len(name))
	quote, value := ascii.Peek(s, after+1)
	switch {
	case sign == '=' && (quote == '"' || quote == '\'') && strings.HasSuffix(strings.TrimSuffix(s[floor:at], " "), "SystemMessage"):
		return value, roleSystem
	case sign == ':' && (quote == '"' || quote == '\''):
		if r := p.key(name).rule; r.is&(tells|content) != 0 || hidden(r.role) {
			return at, noRole
		}
	}
	return -1, noRole
}
