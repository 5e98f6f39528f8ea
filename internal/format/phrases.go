package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
)

// A phrase ends the few words with which a log entry brings in a prompt or a thought.
type phrase struct {
	end   string
	role  role
	plain bool // it can mean nothing else, so it counts outside a log entry too
}

var phrases = byEnding([]phrase{
	{"system prompt", roleSystem, true}, {"system_prompt", roleSystem, false}, {"systemprompt", roleSystem, false}, {"sys prompt", roleSystem, true},
	{"system message", roleSystem, false}, {"system instruction", roleSystem, true}, {"system instructions", roleSystem, true},
	{"developer message", roleSystem, true}, {"developer prompt", roleSystem, true}, {"agent instructions", roleSystem, false},
	{"reasoning", roleReasoning, false}, {"thinking", roleReasoning, false}, {"thought", roleReasoning, false}, {"thoughts", roleReasoning, false},
	{"reasoning content", roleReasoning, true}, {"reasoning_content", roleReasoning, false}, {"thinking content", roleReasoning, true}, {"reasoning summary", roleReasoning, true},
	{"chain of thought", roleReasoning, true}, {"thought process", roleReasoning, false}, {"inner monologue", roleReasoning, true},
})

func byEnding(all []phrase) (table [256][]phrase) {
	for _, p := range all {
		table[endingOf(p.end)] = append(table[endingOf(p.end)], p)
	}
	return table
}

// endingOf mixes the last two letters of s, whatever their case.
func endingOf(s string) byte { return (ascii.At(s, len(s)-2)|0x20)*27 + (ascii.At(s, len(s)-1) | 0x20) }

const maxPhraseLabel = 64

// phraseAt reads a label such as "Planner's thoughts:" at s[at], in the line s[from:]. Outside a log entry
// it must be one that prose would not have: that, "PLANNER THOUGHTS:", "Planner(thought):" or a plain phrase alone.
func phraseAt(s string, from, at int, logged bool) (heading, bool) {
	name, _, ok := strings.Cut(s[at:min(len(s), at+maxPhraseLabel)], ":")
	if ok {
		if h, found := labelledBy(name, s, from, at, logged); found {
			return h, true
		}
	}
	if name, _, ok = strings.Cut(name, "="); ok && logged && strings.HasSuffix(name, " ") && strings.Count(name, " ") > 1 {
		return labelledBy(name, s, from, at, logged)
	}
	return heading{}, false
}

// labelledBy is phraseAt for the words, name, that stand at s[at] before a colon or an equals sign.
func labelledBy(name, s string, from, at int, logged bool) (heading, bool) {
	end := logline.SkipDecoration(s, at+len(name)+1)
	if n := ascii.Span(name, ascii.Bare); n > 0 && n < len(name) && name[n] == '(' && ascii.Is(name[0], ascii.Upper) { // not code, nor a commit's "fix(reasoning):"
		key, _, _ := strings.Cut(name[n+1:], ")")
		if r := keyRules[normal(key)]; r.role == roleReasoning || ofTool(r.role) || r.is&final != 0 || key == "tool_name" {
			return heading{max(r.role, roleOther), from, end}, true
		}
	}
	_, what, _ := strings.Cut(name, "'")
	logged = logged || strings.HasPrefix(s[end:], "You are ") || what == "s thoughts" && strings.Count(name, " ") <= 1 || strings.HasSuffix(name, " THOUGHTS") && name != "FINAL THOUGHTS"
	role, least := phraseEnding(strings.TrimRight(name, " *"), logged), 2 // not "thinking: enabled"
	if role == noRole {                                                   // "System prompt (412 chars)", "System prompt for the planner"
		words, _, _ := strings.Cut(name, " (")
		words, _, _ = strings.Cut(words, " for ")
		role, least = phraseEnding(words, logged), minSentence
	}
	if role == noRole || ascii.HasAnyPart(name, `{"`, "{'") || strings.Count(name, `"`)%2 == 1 { // the words are in a string
		return heading{}, false
	}
	return heading{role, from, end}, strings.Count(s[end:], " ") >= least || strings.TrimSpace(s[end:]) == ""
}

// phraseEnding returns the role of the phrase that words end in.
func phraseEnding(words string, logged bool) role {
	for _, p := range phrases[endingOf(words)] {
		if n := len(words) - len(p.end); n >= 0 && words[n]|0x20 == p.end[0] && strings.EqualFold(words[n:], p.end) && (logged || p.plain && n == 0) {
			return p.role
		}
	}
	return noRole
}

// broughtIn returns the role that a string's opening phrase gives it, if the string is a log entry's message.
func broughtIn(s string) role {
	if strings.IndexByte(s[:min(len(s), 2*maxPhraseLabel)], ':') < 0 {
		return noRole
	}
	line := s[:ascii.LineEndWithin(s, 0, maxHead)]
	if h, ok := phraseAt(line, 0, logline.PrefixOf(line, 0).End, true); ok && hidden(h.role) &&
		!ascii.HasAnyPart(strings.ToLower(line[:h.end]), "failed to", "invalid", "cannot", "could not", "unable to", "error loading", "error reading") {
		return h.role
	}
	return noRole
}

// hasPhrase reports whether a string, under a key, brings in a prompt or, if it is a logger's message, a thought.
func (p *Parser) hasPhrase(field, s string) bool {
	r := broughtIn(s)
	return r == roleSystem || r == roleReasoning && (field == "body" || fragmentKeys[field] == holdsEntry && p.doc.IsEntry())
}

// loggedShape returns the shape of a log entry whose message, such as "system prompt built", names a prompt or a thought.
func loggedShape(message string) *shape {
	if len(message) > maxPhraseLabel {
		return nil
	}
	message = strings.TrimSuffix(strings.TrimSuffix(message, ":"), ".")
	role := phraseEnding(message, true)
	if last := strings.LastIndexByte(message, ' '); role == noRole && last > 0 && phraseEnding(message[:last], true) == roleSystem {
		role = roleSystem
	}
	switch role {
	case roleSystem:
		return logsPrompt
	case roleReasoning:
		return logsThought
	}
	return nil
}

// loggedRole is loggedShape for a field of logfmt. It returns the role of the key that follows the text before.
func loggedRole(before, key string) role {
	if _, ok := logsPrompt.fields[key]; !ok {
		return noRole
	}
	before = before[max(0, len(before)-maxHead):]
	_, message, _ := strings.Cut(before[strings.LastIndexByte(before, '\n')+1:], `msg="`)
	message, _, _ = strings.Cut(message, `"`)
	if s := loggedShape(message); s != nil {
		return s.fields[key].role
	}
	return noRole
}
