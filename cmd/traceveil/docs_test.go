package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/traceveil/traceveil/internal/connect"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/policies"
)

var (
	repository = testkit.Must(filepath.Abs("../.."))
	fenced     = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	inlineCode = regexp.MustCompile("`([^`\n]+)`")
	link       = regexp.MustCompile(`(?:\]\(|src(?:set)?=")([^)"#:]*)(?:#([^)]+))?[)"]`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

func readText(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...)) // what is missing matches nothing
	return string(data)
}

// TestDocs tries the examples of each page in order, in a folder with the files that they
// name. It connects to nothing that it did not start, and runs no other program.
func TestDocs(t *testing.T) {
	for _, page := range append(testkit.Must(filepath.Glob(repository+"/docs/*.md")), repository+"/README.md", repository+"/bench/README.md") {
		t.Run(strings.TrimPrefix(page, repository+"/"), func(t *testing.T) {
			text := readText(page)
			inExampleFolder(t)
			if strings.Contains(text, "With `traceveil run` going") {
				record := `{"trace_id":"4bf92f3577b34da6a3ce929d0e0e4736","role":"user","content":"Where is my refund?"}`
				invoke(t, record, "run --from -")
				defer serveConsole(t, "run --listen 127.0.0.1:0")()
			}
			for _, block := range fenced.FindAllStringSubmatch(text, -1) {
				tryBlock(t, block[1], block[2])
			}
			prose := fenced.ReplaceAllString(text, "")
			for _, code := range inlineCode.FindAllStringSubmatch(prose, -1) {
				checkMention(t, code[1])
			}
			for _, to := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose, "code"), -1) {
				checkLink(t, page, to[1], to[2])
			}
		})
	}
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	inExampleFolder(t)
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if command.Example == "" && !command.HasSubCommands() {
			t.Errorf("%s has no example", command.CommandPath())
		}
		shell(t, command.Example, checkCall)
		for _, below := range command.Commands() {
			visit(below)
		}
	}
	visit(newRootCommand(new(app), io.Discard))
}

func inExampleFolder(t *testing.T) {
	session := readText(repository, "testdata/demo/session.jsonl")
	inNewFolder(t, map[string]string{
		"session.jsonl": session, "traces/session.jsonl": session, "hash.key": strings.Repeat("k", 32),
		"skills/freight-quote/SKILL.md": readText(repository, "testdata/demo/skills/freight-quote/SKILL.md"),
		"prompts/system.txt":            "Offer the refurbished unit before a refund.",
		"policies/hold.rego":            readText(repository, "testdata/demo/hold.rego"),
		"cases/email.jsonl":             `{"id":"a","input":"Write to kim@example.org","gone":["kim@"],"kept":["Write to"]}`,
		"old.yaml":                      "level: medium", "new.yaml": "level: high",
	})
	for _, folder := range []string{"deploy", "testdata"} {
		testkit.Check(t, os.CopyFS(folder, os.DirFS(filepath.Join(repository, folder))))
	}
}

func tryBlock(t *testing.T, language, text string) {
	save := func(names ...string) {
		for _, name := range names {
			testkit.Check(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
	has := func(part string) bool { return strings.Contains(text, part) }
	var err error
	switch language {
	case "sh":
		shell(t, text, runCall)
	case "yaml":
		switch save("example.yaml"); {
		case has("traceveil_skill_index"):
			shell(t, "traceveil redact --protect example.yaml session.jsonl", runCall)
		case has("gateway:"):
			shell(t, "traceveil gate --config example.yaml testdata/cases/release/gateway.jsonl", runCall)
		case has("weights:"): // the page trains them further down
			shell(t, "traceveil redact --config example.yaml", checkCall)
		default:
			shell(t, "traceveil redact --config example.yaml --hash-key-file hash.key session.jsonl", runCall)
		}
	case "rego":
		switch save("mine.rego", "rewrite.rego"); {
		case has("traceveil.custom.access"):
			_, err = policies.LoadAccess("mine.rego")
		case has("input.check"):
			_, err = policies.LoadGateway("mine.rego")
		default:
			shell(t, "traceveil gate --policy mine.rego cases", runCall)
		}
	case "json":
		for values := json.NewDecoder(strings.NewReader(text)); err == nil && values.More(); {
			err = values.Decode(new(any))
		}
		if save("ours.jsonl", "held-out.jsonl"); has(`"category"`) {
			expectRun(t, "gate ours.jsonl", 0)
		}
	}
	if err != nil {
		t.Errorf("%v, in:\n%s", err, text)
	}
}

// shell interprets a script, and hands each call of traceveil to call.
func shell(t *testing.T, script string, call func(t *testing.T, args []string, stdout io.Writer)) {
	execute := func(ctx context.Context, args []string) (err error) {
		switch state := interp.HandlerCtx(ctx); args[0] {
		case "traceveil":
			call(t, args[1:], state.Stdout)
		case "cat":
			if len(args) == 1 {
				_, err = io.Copy(state.Stdout, state.Stdin)
			}
		case "openssl":
			_, err = io.WriteString(state.Stdout, strings.Repeat("ab", 32))
		default:
			checkOtherProgram(t, args)
		}
		return err
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script+"\nwait"), "")
	if err == nil {
		runner := testkit.Must(interp.New(interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return execute })))
		err = runner.Run(t.Context(), parsed)
	}
	if err != nil {
		t.Errorf("%v, in:\n%s", err, script)
	}
}

// runCall runs a command, or only checks it if it is a server or needs one.
func runCall(t *testing.T, args []string, stdout io.Writer) {
	if at := slices.Index(args, "traceveil.yaml"); at > 0 && readText(args[at]) == "" {
		testkit.Check(t, os.WriteFile(args[at], []byte("level: medium"), 0o600))
	}
	config := ""
	if at := slices.Index(args, "--config"); at > 0 {
		config = readText(args[at+1])
	}
	line := strings.Join(args, " ")
	if regexp.MustCompile(`^(run|gateway|console)|://|--model-cache`).MatchString(line) || regexp.MustCompile(`(?m)^ollama:`).MatchString(config) {
		checkCall(t, args, stdout)
		return
	}
	var stderr bytes.Buffer
	code := run(t.Context(), args, strings.NewReader(readText("session.jsonl")), stdout, &stderr)
	if hasVerdict := slices.Contains([]string{"scan", "gate", "replay"}, args[0]); code > 1 || code == 1 && !hasVerdict {
		t.Errorf("traceveil %s: exit %d: %s", line, code, &stderr)
	}
}

// checkCall parses a command with its config and URLs, and connects to nothing.
func checkCall(t *testing.T, args []string, _ io.Writer) {
	app := new(app)
	root := newRootCommand(app, io.Discard)
	root.InitDefaultCompletionCmd()
	command, rest, err := root.Find(args)
	if err == nil {
		err = command.ParseFlags(rest)
	}
	if err == nil {
		err = errors.Join(command.ValidateArgs(command.Flags().Args()), command.ValidateRequiredFlags())
	}
	if err == nil && readText(app.configPath) != "" {
		_, err = app.configure(command.Flags())
	}
	for i, arg := range args {
		if err != nil || !strings.Contains(arg, "://") {
			continue
		}
		t.Setenv("VENDOR_HEADERS", "name=value")
		t.Setenv("AWS_ACCESS_KEY_ID", "name")
		t.Setenv("AWS_SECRET_ACCESS_KEY", "value")
		switch args[i-1] {
		case "--from":
			_, err = connect.Options{}.Input(arg, nil, nil, zerolog.Nop())
		case "--to":
			_, err = connect.Options{}.Destination(arg, connect.Defaults{})
		case "--vault":
			_, err = connect.Options{}.Vault(arg)
		}
	}
	if err != nil {
		t.Errorf("traceveil %s: %v", strings.Join(args, " "), err)
	}
}

// checkOtherProgram checks the make targets, test names and files of this repository in a call.
func checkOtherProgram(t *testing.T, args []string) {
	tests := ""
	for _, arg := range args {
		top, _, nested := strings.Cut(strings.TrimPrefix(arg, "./"), "/")
		if nested && readable(repository, top) && top != "bin" || args[0] == "go" && strings.HasPrefix(arg, "./") {
			if arg = strings.TrimSuffix(arg, "..."); !readable(repository, arg) {
				t.Errorf("%s: there is no %s", args, arg)
			}
			for _, file := range testkit.Must(filepath.Glob(filepath.Join(repository, arg, "*_test.go"))) {
				tests += readText(file)
			}
		}
	}
	if args[0] == "make" && len(args) > 1 && !strings.Contains(readText(repository, "Makefile"), "\n"+args[1]+":") {
		t.Errorf("%s: there is no such target", args)
	}
	for i, arg := range args[1:] {
		name, _, _ := strings.Cut(strings.TrimPrefix(arg, "Test"), "/")
		if args[0] == "go" && (args[i] == "-run" || args[i] == "-bench") && name != "^$" &&
			!regexp.MustCompile(`func (Test|Benchmark)\w*(`+name+`)`).MatchString(tests) {
			t.Errorf("%s: nothing is named %s", args, arg)
		}
	}
}

func readable(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// checkMention checks code within a sentence, which may leave out arguments.
func checkMention(t *testing.T, code string) {
	words := strings.Fields(code)
	command := newRootCommand(new(app), io.Discard)
	switch {
	case len(words) == 0:
	case words[0] == "make" || words[0] == "go" || strings.HasPrefix(code, "scripts/"):
		shell(t, code, checkCall)
	case words[0] == "traceveil" || strings.HasPrefix(code, "--"):
		if words[0] == "traceveil" && len(words) > 1 && regexp.MustCompile(`^[a-z]+$`).MatchString(words[1]) {
			command.InitDefaultCompletionCmd()
			found, _, err := command.Find(words[1:])
			if command = found; err != nil {
				t.Errorf("%s: %v", code, err)
			}
		}
		for _, flag := range regexp.MustCompile(`--([a-z][a-z-]*)`).FindAllStringSubmatch(code, -1) {
			if flag[1] != "help" && flag[1] != "version" && !hasFlag(command, flag[1]) {
				t.Errorf("%s: there is no flag %s", code, flag[0])
			}
		}
	}
}

func checkLink(t *testing.T, page, path, anchor string) {
	if path != "" {
		page = filepath.Join(filepath.Dir(page), path)
	}
	found := anchor == "" && readable(page)
	for _, title := range heading.FindAllStringSubmatch(readText(page), -1) {
		slug := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(title[1]), "")
		found = found || strings.ReplaceAll(slug, " ", "-") == anchor
	}
	if !found {
		t.Errorf("the link to %s#%s is broken", path, anchor)
	}
}
