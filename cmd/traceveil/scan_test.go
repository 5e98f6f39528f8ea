package main

import (
	"strings"
	"testing"
)

func TestScanGuardsAFolder(t *testing.T) {
	inNewFolder(t, map[string]string{
		"raw/chat.jsonl":   rawChat,
		"mail/notes.log":   "sent to pia.marker@fastmail.com\n",
		"deep/nested.json": strings.Repeat("[", 600) + strings.Repeat("]", 600),
	})
	for _, step := range []struct {
		line, stdin string
		code        int
		says        string
	}{
		{"scan raw", "", 1, "chat.jsonl:1:42"},
		{"scan", rawChat, 1, "stdin:1:42"},
		{"redact raw -o safe", "", 0, ""},
		{"scan safe --html safe/audit.html", "", 0, "1 file. Findings by tier: 0 high"},
		{"scan safe --html safe/audit.html", "", 0, "1 file. Findings by tier: 0 high"},
		{"scan mail", "", 0, "email"},
		{"scan mail --fail-on medium --json", "", 1, `"kind": "email"`},
		{"scan deep", "", 1, "could not be scanned"},
		{"scan raw --html raw/chat.jsonl", "", 2, "will not be overwritten"},
		{"scan absent", "", 2, "absent"},
	} {
		code, stdout, stderr := invoke(t, step.stdin, step.line)
		if all := stdout + stderr; code != step.code || !strings.Contains(all, step.says) || strings.Contains(all, "marker") {
			t.Errorf("%s: exit %d\n%s", step.line, code, all)
		}
	}
}
