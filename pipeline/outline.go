package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/trace"
)

// outline plans the removal of all but a segment's audit evidence, and scrubs and
// guards what it keeps.
func (w *worker) outline(j *job) {
	gap := trace.Finding{Kind: string(j.Role), Tier: trace.TierMedium, Confidence: 1, Action: trace.Outline}
	if j.view.InUse() {
		gap.Kind, gap.Rule, gap.Tier = string(trace.Skill), j.view.Skill(), trace.TierHigh
		if j.sign != "" {
			gap.Rule = j.sign
		}
	}
	remove := func(start, end int) {
		text := j.Text[start:end]
		gap.Start = start + len(text) - len(strings.TrimLeft(text, layout))
		gap.End = max(gap.Start, start+len(strings.TrimRight(text, layout)))
		if !ascii.Only(text, &syntax) && !trace.InMarker(j.Text, gap.Start, gap.End) {
			w.cuts = append(w.cuts, cut{gap, j.Reason})
		}
	}
	at := 0
	w.spans = evidence(w.spans[:0], j)
	for _, kept := range w.spans {
		remove(at, kept.start)
		w.checkKept(j, kept)
		at = kept.end
	}
	remove(at, len(j.Text))
}

// layout is what is left in place around a removal.
const layout = " \t\r\n"

// syntax says nothing by itself, and so is not worth a marker.
var syntax = ascii.Set(layout + ";|&()<>=\"'`\\")

// checkKept scrubs and guards one piece of evidence.
func (w *worker) checkKept(j *job, kept span) {
	// A detector needs the words before a value to know it for a secret.
	around := trace.Segment{Role: j.Role, Field: j.Field}
	start := max(0, kept.start-80)
	for start < kept.start && j.Text[start]&0xC0 == 0x80 {
		start++
	}
	around.Text = j.Text[start:kept.end]
	from := len(w.findings)
	w.findings, _ = w.detect(w.findings, around, false)
	for i := from; i < len(w.findings); i++ {
		f := &w.findings[i]
		f.Start, f.End = max(f.Start+start, kept.start), f.End+start
	}
	w.findings = append(w.findings[:from], slices.DeleteFunc(w.findings[from:], func(f trace.Finding) bool { return f.Start >= f.End })...)

	text := kept.in(j.Text)
	w.cutItems(j, text, func(start, end int) (int, int) { return kept.start + start, kept.start + end })
	if !j.view.InUse() {
		return
	}
	w.views = format.Views(w.views[:0], text)
	for i := range w.views {
		w.cutItems(j, w.views[i].Text, func(start, end int) (int, int) {
			start, end = w.views[i].Source(start, end)
			return kept.start + start, kept.start + end
		})
	}
}

// cutItems plans the removal of what a piece of evidence gives away. The function places its ranges in the segment.
func (w *worker) cutItems(j *job, text string, place func(start, end int) (int, int)) {
	w.signs = j.view.Giveaways(j.view.Items(w.signs[:0], w.index, text), w.index, text)
	for _, s := range w.signs {
		if s.IsName() || !isPath(wordAround(text, s.Start)) && !isMeasure(j, text, s.Start) {
			start, end := place(s.Start, s.End)
			w.cutFinding(j, trace.Finding{Start: start, End: end, Kind: string(trace.Skill), Rule: s.Skill, Tier: trace.TierHigh, Confidence: 1}, s.Reason())
		}
	}
}

func wordAround(text string, at int) string {
	start, end := strings.LastIndexAny(text[:at], layout)+1, len(text)
	if n := strings.IndexAny(text[at:], layout); n >= 0 {
		end = at + n
	}
	return strings.Trim(text[start:end], "`\"'.,:")
}

// isMeasure reports whether the number at text[at] is an exit code or a timing, or stands alone as a status or a cost.
func isMeasure(j *job, text string, at int) bool {
	return strings.HasSuffix(text[:at], "code ") || strings.HasSuffix(text[:at], "status ") || strings.HasSuffix(text[:at], "took ") ||
		j.Form == format.Number && (statusFields[j.Field] || isCostField(j.Field))
}

var (
	commandFields = wordset.Of("command commands cmd bash_command full_command script keystrokes action")
	statusFields  = wordset.Of("status state ok success is_error isError exit_code exitCode returncode return_code status_code statusCode " +
		"type subagent_type interrupted method")
	// outcomeFields say in a result what came of the call.
	outcomeFields = wordset.Of("result outcome decision verdict code")
	pathFields    = wordset.Of("path file_path filePath filename file cwd workdir directory")
)

// evidence returns, in the empty slice kept, the parts of a tool's input or output that an auditor needs, in order.
func evidence(kept []span, j *job) []span {
	switch {
	case len(j.Text) <= maxLine && isEvidence(j):
		return append(kept, span{0, len(j.Text)})
	case j.Role == trace.ToolResult:
		return resultEvidence(kept, j.Text)
	case commandFields[j.Field] && len(j.Text) < 64<<10:
		return commandEvidence(kept, j)
	}
	return paths(kept, j.Text, 0)
}

// isEvidence reports whether all of a short value stays.
func isEvidence(j *job) bool {
	text, prose := j.Text, format.IsProse(j.Text)
	isWord := !prose && len(text) <= 32
	switch {
	case j.Form == format.Key && !prose:
		return !ascii.IsDigit(text[0]) && text[0] != '.' || j.view.Said(text)
	case j.Role == trace.ToolArguments && j.Field == "method" && text != strings.ToUpper(text): // a technique, unlike GET
	case isWord && statusFields[j.Field], !prose && isID(j.Field, text), isPath(text):
		return true
	case strings.Contains(text, "\n"):
	case pathFields[j.Field] && strings.Count(text, " ") < 3, isErrorField(j.Field):
		return true
	case j.Role == trace.ToolArguments && skillFields[j.Field] && skillTools[strings.ToLower(j.Tool)]:
		return true
	case j.Role == trace.ToolResult && isWord && isCostField(j.Field):
		return true
	case j.Role == trace.ToolResult && isWord && outcomeFields[j.Field] && !swar.HasDigit(text):
		return true
	}
	return j.view.Said(text)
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

// maxPaths bounds the paths kept from one text: a listing is not evidence of anything.
const maxPaths = 8

// paths appends the file paths that stand in text from at.
func paths(dst []span, text string, at int) []span {
	const breaks = layout + "\"'`(),;<>=[]{}"
	for count := 0; count < maxPaths; {
		n := strings.IndexByte(text[at:], '/')
		if n < 0 {
			break
		}
		word := span{at + strings.LastIndexAny(text[at:at+n], breaks) + 1, at + n}
		if length := strings.IndexAny(text[word.end:], breaks); length >= 0 {
			word.end += length
		} else {
			word.end = len(text)
		}
		at = word.end
		word.end = word.start + len(strings.TrimRight(word.in(text), ".:"))
		name := word.in(text)
		isRepeat := func(s span) bool { return s.in(text) == name }
		if isPath(name) && path.Ext(name) != "" && !slices.ContainsFunc(dst[len(dst)-count:], isRepeat) {
			dst, count = append(dst, word), count+1
		}
	}
	return dst
}
