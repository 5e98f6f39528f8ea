package main

import (
	"cmp"
	"io"
	"os"
	"runtime/debug"
	"sync"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/trace"
)

// app is what the commands share.
type app struct {
	root    *cobra.Command
	log     zerolog.Logger
	started bool           // the call was understood
	hangUp  chan os.Signal // asks a server to reload

	configPath string
	level      trace.Level
	policies   []string
	protect    []string
	keyFile    string
	// key is the secret for keyed hashes when there is no key file.
	key []byte
	// registered is the folder of skills that were registered in the console, if any.
	registered string
	warned     sync.Map // the messages that warnOnce has logged
}

// version is set by the linker in a release.
var version string

func newRootCommand(app *app, stderr io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:   "traceveil",
		Short: "Make AI-agent traces safe to ship",
		Long: `Traceveil removes secrets, personal data, prompts, reasoning and your team's skills
from agent traces, and keeps what happened.

Every flag can also be set as TRACEVEIL_NAME, or under its name in the --config file.`,
		Example: `  traceveil redact session.jsonl
  traceveil redact --protect skills/ traces/ -o safe/
  traceveil run --to https://collector.example:4318`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			app.started = true
			_, err := app.configure(command.Flags())
			return err
		},
	}
	app.root, app.level = root, trace.LevelMedium
	app.log = zerolog.New(stderr).With().Timestamp().Logger()

	flags := root.PersistentFlags()
	flags.StringVar(&app.configPath, "config", "", "YAML `file` with settings, rules and allow lists")
	flags.Var((*levelValue)(&app.level), "level", "how much to remove: none, low, medium or high")
	flags.StringArrayVar(&app.protect, "protect", nil, "skill folder, prompt file or index to protect (`path`, repeatable)")
	flags.StringArrayVar(&app.policies, "policy", nil, "Rego file or folder to layer on the default policy, or answer-only (`path`, repeatable)")
	flags.StringVar(&app.keyFile, "hash-key-file", "", "`file` with the secret behind keyed hashes and tool aliases")
	markPaths(flags, "protect", "policy", "hash-key-file")
	_ = root.RegisterFlagCompletionFunc("level", cobra.FixedCompletions([]string{"none", "low", "medium", "high"}, cobra.ShellCompDirectiveNoFileComp))
	root.AddCommand(
		newRedactCommand(app),
		newScanCommand(app),
		newGateCommand(app),
		newRunCommand(app),
		newGatewayCommand(app),
		newConsoleCommand(app),
		newTokenCommand(app),
		newRevealCommand(),
		newAuditCommand(),
		newEraseCommand(),
		newReplayCommand(),
		newInitCommand(),
		newCheckCommand(app),
		newProtectCommand(),
		newTrainCommand(),
	)
	return root
}

func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return version
	}
	return cmp.Or(version, info.Main.Version)
}

type levelValue trace.Level

func (l *levelValue) Set(text string) error { return (*trace.Level)(l).UnmarshalText([]byte(text)) }
func (l *levelValue) String() string        { return string(*l) }
func (l *levelValue) Type() string          { return "level" }
