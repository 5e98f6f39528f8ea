package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/format"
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
		if strings.Trim(text, layout+";|&()<>=\"'`\\") != "" && !inMarker(j.Text, gap.Start, gap.End) {
			w.cuts = append(w.cuts, cut{gap, j.Reason})
		}
	}
	at := 0
	for _, kept := range evidence(j) {
		remove(at, kept.start)
		w.checkKept(j, kept)
		at = kept.end
	}
	remove(at, len(j.Text))
}

// layout is what is left in place around a removal.
const layout = " \t\r\n"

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
	w.signs = j.view.Items(w.signs[:0], w.index, text)
	for _, s := range w.signs {
		if s.IsName() || !isPath(wordAround(text, s.Start)) && !isStatus(j, text, s.Start) {
			w.cutFinding(j, trace.Finding{
				Start: kept.start + s.Start, End: kept.start + s.End, Kind: string(trace.Skill), Rule: s.Skill, Tier: trace.TierHigh, Confidence: 1,
			}, s.Reason())
		}
	}
}

func wordAround(text string, at int) string {
	start := strings.LastIndexAny(text[:at], layout) + 1
	return strings.Trim(text[start:at+strings.IndexAny(text[at:]+" ", layout)], "`\"'.,:")
}

// isStatus reports whether the number at text[at] is an exit code.
func isStatus(j *job, text string, at int) bool {
	return strings.HasSuffix(text[:at], "code ") || strings.HasSuffix(text[:at], "status ") || statusFields[j.Field] && j.Form == format.Number
}

var (
	commandFields = wordSet("command commands cmd bash_command full_command script keystrokes action")
	statusFields  = wordSet("status state ok success is_error isError exit_code exitCode returncode return_code status_code statusCode " +
		"type subagent_type interrupted method")
	pathFields = wordSet("path file_path filePath filename file cwd workdir directory")
	// withSubcommands are programs whose first word says what they did.
	withSubcommands = wordSet("git gh go npm npx pnpm yarn pip uv cargo docker kubectl helm make terraform aws gcloud az apt apt-get systemctl")
	wrappers        = wordSet("sudo env time nohup exec do then else if while !")
)

// evidence returns the parts of a tool's input or output that an auditor needs, in order.
func evidence(j *job) []span {
	text := j.Text
	oneLine := len(text) <= 300 && !strings.Contains(text, "\n")
	switch {
	case j.Form == format.Key && !format.IsProse(text) && strings.IndexAny(text, "0123456789.") != 0,
		isPath(text), oneLine && pathFields[j.Field] && strings.Count(text, " ") < 3, j.view.Said(text),
		len(text) <= 32 && statusFields[j.Field] && !format.IsProse(text),
		oneLine && isErrorField(j.Field), isID(text),
		j.Role == trace.ToolArguments && skillTools[strings.ToLower(j.Tool)] && skillFields[j.Field]:
		return []span{{0, len(text)}}
	case j.Role == trace.ToolResult:
		return resultEvidence(text)
	case commandFields[j.Field] && len(text) < 64<<10:
		return commandEvidence(j)
	}
	return paths(nil, text, 0)
}

// isID reports whether text is a call's or a record's identifier.
func isID(text string) bool {
	prefix, rest, _ := strings.Cut(text, "_")
	return (prefix == "toolu" || prefix == "call" || prefix == "msg") && len(rest) >= 8 && !format.IsProse(rest)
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
		if name := word.in(text); isPath(name) && path.Ext(name) != "" && !slices.ContainsFunc(dst, func(s span) bool { return s.in(text) == name }) {
			dst, count = append(dst, word), count+1
		}
	}
	return dst
}

// commandEvidence keeps each program, its flags' names, paths, and what the user supplied.
func commandEvidence(j *job) (kept []span) {
	text := j.Text
	for _, words := range commands(text) {
		program := ""
		for i, word := range words {
			s := word.in(text)
			name, _, assigns := strings.Cut(s, "=")
			switch {
			case program == "" && !assigns && isProgram(s) && (len(words) == 1 || !strings.HasPrefix(words[min(i+1, len(words)-1)].in(text), "=")):
				if kept = append(kept, word); !wrappers[s] {
					program = s
				}
			case strings.HasPrefix(s, "-") && isProgram(strings.TrimLeft(name, "-")):
				kept = append(kept, span{word.start, word.start + len(name)})
			case isPath(s), j.view.Said(s), s == ">" || s == ">>" || s == "2>&1",
				i > 0 && words[i-1].in(text) == program && withSubcommands[program] && isProgram(s):
				kept = append(kept, word)
			default:
				kept = paths(kept, text[:word.end], word.start)
			}
		}
	}
	if strings.Contains(text, "<<") { // the files that a here-document's code names
		last := 0
		if len(kept) > 0 {
			last = kept[len(kept)-1].end
		}
		kept = paths(kept, text, last)
	}
	return kept
}

func isProgram(word string) bool {
	return word != "" && len(word) <= 80 && (word[0] < '0' || word[0] > '9') &&
		strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./+") == "" && strings.Trim(word, "0123456789.+-") != ""
}

// maxErrorLines bounds the error lines kept from one result.
const maxErrorLines = 4

// resultEvidence keeps status and error lines, and the paths of files written.
func resultEvidence(text string) (kept []span) {
	at, errors := shellHeader(text), 0
	if at > 0 {
		kept = append(kept, span{0, at})
	}
	afterFailure := false
	for line := range strings.Lines(text[at:]) {
		start := at
		if at += len(line); at > 4096 && at < len(text)-4096 { // errors stand at the start or the end
			continue
		}
		body := strings.TrimRight(line, layout)
		lower := strings.ToLower(body[:min(len(body), 300)])
		exit := len(body) < 60 && (strings.Contains(lower, "exit code") || strings.Contains(lower, "exit status") || strings.Contains(lower, "exited with"))
		switch {
		case body == "":
			continue
		case exit, len(body) <= 300 && errors < maxErrorLines && (afterFailure || isErrorLine(body)), strings.HasPrefix(body, "Launching skill: "):
			if kept = append(kept, span{start, start + len(body)}); !exit {
				errors++
			}
		case containsAny(lower, "wrote", "written", "saved", "created", "updated", "deleted", "写入", "保存"):
			found := paths(nil, text[:at], start)
			if len(found) == 1 && len(body) < len(found[0].in(text))+40 && !strings.ContainsAny(text[start:found[0].start], "0123456789=(") {
				found[0].start = start // a short confirmation reads better whole
			}
			kept = append(kept, found...)
		}
		afterFailure = exit && start == 0 && !strings.HasSuffix(body, " 0")
	}
	return kept
}

// shellHeader returns the length of the status lines that Codex puts before a command's output.
func shellHeader(text string) int {
	if head := text[:min(len(text), 240)]; strings.HasPrefix(head, "Chunk ID: ") || strings.HasPrefix(head, "Exit code: ") || strings.HasPrefix(head, "Wall time: ") {
		if at := strings.Index(head, "\nOutput:"); at >= 0 {
			return min(len(text), at+len("\nOutput:\n"))
		}
	}
	return 0
}

func isErrorField(field string) bool {
	field = strings.ToLower(field)
	return strings.HasSuffix(field, "error") || strings.HasPrefix(field, "error") || strings.HasPrefix(field, "exception") || strings.HasSuffix(field, "statusmessage")
}

// isErrorLine reports whether a line of output reports a failure, as opposed to source code that handles one.
func isErrorLine(line string) bool {
	if line == "" || line[0] == ' ' || line[0] == '\t' || line[0] == '#' || containsAny(line, "→", "\t", " = ", "==", "{") {
		return false
	}
	return containsAny(strings.ToLower(line), "error:", "error ", "error]", "error>", "exception:", "fatal", "panic:", "failed", "failure", "denied",
		"not found", "no such", "does not exist", "timed out", "timeout", "unavailable", "refused", "unauthorized", "forbidden", "expired",
		"invalid", "cannot ", "could not", "unable to", "too many requests", "rate limit", "错误", "失败", "超时")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
