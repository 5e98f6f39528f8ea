// Package evidence picks out of a tool's input or output what an auditor needs, and no
// more: argument names, the program run, paths, the user's own values, status and errors.
package evidence

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/shell"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/trace"
)

// A Span is a range of a text. The words of a command are kept as they are.
type Span = shell.Span

const digits = "0123456789"

// IsMeasure reports whether the number at text[at] is an exit code or a timing, or stands alone as a status or a cost.
func IsMeasure(s *format.Segment, text string, at int) bool {
	return strings.HasSuffix(text[:at], "code ") || strings.HasSuffix(text[:at], "status ") || strings.HasSuffix(text[:at], "took ") ||
		s.Form == format.Number && (statusFields[s.Field] || isCostField(s.Field))
}

var (
	commandFields = wordset.Of("command commands cmd bash_command full_command script keystrokes action")
	statusFields  = wordset.Of("status state ok success is_error isError exit_code exitCode returncode return_code status_code statusCode " +
		"http_status httpStatus type subagent_type interrupted method")
	// outcomeFields say in a result what came of the call.
	outcomeFields = wordset.Of("result outcome decision verdict recommendation code")
	// statuses do so in any field.
	statuses   = wordset.Of("ok pending approved rejected declined denied failed succeeded completed cancelled canceled queued skipped sent confirmed timeout")
	pathFields = wordset.Of("path file_path filePath filename file cwd workdir directory")
)

// Find returns, in the empty slice kept, the parts of a tool's input or output that an auditor needs,
// in order. The view knows what the user said.
func Find(kept []Span, s *format.Segment, view *skill.View) []Span {
	switch {
	case len(s.Text) <= maxLine && isWhole(s, view):
		return append(kept, Span{Start: 0, End: len(s.Text)})
	case s.Role == trace.ToolResult:
		return inResult(kept, s.Text)
	case commandFields[s.Field] && len(s.Text) < 64<<10:
		return inCommand(kept, s.Text, view)
	}
	return paths(kept, s.Text, 0)
}

// isWhole reports whether all of a short value stays.
func isWhole(s *format.Segment, view *skill.View) bool {
	text, prose := s.Text, format.IsProse(s.Text)
	isWord := !prose && len(text) <= 32
	switch {
	case s.Form == format.Key && !prose:
		return !ascii.IsDigit(text[0]) && text[0] != '.' || view.Said(text)
	case s.Role == trace.ToolArguments && s.Field == "method" && text != strings.ToUpper(text): // a technique, unlike GET
	case isWord && statusFields[s.Field], !prose && isID(s.Field, text), IsPath(text):
		return true
	case strings.Contains(text, "\n"):
	case pathFields[s.Field] && strings.Count(text, " ") < 3, IsErrorField(s.Field):
		return true
	case s.Role == trace.ToolArguments && skill.IsNameField(s.Field) && skill.IsLoader(s.Tool):
		return true
	case s.Role == trace.ToolResult && isWord && isCostField(s.Field):
		return true
	case s.Role == trace.ToolResult && isWord && (outcomeFields[s.Field] || statuses[text]) && !swar.HasDigit(text):
		return true
	}
	return view.Said(text)
}

// isCostField reports whether a field holds a timing or a count of tokens.
func isCostField(field string) bool {
	field = strings.ToLower(field)
	return strings.HasSuffix(field, "tokens") || strings.HasSuffix(field, "token_count") ||
		ascii.HasAnyPrefix(strings.TrimPrefix(field, "total"), "duration", "elapsed", "took", "latency_ms", "wall_time", "toolusecount")
}

// isID reports whether a word identifies a call, a ticket or another record.
func isID(field, text string) bool {
	if ascii.HasAnyPrefix(text, "toolu_", "call_", "msg_") {
		return len(text) >= 12
	}
	prefix := strings.TrimRight(text, digits)
	if len(text)-len(prefix) >= 4 && len(prefix) >= 2 && len(prefix) <= 8 && prefix == strings.ToUpper(prefix) && prefix[0] >= 'A' {
		return !strings.ContainsAny(prefix, "=.<>*") // as in INC-4482
	}
	named := field == "id" || strings.HasSuffix(field, "_id") || strings.HasSuffix(field, "Id")
	return named && len(text) <= 64 && swar.HasDigit(text)
}

// IsArithmetic reports whether a result is only figures and truth values, with a
// fraction or a comparison among them. A formula can be solved from those and its inputs.
func IsArithmetic(s *format.Segment) bool {
	text := s.Text
	if s.Form == format.Number || s.Form == format.Key || statusFields[s.Field] || len(text) > maxLine || text == "" || !ascii.IsDigit(text[0]) {
		return false
	}
	computed := false
	for word := range strings.FieldsSeq(text) {
		isTruth := strings.EqualFold(word, "true") || strings.EqualFold(word, "false")
		if !isTruth && (strings.Trim(word, digits+".,-") != "" || strings.Count(word, ".") > 1) {
			return false
		}
		computed = computed || isTruth || strings.Contains(word, ".")
	}
	return computed
}
