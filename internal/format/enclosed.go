package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
)

// Prompts and thoughts quote transcripts. These are the ways to tell that a label is one of their own lines.

// markupAt returns the markup around the prompt or thought that s, which starts with '<', opens.
// Of a tag it leaves out what follows the name.
func markupAt(s string) (open, close string) {
	if t := templateAt(s); t != nil {
		return t.open, t.close
	}
	if i, _, closing := tagAt(s); i >= 0 && !closing && hidden(tags[i].role) && !isSetting(s) {
		return s[:1+len(tags[i].name)], "</" + tags[i].name + ">"
	}
	return "", ""
}

// noteMarkup notes the markup that the line text[at:next] leaves open, unless it is only being talked about.
func (t *transcript) noteMarkup(at, next int) {
	for line := at; ; at++ {
		n := strings.IndexByte(t.text[at:next], '<')
		if at += n; n < 0 {
			return
		}
		open, close := markupAt(t.text[at:next])
		if open == "" || isQuoted(t.text, at) {
			continue
		}
		body, _, reopens := strings.Cut(t.text[at+len(open):], open)
		switch n := strings.Index(body, close); {
		case n >= 0 && at+len(open)+n < next:
			at += len(open) + n
			continue
		case n >= 0:
			t.until, t.closes = close, true
		case !reopens && (at == line || strings.Trim(t.text[at+len(open):next], ">\r\n ") == ""):
			t.until, t.closes = close, false
		}
		return
	}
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
// starts the user's turn. Otherwise it returns at.
func (t *transcript) promptEnd(at int) int {
	for from := at; from >= t.looked && from < min(len(t.text), at+maxPrinted); from = ascii.LineEnd(t.text, from) {
		t.looked = from
		h, o, ok := t.headingOn(from, ascii.LineEnd(t.text, from))
		if ok && o.style == t.open.style && h.role == roleUser {
			return from
		} else if ok && o.style == t.open.style {
			break
		}
	}
	return at
}

// inExample reports whether a label on the line at text[at] is in the paragraph that
// follows a prompt's "Use this format:".
func (t *transcript) inExample(at int) bool {
	if at >= t.example {
		if lead := strings.TrimRight(t.text[min(t.start, at):at], ascii.Spaces); !strings.HasSuffix(lead, ":") && !strings.HasSuffix(lead, "：") {
			return false
		}
		for t.example = at; strings.TrimSpace(t.text[t.example:ascii.LineEnd(t.text, t.example)]) != ""; {
			t.example = ascii.LineEnd(t.text, t.example)
		}
	}
	return true
}
