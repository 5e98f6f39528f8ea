package format

import "strings"

// labels start the sections of ReAct, LangChain and CrewAI logs. A label is
// followed by an optional number and a colon, and its section runs to the next.
var labels = func() map[string]role {
	byName := map[string]role{}
	for role, names := range map[role]string{
		roleUser:          "Question,Human,User,Task,问题,用户",
		roleSystem:        "System prompt,System Prompt,SYSTEM PROMPT,System message,System,系统提示,系统提示词",
		roleReasoning:     "Thought,THOUGHT,Thoughts,Thinking,Reasoning,Reflection,Reflections,Internal reasoning,思考,想法,推理",
		roleMetadata:      "Action,ACTION,Using Tool,Using tool,行动,动作",
		roleToolArguments: "Action Input,Tool Input,Tool Args,Invoking,Code,行动输入,动作输入",
		roleToolResult:    "Observation,OBSERVATION,Tool Output,观察,观察结果",
		roleAnswer:        "Final Answer,Final answer,FINAL ANSWER,Final Output,Answer,Assistant,AI,最终答案,最终回答",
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

func hasThought(s string) bool {
	for _, label := range [...]string{"Thought", "THOUGHT"} {
		for rest := s; ; {
			before, after, ok := strings.Cut(rest, label)
			if !ok {
				break
			}
			if (before == "" || before[len(before)-1] == '\n') && strings.HasPrefix(strings.TrimLeft(after[:min(len(after), 6)], " 0123456789"), ":") {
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
	for range 8 {
		word, _, ok := strings.Cut(s[at:min(len(s), at+60)], " ")
		if !ok || word == "" {
			break
		}
		level, _, _ := strings.Cut(strings.Trim(word, "[]"), ":")
		isLevel := level != "" && class[level[0]]&upper != 0 && logLevels[level]
		stamp := word[0] == '[' || class[word[0]]&digit != 0 && len(word) >= 8 && strings.Trim(word, "0123456789-:./,+TZ") == ""
		logger := levelled && class[word[0]]&upper == 0 && strings.ContainsAny(word, ".:-|")
		if !isLevel && !stamp && !logger {
			break
		}
		levelled = levelled || isLevel
		at = skipDecoration(s, at+len(word))
	}
	return at, levelled
}

// A heading is a label found in the text.
type heading struct {
	role       role
	start, end int
}

// headingAt reads the label of the line s[from:], which ends s.
func headingAt(s string, from int) (heading, bool) {
	if h, ok := bannerAt(s, from); ok {
		return h, true
	}
	at, levelled := skipLogPrefix(s, skipDecoration(s, from))
	rest := s[at:min(len(s), at+32)]
	for _, colon := range [...]string{":", "："} {
		name, _, ok := strings.Cut(rest, colon)
		if role := labels[strings.TrimRight(name, " \u00a00123456789*")]; ok && role != noRole {
			end := skipDecoration(s, at+len(name)+len(colon))
			if name != "System" || strings.Count(s[end:], " ") >= 4 {
				return heading{role, from, end}, true
			}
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

// banners are the other ways in which a printed conversation says who speaks.
var banners = []struct{ before, after string }{{"[", "] "}, {"role: ", "\n"}, {"role: ", "\r"}, {"= ", " Message "}}

// bannerAt reads "[system] ", YAML's "- role: system" or LangChain's "=== System Message ===".
func bannerAt(s string, from int) (heading, bool) {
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
func (p *Parser) labelled(start, end int, outer *context, role role) role {
	s := outer.src.text[:end]
	c := *outer
	if role == noRole {
		role = roleOther
	}
	for at, next, feed := start, 0, start; at < end; at = next {
		if feed <= at {
			feed = LineEnd(s, at)
		}
		next = feed
		if n := strings.IndexByte(s[at:feed], '\r'); n >= 0 && at+n+2 < feed { // a line may end with a return alone
			next = at + n + 1
		}
		h, ok := headingAt(s[:next], at)
		if !ok || h.role == role && h.start == h.end {
			continue
		}
		if role == roleNarration && h.role != roleMetadata && outer.form == Line {
			role = roleOther
		}
		p.section(min(start, h.start), h.start, &c, role, h.role)
		label := c
		label.role, label.form = roleOther, Line
		if h.end-h.start > len("Observation 10: ") {
			p.emit(h.start, h.end, &label)
		}
		if start, role = h.end, h.role; role == roleOther && outer.form != Line {
			role = outer.role
		}
	}
	p.doc.Open = ""
	p.section(start, end, &c, role, noRole)
	if p.doc.Open != "" {
		return roleNamed(p.doc.Open)
	}
	return role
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
