package main

import (
	"encoding"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/traceveil/traceveil/internal/config"
)

const defaultData = ".traceveil"

func addDataFlag(flags *pflag.FlagSet, data *string) {
	flags.StringVar(data, "data", defaultData, "the `FOLDER` for local keys and the local vault")
	markPaths(flags, "data")
}

// markPaths makes the flags relative to the config file, when they are set there.
func markPaths(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.Lookup(name).Annotations = map[string][]string{config.PathFlag: {}}
	}
}

// A wordValue is a flag that takes a word of the trace package's vocabulary.
type wordValue[T ~string] struct{ word *T }

func (w wordValue[T]) Set(text string) error {
	return any(w.word).(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
}
func (w wordValue[T]) String() string { return string(*w.word) }
func (w wordValue[T]) Type() string   { return "word" }

func completeWords[T ~string](cmd *cobra.Command, flag string, words []T) {
	var choices []string
	for _, word := range words {
		choices = append(choices, string(word))
	}
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // fails only if there is no such flag
}

// need refuses a call in which one of the flags is empty. Cobra's required flags would
// not accept a value from a variable or the config file.
func need(cmd *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if cmd.Flag(name).Value.String() == "" {
			return usageError{fmt.Errorf("--%s is needed; see '%s --help'", name, cmd.CommandPath())}
		}
	}
	return nil
}

func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 { // cobra.NoArgs would quote one, which may be a URL with a password
		return fmt.Errorf("%s takes only flags", cmd.Name())
	}
	return nil
}

// asGroup makes a command that only has subcommands fail on one that it does not know.
func asGroup(cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return cmd
}
