package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
)

// Prompts and thoughts quote transcripts. These are the ways to tell that a label is one of their own lines.

// A markup is the tag or the template around a prompt or a thought.
type markup struct {
	template
	size   int  // of what opens it, since a tag's open is only its name
	endsBy bool // it counts only with its close
}

// markupAt returns the markup that s, which starts with '<', opens in text of a role.
func markupAt(s string, c *context, within role) (markup, bool) {
	spoken := within == roleOther || within == roleAnswer
	if t := templateAt(s); t != nil {
		return markup{*t, len(t.open), !spoken || t.needsClose()}, t.close != "</details>" && (!sealed(within) || c.form == Line)
	}
	i, size, closing := tagAt(s)
	if i < 0 || closing || !hidden(tags[i].role) || isSetting(s) || c.form != Line && !tags[i].applies(within, false) {
		return markup{}, false
	}
	t := tags[i]
	return markup{template{s[:1+len(t.name)], "</" + t.name + ">", t.role}, size, !spoken || t.role != roleReasoning}, true
}

// noteMarkup notes the markup that the line text[at:next] leaves open, if [Parser.tagged] will hide what follows it.
func (t *transcript) noteMarkup(at, next int) {
	for line := at; ; at++ {
		n := strings.IndexByte(t.text[at:next], '<')
		if at += n; n < 0 {
			return
		}
		m, ok := markupAt(t.text[at:next], &t.c, t.open.role)
		if !ok || isQuote(t.text, at-1) || isMentioned(t.text, at, at+m.size) {
			continue
		}
		switch body, closed, reopens := m.body(t.text[at+m.size:]); {
		case closed && at+m.size+len(body) < next:
			at += m.size + len(body)
			continue
		case closed:
			t.until, t.closes = m.close, true
		case !reopens && !m.endsBy && (at == line || strings.Trim(t.text[at+m.size:next], "\r\n") == ""):
			t.until, t.closes = m.close, false
		}
		return
	}
}

// entryAfter returns where the first log entry after the first line of s starts, or len(s).
func entryAfter(s string) int {
	at := ascii.LineEnd(s, 0)
	for at < len(s) && logline.PrefixOf(s, at).Entry < logline.Likely {
		at = ascii.LineEnd(s, at)
	}
	return at
}

// inMarkup reports whether the line text[at:next] is inside open markup. If that may
// have been cut short, a log entry ends it.
func (t *transcript) inMarkup(at, next int) bool {
	n := strings.Index(t.text[at:next], t.until)
	if n < 0 {
		if !t.closes && logline.PrefixOf(t.text[:next], at).Entry == logline.Sure {
			t.until = ""
		}
		return t.until != ""
	}
	if t.until = ""; hidden(t.open.role) { // an earlier block opened it
		t.emitRole(t.start, at+n, t.open.role, &t.c)
		t.start, t.open = at+n, opening{role: roleOther}
	}
	t.noteMarkup(at+n, next)
	return true
}

// promptEnd returns where the next heading stands that is set as a prompt's own is, if that one
// starts the user's turn and no log entry is before it. Otherwise it returns at.
func (t *transcript) promptEnd(at int) int {
	for from, next := at, 0; from >= t.looked && from < min(len(t.text), at+maxPrinted); from = next {
		t.looked, next = from, ascii.LineEnd(t.text, from)
		h, o, ok := t.headingOn(from, next)
		if ok && o.style == t.open.style && h.role == roleUser {
			return from
		} else if ok && (o.style == t.open.style || logline.PrefixOf(t.text, from).Entry == logline.Sure) {
			break
		}
	}
	return at
}

// inExample reports whether a label on the line at text[at] is in the paragraph that
// follows a prompt's "Use this format:".
func (t *transcript) inExample(at int) bool {
	if at >= t.example {
		if lead := t.lineAbove(at); !strings.HasSuffix(lead, ":") && !strings.HasSuffix(lead, "：") || !ascii.HasAnyPart(lead, "this format", "ing format", "Format", "FORMAT", "xample", "XAMPLE", "格式", "示例") {
			return false
		}
		for t.example = at; strings.TrimSpace(t.text[t.example:ascii.LineEnd(t.text, t.example)]) != ""; {
			t.example = ascii.LineEnd(t.text, t.example)
		}
	}
	return true
}

// fences reports whether the divider at text[at] is one of two that a prompt puts around a passage.
func (t *transcript) fences(at int) bool {
	lead, closes := t.lineAbove(at), t.open.fenced
	t.open.fenced = !closes && (strings.HasSuffix(lead, ":") || strings.HasSuffix(lead, " below."))
	return closes || t.open.fenced
}

// lineAbove returns the end of the open section's last words before text[at].
func (t *transcript) lineAbove(at int) string {
	above := strings.TrimRight(t.text[min(t.start, at):at], ascii.Spaces)
	above = above[max(0, len(above)-2*maxWord):]
	return above[strings.LastIndexByte(above, '\n')+1:]
}

// isOwn reports whether the heading on the line text[at:next] is only a line of the open prompt or thought.
func (t *transcript) isOwn(h heading, o opening, at, next int) bool {
	switch {
	case !hidden(t.open.role):
		return false
	case h.start < h.end:
		return t.open.role == roleSystem && o.style == "" && !logline.PrefixOf(t.text[:next], at).Logged && t.inExample(at)
	case strings.HasPrefix(t.text[at:], divider):
		return t.open.role == roleSystem && strings.Trim(t.text[at:next], "-\r\n") == "" && t.fences(at)
	}
	if t.open.entry != logline.None && (t.open.role == roleSystem || t.open.titled) && !t.open.filled { // the text is an entry of its own, after its heading's
		t.open.filled = true
		if strings.TrimSpace(t.text[t.start:at]) == "" {
			return true
		}
	}
	entry := logline.PrefixOf(t.text[:next], at).Entry // one that is in doubt must be like the heading's
	return entry != t.open.entry && (entry == logline.Maybe || entry == logline.Likely && t.open.style != anyStyle)
}
