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
	errors, afterFailure := 0, false
	for i, line := range lines {
		body := line.In(text)
		says := readLine(body)
		// After a failure, the reason is the next line or the last, however it is worded.
		reason := afterFailure || failed && i == len(lines)-1 && body[0] > ' '
		afterFailure = false
		switch {
		case says&exits != 0:
			kept = append(kept, line)
			afterFailure = i == 0 && !strings.HasSuffix(body, " 0")
			failed = failed || afterFailure
		case errors < maxErrorLines && (reason || says&fails != 0 || says&warns != 0 && len(lines) <= shortResult):
			kept, errors = append(kept, line), errors+1
		case says&times != 0, strings.HasPrefix(body, "Launching skill: "):
			kept = append(kept, line)
		case says&writes != 0:
			found := paths(nil, text[:line.End], line.Start)
			if len(found) == 1 && len(body) < len(found[0].In(text))+40 && !strings.ContainsAny(text[line.Start:found[0].Start], "=(") {
				found[0].Start = line.Start // a short confirmation reads better whole
			}
			kept = append(kept, found...)
		}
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
	writes      // a file was changed
)

// gists holds lower-case words, and phrases of two joined by "_".
var gists = func() map[string]gist {
	all := map[string]gist{}
	for g, list := range map[gist]string{
		fails: `error errors exception fatal panic failed failure denied unavailable refused unauthorized forbidden expired invalid cannot
			timeout timed_out not_found no_such not_exist could_not unable_to many_requests rate_limit of_memory core_dumped killed aborted`,
		warns: `warn warning err missing exceeded rejected revoked conflict locked busy retry retrying skipped lost offline unreachable
			corrupt mismatch unknown unsupported insufficient stalled overflow deadlock cancelled canceled gateway did_not can_t no_response not_permitted
			not_responding is_down broken bad fault quota too_many reset_by read_only interrupted unexpectedly
			fallo falló erreur fehler erro`,
		exits:  `exit_code exit_status exited_with`,
		times:  `took elapsed duration real tokens finished_in completed_in passed_in done_in wall_time`,
		writes: `wrote written saved created updated deleted exported`,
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
	says = readWords(line)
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

// IsErrorField reports whether a field holds an error.
func IsErrorField(field string) bool {
	field = strings.ToLower(field)
	return strings.HasSuffix(field, "error") || strings.HasPrefix(field, "error") || strings.HasPrefix(field, "exception") || strings.HasSuffix(field, "statusmessage")
}

func isCode(line string) bool {
	return strings.Contains(line, "{") || strings.Contains(line, "→") || strings.Contains(line, "=") && (strings.Contains(line, " = ") || strings.Contains(line, "=="))
}
