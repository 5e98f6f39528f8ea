package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// labelled labels text in sections, the first of which has the given role. It
// returns the role of the last.
func (p *Parser) labelled(start, end int, outer *context, open role) role {
	s := outer.src.text[:end]
	c := *outer
	if open == noRole {
		open = roleOther
	}
	var keys yamlKeys
	titled, framed := false, open == roleReasoning // the block before may have had the frame
	style := anyStyle                              // of the open section's heading
	loose := false                                 // that heading may as well be a logger's, over a dump
	finish := func(end int, next role) {
		if loose && outer.form == Line && !sealed(open) && strings.ContainsAny(s[min(start, end):end], "{=") {
			open = roleOther // so that what is printed there is read
		}
		if titled && hidden(open) {
			p.emitRole(min(start, end), end, open, &c)
		} else {
			p.section(min(start, end), end, &c, open, next)
		}
	}
	if outer.form == Line && open == roleOther {
		start = p.table(start, end, &c)
	}
	for at, next, feed := start, 0, start; at < end; at = next {
		if feed <= at {
			feed = LineEnd(s, at)
		}
		next = feed
		if n := strings.IndexByte(s[at:feed], '\r'); n >= 0 && at+n+2 < feed { // a line may end with a return alone
			next = at + n + 1
		}
		if outer.form == Line {
			if v := p.yamlValue(s, at, &keys, sealed(open)); v.role != noRole {
				finish(v.start, noRole)
				value := c
				value.field = readYAMLLine(s, at).key
				p.emitRole(v.start, v.end, v.role, &value)
				start, next, open, titled = v.end, LineEnd(s, v.end-1), roleOther, false
				loose = false
				if next == end && hidden(v.role) && strings.Contains(s[at:v.end], "\n") { // it may go on in the next block
					open, start = v.role, end
					p.emit(v.end, end, &c)
				}
				continue
			}
		}
		h, isTitle := titleAt(s[:next], at, outer.form)
		if isTitle && open == roleSystem && h.role != roleUser && h.role != roleAnswer {
			continue // a prompt has headings of its own
		}
		ok := isTitle
		if !isTitle {
			h, ok = headingAt(s[:next], at)
		}
		isFrame, isEntry := false, ok && h.start == h.end
		if outer.form == Line && (!ok || h.start == h.end) {
			// Any frame ends a section that one began, unless that is a prompt, which has frames of its own.
			f, found := frameAt(s[:next], at)
			if f.role == roleSystem && !headsPrompt(s, at, next) || f.role == roleOther && !framed && style != anyStyle {
				f.role = noRole
			}
			if f.role != noRole && (open != roleSystem || f.role != roleReasoning) {
				h, ok, isFrame = f, true, true
			} else if found && framed && open != roleSystem && (style != ruled || !isBulleted(s[at:next])) {
				h, ok = heading{roleOther, at, at}, true
			}
		}
		if !ok || h.role == open && h.start == h.end {
			continue
		}
		own, isLoose := styleOf(s[at:next], isTitle, isFrame)
		if open == roleSystem && isLoose && !isEntry && (own == "" || style != own && style != anyStyle || isTitle && h.role != roleUser) {
			continue // it is one of the prompt's own
		}
		if open == roleNarration && h.role != roleMetadata && outer.form == Line {
			open = roleOther
		}
		finish(h.start, h.role)
		label := c
		label.role, label.form = roleOther, Line
		if h.end-h.start > len("Observation 10: ") {
			p.emit(h.start, h.end, &label)
		}
		style, loose = own, isLoose
		if start, open, titled, framed = h.end, h.role, isTitle || isFrame, isFrame; open == roleOther && outer.form != Line {
			open = outer.role
		}
	}
	p.doc.Open = ""
	finish(end, noRole)
	switch {
	case p.doc.Open != "":
		return roleNamed(p.doc.Open)
	case loose && !sealed(open):
		return roleOther
	}
	return open
}

// Styles of headings.
const (
	anyStyle = "?"  // it was in an earlier block
	ruled    = "==" // it stands between rules
)

// isBulleted reports whether a line starts with a picture that a writer would use, and not a console's for a tool or a speaker.
func isBulleted(line string) bool {
	pictures := line[:skipEmoji(line, 0)]
	return pictures != "" && !strings.ContainsAny(pictures, "🔧🛠🔨⚙🧰🤖👤💬")
}

// looseLabels are as common in a prompt's instructions as in a transcript.
var looseLabels = []string{"Tool Call", "Tool call", "Tool Result", "Tool result", "SPEAK", "NEXT ACTION", "Think:", "THINK:", "THOUGHTS", "CRITICISM"}

// styleOf says how the heading on a line is set, and whether it is loose: too common
// to end a prompt whose own heading was set in another way.
func styleOf(line string, isTitle, isFrame bool) (style string, loose bool) {
	switch {
	case isFrame && strings.HasSuffix(line[:trimDecoration(line)], "]"):
		return "[]", true
	case isFrame && skipEmoji(line, 0) > 0:
		return "💭", true
	case isFrame:
		return ruled, true
	case isTitle:
		name, _, _ := strings.Cut(line, " (")
		return line[:spanUntil(line, letter)], looseTitles[titleName(name)] != noRole
	case strings.HasPrefix(line, "Role: "):
		return "Role: ", true
	}
	return "", ascii.HasAnyPrefix(line[skipDecoration(line, 0):], looseLabels...)
}

// emitRole labels text whose role and extent are certain.
func (p *Parser) emitRole(start, end int, role role, outer *context) {
	c := *outer
	if c.role, c.final = role, role == roleAnswer; hidden(role) {
		p.emit(start, end, &c)
	} else {
		p.tagged(start, end, &c)
	}
}

// section labels the text between two labels. It may change c.scope, which the
// sections after an action share.
func (p *Parser) section(start, end int, c *context, role, next role) {
	s := c.src.text[:end]
	if c.form == Line && role != roleOther {
		start, end = undecorated(s, start)
		s = s[:end]
	}
	inner := *c
	inner.role, inner.final = role, role == roleAnswer && c.form == Line
	switch {
	case role == roleMetadata:
		start = p.action(start, end, c, &inner, next == roleToolArguments)
	case role == roleNarration && c.form == Line:
		inner.role = roleReasoning
	}
	if inner.role == roleReasoning {
		// A thought ends where its tag does, or where an action follows without a label.
		for _, stop := range [...]string{"</think>", "[/THINK]", "```", "<code>", `"action":`} {
			n := strings.Index(s[start:], stop)
			if stop == `"action":` && n >= 0 {
				n = strings.LastIndexByte(s[start:start+n], '{')
			}
			if n < 0 {
				continue
			}
			p.emit(start, start+n, &inner)
			start, inner.role = start+n, roleToolArguments
			if stop[1] == '/' || strings.Contains(s[start:min(end, start+60)], `"action":`) {
				inner.role = roleOther
			}
			break
		}
	}
	if hidden(inner.role) {
		p.emit(start, end, &inner)
	} else if at := frontMatter(s[start:]); at >= 0 && inner.role == roleToolResult {
		inner.role, inner.load = roleSkill, true
		p.emit(start, end, &inner)
	} else {
		p.tagged(start, end, &inner)
	}
}

// undecorated narrows s[start:] to leave out the borders and blank rows of a box around it.
func undecorated(s string, start int) (int, int) {
	end := start + trimDecoration(s[start:])
	for start < end && (isSpace(s[start]) || s[start] == 0x1b || s[start] == 0xE2) {
		next := start + ColourCode(s[start:end])
		if isSpace(s[start]) {
			next++
		} else if strings.HasPrefix(s[start:], "│") {
			next += len("│")
		}
		if next == start {
			break
		}
		start = next
	}
	return min(start, end), end
}

// action reads the tool's name from "Search[query]", or from a line of its own,
// and returns where the arguments start.
func (p *Parser) action(start, end int, c, args *context, inputFollows bool) int {
	s := c.src.text[:end]
	length := span(s[start:], bareChar)
	if inputFollows && end-start < 400 {
		length = strings.IndexAny(s[start:]+"\n", "\x1b\r\n")
	}
	scope := *c.scope
	scope.Tool, scope.Call = strings.TrimSpace(s[start:start+length]), ""
	c.scope = &scope
	p.doc.addCall(c.scope)
	args.scope, args.role = c.scope, roleOther
	p.emit(start, start+length, args)
	if args.role = roleToolArguments; scope.Tool == "Finish" {
		args.role, args.final = roleAnswer, true
	}
	return start + length
}
