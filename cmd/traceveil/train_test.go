package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
)

func TestTrain(t *testing.T) {
	t.Chdir(t.TempDir())
	const examples = `{"text": "The wheels rest in brine for a night before the first rind wash.", "procedure": true}` + "\n"
	for name, content := range map[string]string{"ours.jsonl": examples, "bad.jsonl": examples + "{}\n"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	call := func(args string) (string, error) {
		var out bytes.Buffer
		command := newTrainCommand()
		command.SetArgs(strings.Fields(args))
		command.SetOut(&out)
		command.SetErr(io.Discard)
		err := command.Execute()
		return out.String(), err
	}
	out, err := call("ours.jsonl -o ours.model --test ours.jsonl")
	if before, after, _ := strings.Cut(out, "\n"); err != nil || !strings.Contains(before, "recall 0.0%") || !strings.Contains(after, "recall 100.0%") {
		t.Errorf("got %q, %v", out, err)
	}
	for args, want := range map[string]string{
		"ours.jsonl":               "-o FILE",
		"bad.jsonl -o new.model":   "bad.jsonl:2:",
		"absent -o new.model":      "absent",
		"ours.jsonl -o ours.jsonl": "will not be overwritten",
	} {
		if _, err := call(args); !errors.As(err, new(usageError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a usage error with %q", args, err, want)
		}
	}
}
