// Traceveil makes AI-agent traces safe to ship.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	_ "github.com/traceveil/traceveil/internal/heap" // fits the heap to a stream
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// A usageError is a mistake in the call or the config, as opposed to in the data.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// run returns the exit code: 0 for success, 1 for a failure or a refused record, 2 for a wrong call.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := new(app)
	root := newRootCommand(app, stderr)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.InitDefaultCompletionCmd() // which keeps the output that is set now
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		asGroup(completion) // else an unknown shell would get the help as its script
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !app.started:
		fmt.Fprintf(stderr, "traceveil: %v\nSee '%s --help'.\n", err, cmd.CommandPath())
		return 2
	}
	fmt.Fprintf(stderr, "traceveil: %v\n", err)
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
