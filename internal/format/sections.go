package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
)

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
	end := start + logline.TrimDecoration(s[start:])
	for start < end && (ascii.IsSpace(s[start]) || s[start] == 0x1b || s[start] == 0xE2) {
		next := start + logline.ColourCode(s[start:end])
		if ascii.IsSpace(s[start]) {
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
	length := ascii.Span(s[start:], ascii.Bare)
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
