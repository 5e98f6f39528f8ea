package pipeline

import (
	"strings"

	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/trace"
)

const keyEdge = "PRIVATE KEY-----"

// continueKey follows a private key that is logged one line to a record.
func (s *Stream) continueKey(it *item) {
	for i := range it.doc.Segments {
		segment := &it.doc.Segments[i]
		if segment.Role != trace.Other && segment.Role != trace.ToolResult || segment.Form > format.Line {
			continue
		}
		state, text := it.view(segment.Scope).state, segment.Text
		if state.OpenKey != nil && *state.OpenKey == segment.Field {
			if start, end := keyLines(text); start < end {
				it.keyLines = append(it.keyLines, i)
			} else {
				state.OpenKey, s.memory.changed = nil, true
			}
		}
		tail := text[max(0, len(text)-8192):]
		if len(tail) <= len(keyEdge) || segment.Role != trace.Other || strings.IndexByte(tail, 'Y') < 0 || !strings.Contains(tail, keyEdge) {
			continue
		}
		state.OpenKey, s.memory.changed = nil, true
		if at := strings.LastIndex(tail, keyEdge); strings.Contains(tail[max(0, at-24):at], "BEGIN") {
			state.OpenKey = new(strings.Clone(segment.Field))
		}
	}
}

// keyLines returns the range of the lines of base64 that text starts with. Each may have a logger's prefix.
func keyLines(text string) (start, end int) {
	at := 0
	for line := range strings.Lines(text) {
		body := strings.TrimSpace(line)
		token := body[strings.LastIndexAny(body, " \t")+1:]
		if strings.Trim(token, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=") != "" ||
			len(token) < 16 && !strings.HasSuffix(token, "=") && (token != body || len(token)%4 != 0) || token == "" {
			break
		}
		if end == 0 {
			start = at + strings.LastIndex(line, token)
		}
		end, at = at+strings.LastIndex(line, token)+len(token), at+len(line)
	}
	return start, end
}
