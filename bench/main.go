// Bench times commands on generated inputs, and on any files or folders of traces that
// it is given. It prints a Markdown table in MB a CPU-second. Run it from the root of
// the repository, after `make build` and, for the peers, scripts/peers.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/shapes"
)

// A column is a command, in which $IN is the input and $TMP an empty folder. One without
// $IN reads standard input, times itself, and prints the bytes and CPU seconds of its work.
type column struct{ name, command string }

const redact = "bin/traceveil redact -q $IN"

var tables = map[string][]column{
	"peers": {
		{"medium", redact},
		{"low", redact + " --level low"},
		{"betterleaks", ".tools/peers/betterleaks dir --no-banner --exit-code 0 --validation=false $IN"},
		{"OTel processor", ".tools/peers/otel"},
		{"Presidio", ".tools/presidio/bin/python bench/run_presidio.py"},
	},
	"features": {
		{"default", redact},
		{"high", redact + " --level high"},
		{"protect", redact + " --protect testdata/demo/skills"},
		{"own rules", redact + " --config bench/rules.yaml"},
		{"own policy", redact + " --policy testdata/demo/hold.rego"},
		{"surrogates", redact + " --policy bench/surrogate.rego --hash-key-file bench/surrogate.rego"},
		{"report", redact + " --report $TMP/report"},
		{"gzip out", redact + " -o $TMP/out.gz"},
		{"scan", "bin/traceveil scan $IN"},
		{"run", "bin/traceveil run --from $IN --data $TMP"},
	},
}

func main() {
	table := flag.String("table", "peers", "peers or features")
	megabytes := flag.Int("mb", 16, "the size of each generated input")
	only := flag.String("only", "", "a `regexp` that picks the generated inputs")
	flag.Parse()
	if err := run(tables[*table], *megabytes*1e6, *only, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(columns []column, size int, only string, paths []string) error {
	picked, err := regexp.Compile(only)
	if err != nil || columns == nil {
		return errors.Join(err, errors.New("see -help"))
	}
	dir, err := os.MkdirTemp("", "traceveil-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	fmt.Print("| Input | MB |")
	for _, c := range columns {
		fmt.Printf(" %s |", c.name)
	}
	fmt.Println("\n|---|---|" + strings.Repeat("---|", len(columns)))
	var failures []error
	for _, path := range paths {
		failures = append(failures, row(columns, filepath.Base(path), path, dir))
	}
	generated := func(name string, shape shapes.Shape, size int) {
		if path := filepath.Join(dir, "input.jsonl"); picked.MatchString(name) {
			failures = append(failures, os.WriteFile(path, shape.Text(size), 0o600), row(columns, name, path, dir))
		}
	}
	generated("one-chat", shapes.Chat, 1)
	for _, shape := range shapes.All {
		generated(shape.Name, shape, size)
	}
	return errors.Join(failures...)
}

// row goes on after a command that fails, and then reports it.
func row(columns []column, name, path, dir string) (failure error) {
	text, err := readAll(path)
	if err != nil {
		return err
	}
	fmt.Printf("| %s | %s |", name, figure(float64(len(text))/1e6))
	for _, c := range columns {
		speed, err := c.median(path, text, filepath.Join(dir, "tmp"))
		cell := figure(speed)
		if errors.Is(err, fs.ErrNotExist) {
			cell = "not installed"
		} else if err != nil {
			cell, failure = "failed", errors.Join(failure, fmt.Errorf("%s on %s: %w", c.name, name, err))
		}
		fmt.Printf(" %s |", cell)
	}
	fmt.Println()
	return failure
}

func figure(x float64) string {
	if x >= 10 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.2g", x)
}

func readAll(root string) (text []byte, err error) {
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return nil, err
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		text = append(text, data...)
		return err
	})
	return text, err
}

// median runs the command five times, or until it has had a second and a half.
func (c column) median(path string, text []byte, tmp string) (float64, error) {
	var speeds []float64
	for spent := 0.0; len(speeds) < 5 && spent < 1.5; {
		size, seconds, err := c.measure(path, text, tmp)
		if err != nil {
			return 0, err
		}
		speeds, spent = append(speeds, size/1e6/seconds), spent+seconds
	}
	slices.Sort(speeds)
	return speeds[(len(speeds)-1)/2], nil
}

func (c column) measure(path string, text []byte, tmp string) (size, seconds float64, err error) {
	if err := errors.Join(os.RemoveAll(tmp), os.Mkdir(tmp, 0o700)); err != nil {
		return 0, 0, err
	}
	args := strings.Fields(c.command)
	for i, arg := range args {
		args[i] = strings.NewReplacer("$IN", path, "$TMP", tmp).Replace(arg)
	}
	var stdout, stderr bytes.Buffer
	cmd, timesItself := exec.Command(args[0], args[1:]...), !strings.Contains(c.command, "$IN")
	if cmd.Stderr = &stderr; timesItself {
		cmd.Stdin, cmd.Stdout = bytes.NewReader(text), &stdout
	}
	err = cmd.Run()
	if found := c.name == "scan" && cmd.ProcessState.ExitCode() == 1; err != nil && !found {
		return 0, 0, fmt.Errorf("%w: %.500s", err, &stderr)
	}
	if timesItself {
		_, err = fmt.Fscan(&stdout, &size, &seconds)
		return size, seconds, err
	}
	return float64(len(text)), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), nil
}
