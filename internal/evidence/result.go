package evidence

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

// Bounds on what is kept of one result. Its status stands in its first or last lines.
const (
	maxLine        = 300
	maxErrorLines  = 4
	firstLines     = 6
	lastLines      = 12
	maxStatusLines = 4 * (firstLines + lastLines)
	shortResult    = 5 // lines
)

// inResult keeps status and error lines, timings, and the paths of files written.
func inResult(kept []Span, text string) []Span {
	header := ShellHeader(text)
	if header > 0 {
		kept = append(kept, Span{Start: 0, End: header})
	}
	lines := statusLines(make([]Span, 0, maxStatusLines), text, header)
	failed := header > 0 && !strings.Contains(text[:header], "code 0") && !strings.Contains(text[:header], "code: 0")
	errors, afterFailure, isShort := 0, false, len(lines) <= shortResult
	for i, line := range lines {
		body := line.In(text)
		says := readLine(body)
		// After a failure, the reason is the next line or the last, however it is worded.
		reason := afterFailure || failed && i == len(lines)-1 && body[0] > ' ' || errors > 0 && ascii.HasAnyPrefix(body, "HINT:", "hint:", "DETAIL:", "Caused by")
		afterFailure = false
		switch {
		case says&exits != 0:
			kept = append(kept, line)
			afterFailure = i == 0 && !strings.HasSuffix(body, " 0")
			failed = failed || afterFailure
		case errors < maxErrorLines && (reason || says&fails != 0 || says&warns != 0 && isShort):
			kept, errors = append(kept, line), errors+1
		case says&times != 0, strings.HasPrefix(body, "Launching skill: "):
			kept = append(kept, line)
		case says&writes != 0, isShort && body[0] > ' ' && !isCode(body):
			kept = inReceipt(kept, text, line, says&writes != 0, isShort)
		}
	}
	return kept
}

// inReceipt keeps the files and records that a line names, and its first words if they confirm that something was done.
func inReceipt(kept []Span, text string, line Span, confirms, isShort bool) []Span {
	const maxConfirmation = 40 // bytes
	from, body := len(kept), line.In(text)
	kept = paths(kept, text[:line.End], line.Start)
	if len(kept) == from+1 && confirms && len(body) < len(kept[from].In(text))+maxConfirmation && !strings.ContainsAny(text[line.Start:kept[from].Start], "=(") {
		kept[from].Start = line.Start
	}
	if len(kept) > from || !isShort {
		return kept
	}
	if head := body[:strings.IndexAny(body+",", ",;:=(")]; confirms && len(head) <= maxConfirmation && readLine(head)&writes != 0 && !strings.HasPrefix(body[len(head):], "=") {
		kept = append(kept, Span{Start: line.Start, End: line.Start + len(head)})
		line.Start += len(head)
	}
	for at := line.Start; at < line.End; {
		word, _, _ := strings.Cut(text[at:line.End], " ")
		if id := strings.TrimRight(word, ",.;:"); isID("", id) {
			kept = append(kept, Span{Start: at, End: at + len(id)})
		}
		at += len(word) + 1
	}
	return kept
}

// statusLines appends the first and last lines of text from at, and any between
// that open as an error does. It leaves out those that are blank or long.
func statusLines(lines []Span, text string, at int) []Span {
	tail := len(text)
	for n := 0; n < lastLines && tail > at; n++ {
		tail = max(at, strings.LastIndexByte(text[:tail], '\n'))
	}
	for count := 0; at < len(text) && len(lines) < maxStatusLines; count++ {
		end := ascii.LineEnd(text, at)
		line := text[at:end]
		if count < firstLines || at >= tail || len(lines) < 2*firstLines && opensError(line) {
			if body := strings.TrimRight(line, ascii.Spaces); body != "" && len(body) <= maxLine {
				lines = append(lines, Span{Start: at, End: at + len(body)})
			}
		}
		at = end
	}
	return lines
}

func opensError(line string) bool {
	first := line[0] | 0x20
	return (first == 'e' || first == 'f') && ascii.HasAnyPrefix(line, "Error", "error:", "ERROR", "fatal:", "FATAL", "FAILED")
}

// A gist is what a line of output says.
type gist uint8

const (
	fails  gist = 1 << iota
	warns       // something may be wrong
	exits       // an exit status
	times       // how long it took, or how many tokens
	writes      // a file or a record was changed
)

// gists holds lower-case words, and phrases of two joined by "_".
var gists = func() map[string]gist {
	all := map[string]gist{}
	for g, list := range map[gist]string{
		fails: `error errors exception fatal panic failed failure denied unavailable refused unauthorized forbidden expired invalid cannot
			timeout timed_out not_found no_such not_exist could_not unable_to many_requests rate_limit of_memory core_dumped killed aborted traceback`,
		warns: `warn warning err missing exceeded rejected revoked conflict locked busy retry retrying skipped lost offline unreachable
			corrupt mismatch unknown unsupported insufficient stalled overflow deadlock cancelled canceled gateway did_not can_t no_response not_permitted
			not_responding is_down broken bad fault quota too_many reset_by read_only interrupted unexpectedly
			is_not are_not was_not were_not has_not have_not has_no have_no is_full too_large too_big too_long too_old
			of_stock of_office closed_by delayed stale outdated deprecated duplicate truncated unreadable undelivered bounced declined blocked stopped
			fallo falló erreur fehler erro`,
		exits:  `exit_code exit_status exited_with`,
		times:  `took elapsed duration real tokens finished_in completed_in passed_in done_in wall_time`,
		writes: `wrote written saved created updated deleted exported uploaded placed booked sent filed submitted queued scheduled issued opened merged deployed`,
	} {
		for phrase := range strings.FieldsSeq(list) {
			all[strings.ReplaceAll(phrase, "_", " ")] = g
		}
	}
	return all
}()

// gistLengths has a bit for the length of each of gists, by its first and last letters.
var gistLengths = func() (table [32][32]uint16) {
	for phrase := range gists {
		table[phrase[0]%32][phrase[len(phrase)-1]%32] |= 1 << (len(phrase) % 16)
	}
	return table
}()

func gistOf(phrase []byte) gist {
	if gistLengths[phrase[0]%32][phrase[len(phrase)-1]%32]>>(len(phrase)%16)&1 == 0 {
		return 0
	}
	return gists[string(phrase)]
}

var capitals = ascii.Set("ABCDEFGHIJKLMNOPQRSTUVWXYZ")

var unspacedGists = map[string]gist{"错误": fails, "失败": fails, "超时": fails, "异常": warns, "无法": warns, "エラー": fails, "写入": writes, "保存": writes}

// readLine returns what a line says. Source code that only handles a failure says nothing.
func readLine(line string) (says gist) {
	line = line[:min(len(line), maxLine)]
	if line == "" || line[0] <= ' ' || line[0] == '#' || ascii.IsDigit(line[0]) && strings.Contains(line, "\t") || isCode(line) {
		return 0
	}
	if says = readWords(line); isTally(line) {
		says |= writes
	}
	if code, rest, _ := strings.Cut(strings.TrimPrefix(line, "HTTP "), " "); len(code) == 3 && code >= "400" && code < "600" && rest != "" {
		says |= warns
	}
	// As in "no route to host" and "ECONNRESET".
	if ascii.HasAnyPrefix(line, "no ", "No ") || line[0] == 'E' && len(line) > 4 && ascii.Only(line, &capitals) {
		says |= warns
	}
	if label, _, ok := strings.Cut(line, ":"); ok && !strings.Contains(label, " ") && (strings.HasSuffix(label, "Error") || strings.HasSuffix(label, "Exception")) {
		says |= fails
	}
	if len(line) > 60 || strings.Count(line, "=") > 1 || !swar.HasDigit(line) {
		says &^= exits | times
	}
	return says
}

// isTally reports whether a line opens by saying what was done to how many things or to
// which, as "matched 131 invoices", "7 rows returned" and "Moved P-7720" do.
func isTally(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	second, rest, _ := strings.Cut(rest, " ")
	third, _, _ := strings.Cut(rest, " ")
	isCount := func(w string) bool { return w != "" && strings.Trim(w, digits) == "" }
	if strings.HasSuffix(first, "ed") {
		return isCount(second) && third != "" && !swar.HasDigit(third) || isID("", second)
	}
	return isCount(first) && strings.HasSuffix(strings.TrimRight(third, ",."), "ed")
}

func readWords(line string) (says gist) {
	var room [maxLine + 1]byte
	words, previous, start, wide := room[:0], 0, 0, false // in lower case, with a space after each
	for i := 0; i <= len(line); i++ {
		if i < len(line) && (line[i]|0x20)-'a' < 26 {
			words = append(words, line[i]|0x20)
			continue
		}
		if wide = wide || i < len(line) && line[i] >= 0xE3; len(words) > start {
			if !strings.HasPrefix(line[i:], "=") || i == len(words) { // a setting's name says nothing, unless it opens the line
				says |= gistOf(words[start:]) | gistOf(words[previous:])
			}
			words = append(words, ' ')
			previous, start = start, len(words)
		}
	}
	if !wide {
		return says
	}
	for phrase, g := range unspacedGists {
		if strings.Contains(line, phrase) {
			says |= g
		}
	}
	return says
}

// IsErrorLine reports whether a line of output reports a failure.
func IsErrorLine(line string) bool { return readLine(line)&fails != 0 }

// ShellHeader returns the length of the status lines that Codex puts before a command's output.
func ShellHeader(text string) int {
	if head := text[:min(len(text), 240)]; ascii.HasAnyPrefix(head, "Chunk ID: ", "Exit code: ", "Wall time: ", "Process exited ") {
		if at := strings.Index(head, "\nOutput:"); at >= 0 {
			return len(text) - len(strings.TrimPrefix(text[at+len("\nOutput:"):], "\n"))
		}
	}
	return 0
}

// IsErrorField reports whether a field holds an error or a warning.
func IsErrorField(field string) bool {
	field = strings.ToLower(field)
	return strings.HasSuffix(field, "error") || ascii.HasAnyPrefix(field, "error", "exception", "warning", "failure") || strings.HasSuffix(field, "statusmessage")
}

func isCode(line string) bool {
	return strings.Contains(line, "{") || strings.Contains(line, "→") || strings.Contains(line, "=") && (strings.Contains(line, " = ") || strings.Contains(line, "=="))
}
