package format

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// labels start the sections of ReAct, LangChain and CrewAI logs. A label is
// followed by an optional number and a colon, and its section runs to the next.
var labels = func() map[string]role {
	byName := map[string]role{}
	for role, names := range map[role]string{
		roleUser:          "Question,Human,User,USER,User message,Task,问题,用户",
		roleSystem:        "System prompt,System Prompt,SYSTEM PROMPT,System message,System,SYSTEM,系统提示,系统提示词",
		roleReasoning:     "Thought,THOUGHT,Thoughts,Thinking,THINKING,Reasoning,REASONING,Reflection,Reflections,Internal reasoning,思考,想法,推理",
		roleMetadata:      "Action,ACTION,Using Tool,Using tool,行动,动作",
		roleToolArguments: "Action Input,Tool Input,Tool Args,Invoking,Code,行动输入,动作输入",
		roleToolResult:    "Observation,OBSERVATION,Tool Output,观察,观察结果",
		roleAnswer:        "Final Answer,Final answer,FINAL ANSWER,Final Output,Answer,Assistant,ASSISTANT,AI,最终答案,最终回答",
		roleOther:         "Agent,Previous Trial",
	} {
		for name := range strings.SplitSeq(names, ",") {
			byName[name] = role
		}
	}
	return byName
}()

var logLevels = map[string]bool{
	"TRACE": true, "DEBUG": true, "INFO": true, "NOTICE": true, "WARN": true, "WARNING": true, "ERROR": true, "FATAL": true, "CRITICAL": true,
}

// hasLabels reports whether a string, whose role is given, is a transcript with a prompt or a thought in it.
func hasLabels(s string, role role) bool {
	if strings.HasPrefix(s, "System: ") || strings.HasPrefix(s, fieldOpen) {
		return true
	}
	if role == roleOther && s[0] >= 'R' && s[0] <= 'T' {
		if name, _, ok := strings.Cut(s[:min(len(s), 16)], ":"); ok && hidden(labels[name]) {
			return true
		}
	}
	return hasThought(s, role == roleOther)
}

// hasThought looks for the label at the start of a line or, in a log entry, after the logger's prefix.
func hasThought(s string, logged bool) bool {
	for _, label := range [...]string{"Thought", "THOUGHT"} {
		for rest := s; ; {
			before, after, ok := strings.Cut(rest, label)
			if !ok {
				break
			}
			starts := before == "" || before[len(before)-1] == '\n'
			if !starts && logged && len(rest) == len(s) {
				at, _ := skipLogPrefix(s, 0)
				starts = at == len(before)
			}
			if starts && strings.HasPrefix(strings.TrimLeft(after[:min(len(after), 6)], " 0123456789"), ":") {
				return true
			}
			rest = after
		}
	}
	return false
}

// skipDecoration returns the offset of the first byte from at that is not
// space, a colour code, a box's border or Markdown emphasis.
func skipDecoration(s string, at int) int {
	for at < len(s) {
		switch c := s[at]; {
		case c == ' ' || c == '\t' || c == '#' || c == '*' || c == '>':
			at++
		case c == 0x1b && ColourCode(s[at:]) > 0:
			at += ColourCode(s[at:])
		case c == 0xE2 && at+2 < len(s) && (s[at+1] == 0x94 || s[at+1] == 0x95):
			at += 3
		default:
			return at
		}
	}
	return at
}

// skipLogPrefix returns the offset after a logger's time, level and name, and
// whether there was a level: a line with one is a new entry.
func skipLogPrefix(s string, at int) (int, bool) {
	levelled := false
	from := at
	at = skipCollector(s, at)
	for range 10 {
		word, _, ok := strings.Cut(s[at:min(len(s), at+60)], " ")
		if !ok || word == "" {
			break
		}
		if word == "|" && at > from { // Loguru's
			at = skipDecoration(s, at+1)
			continue
		}
		level, _, _ := strings.Cut(strings.Trim(word, "[]"), ":")
		isLevel := level != "" && class[level[0]]&upper != 0 && logLevels[level]
		stamp := word[0] == '[' || class[word[0]]&digit != 0 && len(word) >= 8 && strings.Trim(word, "0123456789-:./,+TZ") == ""
		logger := levelled && class[word[0]]&upper == 0 && strings.ContainsAny(word, ".:-|") && word != "reasoning:" && word != "thinking:" && word != "thought:" && word != "system_prompt:"
		if !isLevel && !stamp && !logger {
			break
		}
		levelled = levelled || isLevel
		at = skipDecoration(s, at+len(word))
	}
	return at, levelled
}

// skipCollector returns the offset after what syslog, Kubernetes or Compose puts before a program's line.
func skipCollector(s string, at int) int {
	head := s[at:min(len(s), at+80)]
	if len(head) < 16 {
		return at
	}
	n := 0
	switch {
	case head[3] == ' ' && head[6] == ' ' && head[9] == ':' && head[12] == ':': // Jan  2 10:00:00 host program[1]:
		n = strings.Index(head, ": ") + 1
	case head[10] == 'T' && head[4] == '-': // 2027-01-02T10:00:00Z stdout F
		if stamp, rest, _ := strings.Cut(head, " "); strings.HasPrefix(rest, "stdout F ") || strings.HasPrefix(rest, "stderr F ") {
			n = len(stamp) + len(" stdout F")
		}
	case class[head[0]]&lower != 0: // agent-1  |
		name := span(head, bareChar)
		if c, bar := peek(head, name); c == '|' && bar > name && class[head[name-1]]&digit != 0 {
			n = bar + 1
		}
	}
	if n == 0 {
		return at
	}
	return skipDecoration(s, at+n)
}

// A heading is a label found in the text.
type heading struct {
	role       role
	start, end int
}

// fieldOpen starts the name of a field in DSPy's prompts and answers.
const fieldOpen = "[[ ## "

// titleAt reads a line, s[from:], that is only a heading: Markdown's "## System",
// DSPy's "[[ ## reasoning ## ]]" or AutoGen's "---------- ThoughtEvent (name) ----------".
// Its section is all of one role, where a ReAct thought may run on into an action.
func titleAt(s string, from int, form Form) (heading, bool) {
	line, h := s[from:], heading{roleOther, from, len(s)}
	switch c := line[0]; {
	case c == '[' && strings.HasPrefix(line, fieldOpen):
		name, _, ok := strings.Cut(line[len(fieldOpen):min(len(line), maxWord)], " ## ]]")
		if r := ruleFor(normal(strings.TrimRight(name, "0123456789"))); sealed(r.role) {
			h.role = r.role
		}
		h.end = from + len(fieldOpen) + len(name) + len(" ## ]]")
		return h, ok
	case form != Line || len(line) > maxWord:
	case c == '-' && strings.HasPrefix(line, "---------- "):
		name, _, _ := strings.Cut(line[len("---------- "):], " ")
		if s := shapes[normal(name)]; s != nil && hidden(s.role) {
			h.role = s.role
		}
		return h, strings.HasSuffix(strings.TrimSpace(line), ") ----------")
	case c == '#' || c == '*' || c == '_':
		name, _, _ := strings.Cut(line, " (")
		h.role = titles[strings.ToLower(strings.TrimFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }))]
		return h, h.role != noRole && (c == '#' || strings.HasPrefix(line[1:], "*")) && !strings.Contains(name, ":")
	}
	return h, false
}

var titles = map[string]role{
	"system": roleSystem, "system prompt": roleSystem, "system message": roleSystem,
	"user": roleUser, "human": roleUser, "assistant": roleAnswer, "final answer": roleAnswer,
	"thinking": roleReasoning, "reasoning": roleReasoning, "thought process": roleReasoning,
}

// headingAt reads the label of the line s[from:], which ends s.
func headingAt(s string, from int) (heading, bool) {
	if h, ok := bannerAt(s, from); ok {
		return h, true
	}
	at, levelled := skipLogPrefix(s, skipDecoration(s, from))
	if h, ok := tagInPrefix(s, from, at); ok {
		return h, true
	}
	at = skipEmoji(s, at)
	rest := s[at:min(len(s), at+32)]
	for _, colon := range [...]string{":", "："} {
		name, _, ok := strings.Cut(rest, colon)
		if !ok {
			continue
		}
		if role := labels[strings.TrimRight(name, " \u00a00123456789*")]; role != noRole {
			end := skipDecoration(s, at+len(name)+len(colon))
			if name != "System" && name != "SYSTEM" || strings.Count(s[end:], " ") >= 4 {
				return heading{role, from, end}, true
			}
		}
	}
	if levelled {
		if h, ok := phraseAt(s, from, at); ok {
			return h, true
		}
	}
	switch border := s[from:at]; {
	case strings.HasPrefix(rest, "Entering new "): // the first thought has no label
		return heading{roleNarration, from, len(s)}, true
	case strings.Contains(border, "╭"):
		title, _, _ := strings.Cut(strings.ReplaceAll(rest, "─", "\x1b"), "\x1b")
		if role := labels[strings.TrimSpace(title)]; sealed(role) {
			return heading{role, from, len(s)}, true
		}
		return heading{roleOther, from, from}, true
	case levelled, strings.Contains(border, "╰"), strings.HasPrefix(rest, "Finished chain"), strings.HasPrefix(rest, "-----------"):
		return heading{roleOther, from, from}, true
	}
	return heading{}, false
}

// skipEmoji returns the offset after the pictures that s[at:] starts with.
func skipEmoji(s string, at int) int {
	for at < len(s) && s[at] >= 0xE2 {
		r, size := utf8.DecodeRuneInString(s[at:])
		if r != '\uFE0F' && (r < 0x2600 || !unicode.Is(unicode.So, r)) {
			break
		}
		at = skipDecoration(s, at+size)
	}
	return at
}

// tagInPrefix reads a label such as "[THOUGHT]" at the end of a logger's prefix, s[from:at].
func tagInPrefix(s string, from, at int) (heading, bool) {
	if strings.IndexByte(s[from:at], '[') < 0 {
		return heading{}, false
	}
	open := from + strings.LastIndexByte(s[from:at], '[') + 1
	if open == len(s) || s[open] < 'R' || s[open] > 'T' {
		return heading{}, false
	}
	name, _, ok := strings.Cut(s[open:min(len(s), open+20)], "]")
	role := labels[name]
	return heading{role, from, open + len(name) + 1}, ok && hidden(role) && !strings.EqualFold(name, "system")
}

// phrases end the few words with which a log entry brings in a prompt or a thought.
var phrases = []struct {
	end  string
	role role
}{
	{"system prompt", roleSystem}, {"system_prompt", roleSystem}, {"system message", roleSystem},
	{"reasoning", roleReasoning}, {"thinking", roleReasoning}, {"thought", roleReasoning}, {"thoughts", roleReasoning},
}

// phraseAt reads a label such as "Planner's thoughts:" at s[at], in the line s[from:].
func phraseAt(s string, from, at int) (heading, bool) {
	name, _, ok := strings.Cut(s[at:min(len(s), at+48)], ":")
	if !ok {
		return heading{}, false
	}
	for _, p := range phrases {
		if n := len(name) - len(p.end); n >= 0 && name[n]|0x20 == p.end[0] && strings.EqualFold(name[n:], p.end) {
			end := skipDecoration(s, at+len(name)+1)
			return heading{p.role, from, end}, strings.Count(s[end:], " ") >= 2 || strings.TrimSpace(s[end:]) == "" // not "thinking: enabled"
		}
	}
	return heading{}, false
}

// banners are the other ways in which a printed conversation says who speaks.
var banners = []struct{ before, after string }{{"[", "] "}, {"= ", " Message "}}

// bannerAt reads "[system] ", "role: system", Aider's "SYSTEM " under a rule, or LangChain's "=== System Message ===".
func bannerAt(s string, from int) (heading, bool) {
	if from > 8 && s[from-2] == '-' && strings.HasSuffix(s[:from], "\n-------\n") {
		if name, _, ok := strings.Cut(s[from:], " "); ok && only(name, upper) && speakers[strings.ToLower(name)] != noRole {
			return heading{speakers[strings.ToLower(name)], from, from + len(name)}, true
		}
	}
	if name, ok := strings.CutPrefix(s[from:], "role: "); ok { // an indented one is YAML's
		role := speakers[strings.TrimSpace(name)]
		return heading{role, from, len(s)}, role != noRole
	}
	line := strings.TrimLeft(s[from:], " -")
	if strings.HasPrefix(line, "==") {
		line = line[len(line)-len(strings.TrimLeft(line, "="))-1:]
	}
	for _, b := range banners {
		rest, ok := strings.CutPrefix(line, b.before)
		if !ok {
			continue
		}
		name := rest[:span(rest, letter)]
		if role := speakers[strings.ToLower(name)]; role != noRole && strings.HasPrefix(rest[len(name):], b.after) &&
			(b.before != "[" || role != roleSystem || strings.Count(rest, " ") >= 5) { // not "[system] started"
			end := len(s) - len(strings.TrimLeft(rest[len(name)+len(b.after):], "= "))
			return heading{role, from, end}, true
		}
	}
	return heading{}, false
}

var speakers = map[string]role{
	"system": roleSystem, "user": roleUser, "human": roleUser, "assistant": roleAnswer, "ai": roleAnswer,
}

// labelled labels text in sections, the first of which has the given role. It
// returns the role of the last.
func (p *Parser) labelled(start, end int, outer *context, open role) role {
	s := outer.src.text[:end]
	c := *outer
	if open == noRole {
		open = roleOther
	}
	var keys yamlKeys
	titled := false
	finish := func(end int, next role) {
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
		if !ok || h.role == open && h.start == h.end {
			continue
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
		if start, open, titled = h.end, h.role, isTitle; open == roleOther && outer.form != Line {
			open = outer.role
		}
	}
	p.doc.Open = ""
	finish(end, noRole)
	if p.doc.Open != "" {
		return roleNamed(p.doc.Open)
	}
	return open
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
		for _, stop := range [...]string{"</think>", "```", "<code>", `"action":`} {
			n := strings.Index(s[start:], stop)
			if stop == `"action":` && n >= 0 {
				n = strings.LastIndexByte(s[start:start+n], '{')
			}
			if n < 0 {
				continue
			}
			p.emit(start, start+n, &inner)
			start, inner.role = start+n, roleToolArguments
			if stop == "</think>" || strings.Contains(s[start:min(end, start+60)], `"action":`) {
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
	p.doc.Calls = append(p.doc.Calls, c.scope)
	args.scope, args.role = c.scope, roleOther
	p.emit(start, start+length, args)
	if args.role = roleToolArguments; scope.Tool == "Finish" {
		args.role, args.final = roleAnswer, true
	}
	return start + length
}
