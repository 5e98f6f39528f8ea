package format

import (
	"cmp"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
	"github.com/traceveil/traceveil/trace"
)

// A Section is the part of a transcript that its text has got to.
type Section struct {
	Role trace.Role
	// Until is the markup that closes it, if it was opened by any.
	Until string
}

// labelled labels text that goes on with a section. It returns the last one.
func (p *Parser) labelled(start, end int, outer *context, open Section) Section {
	t := transcript{Parser: p, text: outer.src.text[:end], c: *outer}
	if t.resume(start, open); outer.form == Line && t.open.role == roleOther {
		t.start = p.table(start, end, &t.c)
	}
	for at, feed := t.start, 0; at < end; {
		if feed <= at {
			feed = ascii.LineEnd(t.text, at)
		}
		next := feed
		if n := strings.IndexByte(t.text[at:feed], '\r'); n >= 0 && at+n+2 < feed { // a line may end with a return alone
			next = at + n + 1
		}
		at = t.readLine(at, next)
	}
	p.doc.Open = ""
	t.close(end, noRole)
	switch {
	case p.doc.Open != "":
		return Section{p.doc.Open, t.until}
	case t.open.loose && !sealed(t.open.role):
		return Section{Role: trace.Other}
	case hidden(t.open.role):
		return Section{roleNames[t.open.role], t.until}
	}
	return Section{Role: roleNames[t.open.role]}
}

// resume goes on, from text[at], with a section that began elsewhere.
func (t *transcript) resume(at int, s Section) {
	role := cmp.Or(roleNamed(s.Role), roleOther)
	t.start, t.until, t.closes = at, s.Until, false
	t.open = opening{role: role, style: anyStyle, framed: role == roleReasoning, titled: s.Until != ""} // it may have had a frame
}

// A transcript is text that is being cut into sections, line by line.
type transcript struct {
	*Parser
	text  string
	c     context
	keys  yamlKeys
	open  opening
	start int // of the open section's text

	tried   int    // where the lines end that were last read without their prefix
	example int    // and those of a prompt's latest example
	looked  int    // and those that were searched for a prompt's end
	until   string // the markup that closes what an earlier line opened
	closes  bool   // it is known to come
}

// An opening is what a section's heading says of it.
type opening struct {
	role   role
	style  string        // how the heading is set
	titled bool          // it is a line of its own, so the section is all of one role
	framed bool          // see frameAt
	filled bool          // an entry has come since
	fenced bool          // see [transcript.fences]
	entry  logline.Entry // of the heading's line
	// loose means that it is too common to end a prompt whose heading was set in another
	// way, and that it may as well be a logger's, over a dump.
	loose bool
}

// readLine starts a section if the line text[at:next] heads one. It returns where to read on.
func (t *transcript) readLine(at, next int) int {
	if t.until != "" && t.inMarkup(at, next) {
		return next
	}
	if t.c.form == Line {
		if end := t.takeAttributes(at); end > at {
			return end
		}
		if end := t.takeConsole(at, next); end > at {
			return end
		}
		if end := t.takePrefixed(at, next); end > at {
			return end
		}
		if v := t.yamlValue(t.text, at, &t.keys, t.open.role); v.role != noRole {
			return t.takeYAML(at, v)
		}
	}
	if h, o, ok := t.headingOn(at, next); ok && !t.isOwn(h, o, at, next) {
		next = max(next, h.end)
		if t.begin(h, o, next); o.role == roleSystem && o.style != "" {
			return t.promptEnd(next)
		}
	}
	if !hidden(t.open.role) {
		t.noteMarkup(min(max(at, t.start), next), next)
	}
	return next
}

// begin starts the section under a heading, whose line ends at next.
func (t *transcript) begin(h heading, o opening, next int) {
	if hidden(o.role) {
		o.entry = logline.PrefixOf(t.text[:next], h.start).Entry
	}
	if t.open.role == roleNarration && h.role != roleMetadata && t.c.form == Line {
		t.open.role = roleOther
	}
	if t.close(h.start, h.role); h.end-h.start > len("Observation 10: ") {
		label := t.c
		label.role, label.form = roleOther, Line
		t.emit(h.start, h.end, &label)
	}
	if t.start, t.open = h.end, o; o.role == roleOther && t.c.form != Line {
		t.open.role = t.c.role
	}
}

// takeYAML labels a value that starts in the line at text[at], and returns where to read on.
func (t *transcript) takeYAML(at int, v heading) int {
	t.close(v.start, noRole)
	value, next := t.c, ascii.LineEnd(t.text, v.end-1)
	value.field = readYAMLLine(t.text, at).key
	t.emitRole(v.start, v.end, v.role, &value)
	if t.start = v.end; !ofTool(t.open.role) {
		t.open = opening{role: roleOther, style: t.open.style, framed: t.open.framed}
	}
	if next == len(t.text) && hidden(v.role) && strings.Contains(t.text[at:v.end], "\n") { // it may go on in the next block
		t.start, t.open.role = next, v.role
		t.emit(v.end, next, &t.c)
	}
	return next
}

// headingOn returns the heading of the line text[at:next], if it has one that ends the open section.
func (t *transcript) headingOn(at, next int) (h heading, o opening, ok bool) {
	inPrompt := t.open.role == roleSystem
	h, isTitle := titleAt(t.text[:next], at, t.c.form)
	if isTitle && inPrompt && h.role != roleUser && h.role != roleAnswer {
		return h, o, false // a prompt has headings of its own
	}
	if ok = isTitle; !ok {
		h, ok = headingAt(t.text[:next], at, t.c.form != Line && t.c.role == roleOther && at == t.start)
	}
	isEntry := ok && h.start == h.end
	if ok && !isTitle && t.c.form == Line && t.text[at] == '[' && strings.TrimSpace(t.text[h.end:next]) == "" { // "[System Prompt]" is a title
		if h, o, ok := t.pairedOn(at, next); ok {
			return h, o, true
		}
	}
	if t.c.form == Line && (!ok || isEntry) {
		if frame, found := t.frameOn(at, next); found {
			h, ok, o.framed = frame, true, frame.role != noRole
			h.role = cmp.Or(h.role, roleOther)
		}
	}
	if t.c.form == Line && (!ok || isEntry && !o.framed) {
		if h, o, ok := t.pairedOn(at, next); ok {
			return h, o, true
		}
	}
	if !ok || h.role == t.open.role && h.start == h.end {
		return h, o, false
	}
	o.role, o.titled = h.role, isTitle || o.framed
	o.style, o.loose = styleOf(t.text[at:next], isTitle, o.framed)
	isPromptsOwn := inPrompt && o.loose && !isEntry && (o.style == "" || t.open.style != o.style && t.open.style != anyStyle || isTitle && h.role != roleUser)
	return h, o, !isPromptsOwn || h.role == roleSystem && t.open.style == "" && o.style != ""
}

// frameOn returns the frame on a line, which has no role if it only ends the open section.
// Any frame ends a section that one began, unless that is a prompt, which has frames of its own.
func (t *transcript) frameOn(at, next int) (heading, bool) {
	f, found := frameAt(t.text[:next], at)
	if f.role == roleSystem && !headsPrompt(t.text, at, next) || f.role == roleOther && !t.open.framed && t.open.style != anyStyle {
		f.role = noRole
	}
	if f.role != noRole && (t.open.role != roleSystem || f.role != roleReasoning) {
		return f, true
	}
	return heading{noRole, at, at}, found && t.open.framed && t.open.role != roleSystem && (t.open.style != ruled || !isBulleted(t.text[at:next]))
}

// close labels the open section, which stops at end before one with the role next.
func (t *transcript) close(end int, next role) {
	start := min(t.start, end)
	if t.open.loose && t.c.form == Line && !sealed(t.open.role) && strings.ContainsAny(t.text[start:end], "{=") {
		t.open.role = roleOther // so that what is printed there is read
	}
	if t.open.titled && hidden(t.open.role) {
		t.emitRole(start, end, t.open.role, &t.c)
	} else {
		t.section(start, end, &t.c, t.open.role, next)
	}
}
