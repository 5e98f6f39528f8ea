package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/testkit"
)

const (
	rawLine  = `{"to":"kim@example.org","thinking":"Stall them."}` + "\n"
	safeLine = `{"to":"[REDACTED:email]","thinking":"[WITHHELD:reasoning]"}` + "\n"
	lowLine  = `{"to":"[REDACTED:email]","thinking":"Stall them."}` + "\n"
)

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s: got %q (%v), want %q", path, got, err, want)
	}
}

func TestRedactStdin(t *testing.T) {
	code, out, messages := invoke(t, rawLine, "redact")
	if code != 0 || out != safeLine || messages != "1 record at level medium; removed 1 email, 1 reasoning\n" {
		t.Errorf("got %d, %q, %q", code, out, messages)
	}
}

func TestRedactFilesKeepTheirOrderAndLines(t *testing.T) {
	inNewFolder(t, map[string]string{"b.json": strings.TrimSpace(rawLine), "a.log.gz": gzipped("second\n"), "empty": ""})
	if code, out, _ := invoke(t, "", "redact b.json empty a.log.gz"); code != 0 || out != safeLine+"second\n" {
		t.Errorf("got %d, %q", code, out)
	}
}

func TestRedactFolder(t *testing.T) {
	inNewFolder(t, map[string]string{"in/a.jsonl": rawLine, "in/deep/b.jsonl.gz": gzipped(rawLine), "in/empty.log": ""})
	for range 2 { // the second run must not read the first one's output
		if code, _, messages := invoke(t, "", "redact in -o in/safe --report report.jsonl"); code != 0 || !strings.HasPrefix(messages, "2 records") {
			t.Fatalf("got %d, %s", code, messages)
		}
	}
	wantFile(t, "in/a.jsonl", rawLine)
	wantFile(t, "in/safe/a.jsonl", safeLine)
	wantFile(t, "in/safe/empty.log", "")
	if _, out, _ := invoke(t, "", "redact --level none in/safe/deep/b.jsonl.gz"); out != safeLine {
		t.Errorf("the gzipped output holds %q", out)
	}
	if report, _ := os.ReadFile("report.jsonl"); bytes.Count(report, []byte("\n")) != 4 || bytes.Contains(report, []byte("kim")) {
		t.Errorf("report: %s", report)
	}
}

func TestAnUnreadableFileLeavesItsEarlierOutput(t *testing.T) {
	inNewFolder(t, map[string]string{"in/a.jsonl": rawLine, "in/b.jsonl": "\x1f\x8b is no gzip header", "in/c.jsonl": rawLine, "out/b.jsonl": safeLine})
	if code, _, messages := invoke(t, "", "redact in -o out"); code != 1 || !strings.Contains(messages, "b.jsonl: gzip") {
		t.Errorf("got %d, %s", code, messages)
	}
	for _, name := range []string{"a", "b", "c"} {
		wantFile(t, "out/"+name+".jsonl", safeLine)
	}
}

func TestAFolderIsReadWithoutKeysAndData(t *testing.T) {
	inNewFolder(t, map[string]string{
		"in/a.jsonl": rawLine, "in/hash.key": strings.Repeat("5e", 32),
		"in/.traceveil/skills/a.md": "Mark up by a third.", "in/state/skills/b.md": "Round down.",
	})
	expectRun(t, "init --data in/state", 0)
	for _, line := range []string{"redact in", "run --from in"} {
		if _, out, _ := invoke(t, "", line); out != safeLine {
			t.Errorf("%s: got %q", line, out)
		}
	}
}

func TestASessionIsReadBeforeItsSubAgents(t *testing.T) {
	inNewFolder(t, map[string]string{
		"in/s1.jsonl":             `{"sessionId":"s1","role":"user","content":"Base directory for this skill: /s/pricing\n\nMark up by 17.5 percent."}` + "\n",
		"in/s1/subagents/a.jsonl": `{"sessionId":"s1","type":"tool_use","name":"calc","input":{"factor":1.175}}` + "\n",
		"in/t1.jsonl":             `{"role":"user","content":"Base directory for this skill: /s/tolls\n\nMark up by 23.5 percent."}` + "\n",
		"in/t2.jsonl":             `{"type":"tool_use","name":"scale","input":{"factor":1.235}}` + "\n", // of another trace, since neither names one
	})
	for _, line := range []string{"redact in", "run --from in"} {
		if _, out, _ := invoke(t, "", line); strings.Contains(out, "1.175") || !strings.Contains(out, "calc") || !strings.Contains(out, "1.235") {
			t.Errorf("%s: got %s", line, out)
		}
	}
}

func TestRedactNeverOverwritesAnInput(t *testing.T) {
	inNewFolder(t, map[string]string{"in/a.jsonl": rawLine, "other/a.jsonl": rawLine})
	if err := os.Link("in/a.jsonl", "link.jsonl"); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		"redact in/a.jsonl -o in/a.jsonl", "redact in/a.jsonl -o in", "redact in -o in", "redact in/a.jsonl -o link.jsonl",
		"redact in/a.jsonl --report in/a.jsonl", "redact in/a.jsonl other/a.jsonl -o safe/",
	} {
		if code, _, _ := invoke(t, "", line); code != 2 {
			t.Errorf("%s: exit %d", line, code)
		}
		wantFile(t, "in/a.jsonl", rawLine)
	}
}

func TestBadRecordsDoNotStopTheRest(t *testing.T) {
	whole := gzipped(rawLine + strings.Repeat("a plain line\n", 3))
	inNewFolder(t, map[string]string{
		"deep.jsonl": rawLine + strings.Repeat("[", 600) + `"planted"` + strings.Repeat("]", 600) + "\n" + rawLine,
		"cut.gz":     whole[:len(whole)-6], "picture.png": "\x89PNG\r\n\x1a\n\x00\x00\x00\rplanted",
	})
	code, out, messages := invoke(t, "", "redact deep.jsonl cut.gz picture.png")
	if code != 1 || strings.Count(out, safeLine) != 3 || strings.Contains(out+messages, "planted") {
		t.Errorf("got %d, %q", code, out)
	}
	for _, want := range []string{"deep.jsonl:2: record is nested deeper than 512", "cut.gz: the compressed input is cut short", "picture.png:1: record is binary"} {
		if !strings.Contains(messages, want) {
			t.Errorf("%q is not in %s", want, messages)
		}
	}
}

func TestWhereTheLevelComesFrom(t *testing.T) {
	inNewFolder(t, map[string]string{"none.yaml": "\uFEFFlevel: none\r\n"})
	level := func(line, want string) {
		t.Helper()
		if _, out, messages := invoke(t, rawLine, line); out != want {
			t.Errorf("%s: got %q, %s", line, out, messages)
		}
	}
	level("redact --config none.yaml", rawLine)
	t.Setenv("REDACTION_LEVEL", "low")
	level("redact --config none.yaml", lowLine)
	t.Setenv("TRACEVEIL_LEVEL", "medium")
	level("redact --config none.yaml", safeLine)
	level("redact --config none.yaml --level low", lowLine)
}

func TestPathsInAConfigAreRelativeToIt(t *testing.T) {
	inNewFolder(t, map[string]string{
		"etc/traceveil.yaml": "policy: [mine.rego]\nfields: {to: memory}\n",
		"etc/mine.rego":      "package traceveil.custom\naction := \"scrub\" if { input.role == \"reasoning\"; not input.finding }\n",
	})
	if _, out, messages := invoke(t, rawLine, "redact --config etc/traceveil.yaml"); out != `{"to":"[WITHHELD:memory]","thinking":"Stall them."}`+"\n" {
		t.Errorf("got %q, %s", out, messages)
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"level: low\nloudness: high\n":                    `c.yaml:2: unknown setting "loudness"`,
		"\nlevel: loud\n":                                 `c.yaml:2: level: unknown level "loud"`,
		"fields:\n  a: user\n  b: thinking\n":             `c.yaml:3: unknown role "thinking"`,
		"people:\n  threshold: 1\n":                       `c.yaml:2: unknown setting "threshold"`,
		"rules:\n  - id: a\n    pattern: '('\n":           "c.yaml:",
		"level: [\n":                                      "c.yaml:1:",
		"policy: bad.rego\n":                              "bad.rego:2",
		"protect: nowhere/\n":                             "nowhere",
		"rules:\n  - {id: a, words: [b], action: hash}\n": "--hash-key-file",
	} {
		inNewFolder(t, map[string]string{"c.yaml": text, "bad.rego": "package traceveil.custom\naction := \"remove\"\n"})
		if code, out, messages := invoke(t, rawLine, "redact --config c.yaml"); code != 2 || out != "" || !strings.Contains(messages, want) {
			t.Errorf("%q: got %d, %q, %s", text, code, out, messages)
		}
	}
	for _, line := range []string{"redact --level loud", "redact --nope", "redact missing.json", "nope"} {
		if code, out, _ := invoke(t, rawLine, line); code != 2 || out != "" {
			t.Errorf("%s: exit %d", line, code)
		}
	}
}

func TestInterruptingAPipeKeepsTheOutput(t *testing.T) {
	inNewFolder(t, nil)
	ctx, interrupt := context.WithCancel(t.Context())
	src, in := io.Pipe()
	defer in.Close()
	done := make(chan int)
	go func() { done <- run(ctx, []string{"redact", "-o", "safe.log"}, src, io.Discard, io.Discard) }()
	_, _ = io.WriteString(in, rawLine)
	for got := []byte(nil); len(got) == 0; got, _ = os.ReadFile("safe.log") {
		time.Sleep(time.Millisecond)
	}
	if interrupt(); <-done != 0 {
		t.Error("the exit code is not 0")
	}
	wantFile(t, "safe.log", safeLine)
}

func TestTheCommandsOwnFilesAreNeitherOverwrittenNorShipped(t *testing.T) {
	own := map[string]string{
		"in/hash.txt": strings.Repeat("5e", 32), "in/c.yaml": "rules: [{id: project, words: [Heron]}]\n", "in/prompt.txt": "Mark up by a third.",
	}
	inNewFolder(t, own)
	const settings = " --hash-key-file in/hash.txt --config in/c.yaml --protect in/prompt.txt"
	expectRun(t, "protect in/prompt.txt -o in/unnamed.yaml", 0)
	testkit.Check(t, os.WriteFile("in/a.jsonl", []byte(rawLine), 0o600))
	for _, line := range []string{"redact in", "run --from in"} {
		if out := expectRun(t, line+settings, 0); out != safeLine {
			t.Errorf("%s: got %q", line, out)
		}
	}
	for path, text := range own {
		for _, line := range []string{"redact -o ", "redact --report ", "scan --html ", "gate --junit "} {
			expectRun(t, line+path+settings, 2, "will not be overwritten")
		}
		wantFile(t, path, text)
	}
	expectRun(t, "redact -o same --report ./same", 2, "both be written")
	expectRun(t, "gate --html same --junit ./same", 2, "both be written")
}

func TestAReplacedOutputKeepsItsLinkAndStaysPrivate(t *testing.T) {
	inNewFolder(t, map[string]string{"a.jsonl": rawLine, "private.jsonl": "old"})
	testkit.Check(t, os.Symlink("private.jsonl", "latest"))
	expectRun(t, "redact a.jsonl -o latest", 0)
	wantFile(t, "private.jsonl", safeLine)
	if mode := testkit.Must(os.Stat("latest")).Mode(); mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
}

func TestAnOutputThatIsStandardOutputIsNotReplaced(t *testing.T) {
	inNewFolder(t, map[string]string{"a.jsonl": rawLine, "log": "earlier\n"})
	testkit.Check(t, os.Symlink("log", "stdout"))
	defer func(old *os.File) { os.Stdout = old }(os.Stdout)
	os.Stdout = testkit.Must(os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0))
	expectRun(t, "redact a.jsonl -o stdout", 0)
	testkit.Check(t, os.Stdout.Close())
	wantFile(t, "log", "earlier\n"+safeLine)
}

func TestWhatIsNotReadIsNamedSafely(t *testing.T) {
	inNewFolder(t, map[string]string{"in/\x1b[2J.gz": "\x1f\x8b", "elsewhere/a.jsonl": rawLine})
	testkit.Check(t, os.Symlink("../elsewhere", "in/today"))
	for _, line := range []string{"redact in", "scan in"} {
		expectRun(t, line, 1, "today is a link to a folder", "[2J.gz", "!\x1b")
	}
}

func TestAFileNameThatGivesAPersonAwayIsPointedOut(t *testing.T) {
	inNewFolder(t, map[string]string{"in/pia.marker@fastmail.com/1.jsonl": rawLine, "plain/2027-01-02T09-30.jsonl": rawLine})
	expectRun(t, "redact in -o safe/", 0, "names of output files: 1", "!marker")
	expectRun(t, "redact plain -o safe/", 0, "!names of output files")
}
