package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// A profile is what an object's members say about it.
type profile struct {
	shape *shape
	is    aspect
	event string // the discriminator that made it a fragment

	trace, session, span, service string
	name, tool, id, call          string
	key, label                    string
	members, columns              int
	index                         int
	groups                        map[string]*shape // by prefix, for flattened lists of messages
}

// object labels the members of an object, or of a list of pairs.
func (p *Parser) object(i int, outer *context) {
	c := *outer
	if c.depth++; c.history && p.isTurn(i, &c) {
		c.role, c.plain, c.history = roleOther, noRole, false
	}
	pr := profile{shape: c.shape}
	base := len(p.members)
	p.gather(i, &pr, &c, 0)
	pr.members = len(p.members) - base
	p.enter(&pr, &c)
	members, inTool := p.members[base:], ofTool(c.role)
	for j := range members {
		m := &members[j]
		if inTool || !m.info.harmless {
			p.keySegment(m, i, &c)
		}
		if !p.isInert(m, &c) {
			p.member(m, &pr, &c)
		}
	}
	p.members = p.members[:base]
}

// isTurn reports whether an object is a message with a speaker. A stored fact may
// have a role too but no content, or the type "user", or more to it than its content.
func (p *Parser) isTurn(i int, c *context) bool {
	spoken, filled := false, false
	for k := i + 1; k < int(p.nodes[i].next) && p.nodes[i].kind == kindObject; k = int(p.nodes[k+1].next) {
		info, text := p.keyAt(k, c), p.short(k+1, c)
		spoken = spoken || info.name == "type" && (text == "human" || text == "ai") ||
			(info.name == "role" || info.name == "sender") && (text == "tool" || strings.EqualFold(text, "agent") || speakers[strings.ToLower(text)] != noRole)
		filled = filled || info.rule.is&content != 0
		if info.rule == (rule{}) && slices.ContainsFunc(p.nodes[k+1:min(int(p.nodes[k+1].next), k+maxColumns)], func(n node) bool {
			return n.kind == kindString && strings.Count(c.raw(&n), " ") >= minSentence
		}) {
			return false
		}
	}
	return spoken && filled && c.role == roleMemory
}

// noted are the traits of the members that go into a profile.
const noted = tells | hints | id | toolName | serviceName | position | pairKey | label

// study reads a member that may be a discriminator or an id, or hold some.
func (p *Parser) study(info *keyInfo, value int, pr *profile, c *context, level int) {
	is := info.rule.is
	if c.shape != nil && info.name == "id" {
		is |= c.shape.fields["id"].is
	}
	if is&describes != 0 && level < 2 && p.hasMembers(value, c) {
		p.gather(value, pr, c, level+1)
	}
	if is&annotates != 0 && level == 0 && p.nodes[value].kind == kindObject && p.saysThought(value, c) {
		pr.shape = thought
	}
	if is&columns != 0 && level == 0 && p.isNames(value) {
		pr.columns = value
	}
	if is&streamID != 0 && p.isNames(value) { // LangChain's class path ends in what the object is
		p.tell(p.key("type"), p.short(int(p.nodes[value].next)-1, c), value, pr, c, level)
	}
	if n := &p.nodes[value]; n.kind == kindObject && info.name == "role" { // .NET writes {"Label":"system"}
		value = int(n.next) - 1
	}
	if info.isMessage && level == 0 && pr.shape == nil {
		pr.shape = loggedShape(p.short(value, c))
	}
	if is&noted != 0 || info.flags {
		p.note(info, is, value, pr, c, level)
	}
}

// saysThought reports whether an object's discriminators are those of a thought.
// A hint is not enough, since "model_type" may well be "reasoning".
func (p *Parser) saysThought(i int, c *context) bool {
	var own profile
	for k := i + 1; k < int(p.nodes[i].next); k = int(p.nodes[k+1].next) {
		if info := p.keyAt(k, c); info.rule.is&tells != 0 || info.flags {
			p.tell(info, p.short(k+1, c), k+1, &own, c, 1)
		}
	}
	return own.shape == thought
}

func (p *Parser) note(info *keyInfo, is trait, value int, pr *profile, c *context, level int) {
	text := p.short(value, c)
	if p.nodes[value].kind == kindNumber && info.name == "role" {
		text = p.raw(value, c)
	}
	if is&(tells|hints) != 0 || info.flags {
		p.tell(info, text, value, pr, c, level)
	}
	first := func(dst *string) {
		if *dst == "" && p.nodes[value].kind == kindString {
			*dst = text
		}
	}
	own := level == 0 && !info.dotted
	switch {
	case is&traceID != 0:
		first(&pr.trace)
	case is&sessionID != 0:
		first(&pr.session)
	case is&spanID != 0:
		first(&pr.span)
	case is&serviceName != 0:
		first(&pr.service)
	case is&callID != 0:
		first(&pr.call)
	case is&toolName != 0 && is&tells == 0:
		first(&pr.tool)
	case is&toolName != 0 && own:
		first(&pr.name)
	case is&streamID != 0 && own:
		first(&pr.id)
	case is&pairKey != 0 && own:
		first(&pr.key)
	case is&label != 0 && own && len(text) <= maxWord:
		first(&pr.label)
	case is&position != 0:
		for _, d := range []byte(p.raw(value, c)) {
			pr.index = pr.index*31 + int(d)
		}
	}
}

// tell applies one discriminator.
func (p *Parser) tell(info *keyInfo, text string, value int, pr *profile, c *context, level int) {
	var s *shape
	if text != "" && len(text) <= maxWord && info.rule.is&id == 0 && (info.rule.is&toolName == 0 || info.keyed || strings.Contains(text, ".")) {
		w := p.word(text)
		for _, row := range w.keyed {
			if row.key == info.name {
				s = row.shape
			}
		}
		// A name is free text, and so tells something only if it is an event's dotted name.
		if s == nil && info.rule.is&tells != 0 && (info.rule.is&toolName == 0 || w.dotted) {
			s = w.shape
		}
		if s == nil && info.namesType && (!info.namesStep || titleRole(text) != noRole) {
			s = w.byStem
		}
	}
	if s == nil && info.present != nil && p.isSet(info, text, value) {
		s = info.present
	}
	switch {
	case s == nil || sealed(c.role) && !hidden(s.role) && !c.streamed && s.is&aSecret == 0 && (s != definition || c.field != "function"):
	case info.group != "":
		if level == 0 && s.role != noRole {
			if pr.groups == nil {
				pr.groups = map[string]*shape{}
			}
			pr.groups[info.group] = s
		}
	default:
		if s.is&aFragment != 0 && !s.onlyMarks {
			pr.event = text
		}
		pr.is |= s.is &^ aCall
		if !s.onlyMarks && (pr.shape == nil || s.rank >= pr.shape.rank) {
			pr.shape = s
		}
	}
}

// isSet reports whether a member counts for its key=* row. Text is its value, if that is short.
func (p *Parser) isSet(info *keyInfo, text string, value int) bool {
	switch n := &p.nodes[value]; {
	case text == "true" || text == "True":
		return true
	case n.start >= n.end, n.kind <= kindList && int(n.next) == value+1, n.kind == kindWord && isLiteral(text):
		return false
	}
	// A key that can hold content tells something only when it holds a word.
	return info.rule.role == noRole || text != "" && ascii.All(text, ascii.Base64)
}

// enter applies an object's profile to the context of its members.
func (p *Parser) enter(pr *profile, c *context) {
	if pr.shape != nil {
		pr.is |= pr.shape.is
	}
	c.shape = nil
	c.final = c.final || pr.is&aFinal != 0
	c.step = c.step || pr.is&aStep != 0
	c.subAgent = c.subAgent || pr.is&aSubAgent != 0
	c.index = c.index*1009 + pr.index
	if sealed(c.role) && !c.streamed {
		return
	}
	if pr.is&(aCall|anEvent) == 0 && c.stream == "" {
		c.stream = pr.id
	}
	if pr.is&aFragment != 0 {
		c.streamed, c.event = true, pr.event
	}
	if pr.is&aLogLine != 0 && c.layers == 0 && c.form != Line {
		c.streamed, c.form = true, Line
	}
	if pr.is&anEnd != 0 {
		p.doc.Ends = append(p.doc.Ends, c.stream)
	}
	p.doc.Header = p.doc.Header || pr.is&aHeader != 0 && c.depth == 1
	if p.doc.Header && c.depth <= 2 && len(p.doc.Traces) == 0 { // a header's own id names its session
		pr.session = cmp.Or(pr.session, pr.id)
	}
	p.doc.Final = p.doc.Final || pr.is&aFinal != 0
	p.rescope(pr, c)
}

func (p *Parser) rescope(pr *profile, c *context) {
	if pr.is&(aThread|aCall) == 0 && len(pr.trace)+len(pr.session)+len(pr.span)+len(pr.service)+len(pr.tool)+len(pr.call) == 0 {
		return
	}
	scope := *c.scope
	for i, name := range [...]string{pr.trace, pr.session} {
		if name == "" {
			continue
		}
		if name != p.traces[i] {
			p.traces[i] = strings.Clone(name)
		}
		if name = p.traces[i]; scope.Trace == "" {
			scope.Trace = name
		}
		if recent := p.doc.Traces[max(0, len(p.doc.Traces)-16):]; !slices.Contains(recent, name) {
			p.doc.Traces = append(p.doc.Traces, name)
		}
	}
	scope.Span, scope.Service = cmp.Or(scope.Span, pr.span), cmp.Or(pr.service, scope.Service)
	if pr.is&aThread != 0 {
		p.threads++
		scope.Thread, scope.Tool, scope.Call = p.threads, "", ""
	}
	if pr.is&aCall != 0 {
		scope.Tool = cmp.Or(pr.tool, pr.name, scope.Tool)
		scope.Call = cmp.Or(pr.call, scope.Call, pr.id)
	} else {
		scope.Tool, scope.Call = cmp.Or(scope.Tool, pr.tool), cmp.Or(scope.Call, pr.call)
	}
	if scope == *c.scope {
		return
	}
	named := scope.Tool != c.scope.Tool || scope.Call != c.scope.Call
	c.scope = p.room.scopes.New()
	*c.scope = scope
	if named && (scope.Tool != "" || scope.Call != "") {
		p.doc.addCall(c.scope)
	}
}
