package main

import (
	"cmp"
	"io"
	"os"
	"runtime/debug"
	"sync"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/registry"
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
	// registry has the skills that were registered in the console. Only a server has one.
	registry *registry.Registry
	warned   sync.Map // the messages that warnOnce has logged
}

// version is set by the linker in a release.
var version string

func newRootCommand(app *app, stderr io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:   "traceveil",
		Short: "Make AI-agent traces safe to ship",
		Long: `Traceveil removes secrets, personal data, prompts, reasoning and your team's skills
from agent traces, and keeps what happened.

Every flag can also be set by a variable, such as TRACEVEIL_LEVEL for --level, or under
its name in the --config file.`,
		Example: `  traceveil redact session.jsonl
  traceveil redact --protect skills/ traces/ -o safe/
  traceveil scan traces/
  traceveil run --to https://collector.example:4318`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			app.started = true
			_, err := app.configure(cmd.Flags())
			return err
		},
	}
	app.root, app.level = root, trace.LevelMedium
	app.log = zerolog.New(stderr).With().Timestamp().Logger()

	flags := root.PersistentFlags()
	flags.StringVar(&app.configPath, "config", "", "YAML `FILE` with settings, rules and allow lists")
	flags.Var(wordValue[trace.Level]{&app.level}, "level", "the `LEVEL` of redaction: none, low, medium or high")
	flags.StringArrayVar(&app.protect, "protect", nil, "skill folder, prompt file or index to protect (`PATH`, repeatable)")
	flags.StringArrayVar(&app.policies, "policy", nil, "Rego file or folder to layer on the default policy, or answer-only (`PATH`, repeatable)")
	flags.StringVar(&app.keyFile, "hash-key-file", "", "`FILE` with the secret behind keyed hashes and tool aliases")
	markPaths(flags, "protect", "policy", "hash-key-file")
	completeWords(root, "level", trace.Levels)
	addCommands(root, "Files:", newRedactCommand(app), newScanCommand(app), newProtectCommand(), newGateCommand(app), newTrainCommand())
	addCommands(root, "Servers:", newInitCommand(), newCheckCommand(app), newRunCommand(app), newGatewayCommand(app), newConsoleCommand(app))
	addCommands(root, "The vault, through a running console:", newTokenCommand(app), newRevealCommand(), newAuditCommand(), newEraseCommand(), newReplayCommand())
	return root
}

// addCommands lists commands in the help, under a heading.
func addCommands(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading})
	for _, cmd := range commands {
		cmd.GroupID = heading
	}
	root.AddCommand(commands...)
}

func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return version
	}
	return cmp.Or(version, info.Main.Version)
}
