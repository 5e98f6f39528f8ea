package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/traceveil/traceveil/internal/batch"
	"github.com/traceveil/traceveil/internal/config"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// configure reads the config file, and fills in the flags that were not given.
func (a *app) configure(flags *pflag.FlagSet) (*config.File, error) {
	a.configPath = cmp.Or(a.configPath, os.Getenv(config.Variable("config")))
	file, err := config.Read(a.configPath, func(name string) bool { return hasFlag(a.root, name) })
	if err == nil {
		err = file.Fill(flags)
	}
	if err != nil {
		return nil, usageError{err}
	}
	return file, nil
}

func hasFlag(cmd *cobra.Command, name string) bool {
	return cmd.Flag(name) != nil || slices.ContainsFunc(cmd.Commands(), func(c *cobra.Command) bool { return hasFlag(c, name) })
}

// engine builds an engine from the config as it is now.
func (a *app) engine() (*pipeline.Engine, error) {
	file, err := a.settings()
	if err != nil {
		return nil, err
	}
	return a.buildEngine(file, file.Engine)
}

// settings reads the config file as it is now, with the flags laid over its engine's part.
func (a *app) settings() (*config.File, error) {
	flags := a.root.PersistentFlags()
	for name, list := range map[string]*[]string{"policy": &a.policies, "protect": &a.protect} {
		if !flags.Changed(name) {
			*list = nil // the file may no longer have it
		}
	}
	if !flags.Changed("level") {
		a.level = trace.LevelMedium
	}
	file, err := a.configure(flags)
	if err != nil {
		return nil, err
	}
	if a.configPath == "" {
		if _, err := os.Stat(configName); err == nil {
			a.warnOnce(configName + " is in this folder, but is read only with --config " + configName)
		}
	}
	cfg := &file.Engine
	if cfg.Ollama.Log = a.log; a.hangUp == nil { // only a server has a pace to keep, and what the model skips is withheld
		cfg.Ollama.TimeShare = cmp.Or(cfg.Ollama.TimeShare, 1)
	}
	cfg.Level, cfg.Policies, cfg.Protect, cfg.Key = a.level, a.policies, a.protect, a.key
	if a.registry != nil {
		cfg.Protect = slices.Concat(cfg.Protect, a.registry.Files())
	}
	if a.keyFile != "" {
		key, err := os.ReadFile(a.keyFile)
		if err != nil {
			return nil, usageError{fmt.Errorf("--hash-key-file: %w", err)}
		}
		cfg.Key = bytes.TrimSpace(key)
	}
	return file, nil
}

// buildEngine words its errors for the user of the file that cfg came from.
func (a *app) buildEngine(file *config.File, cfg pipeline.Config) (*pipeline.Engine, error) {
	engine, err := pipeline.New(cfg)
	if errors.Is(err, pipeline.ErrNoKey) {
		err = fmt.Errorf("%w: make one with 'openssl rand -hex 32 > hash.key' and pass --hash-key-file hash.key", err)
	}
	if err != nil {
		return nil, usageError{file.Locate(err)}
	}
	for _, warning := range engine.Warnings() {
		a.warnOnce(warning)
	}
	return engine, nil
}

func (a *app) warnOnce(message string) {
	if _, again := a.warned.LoadOrStore(message, true); !again {
		a.log.Warn().Msg(message)
	}
}

// watched lists the files and folders that the engine is built from.
func (a *app) watched() []string {
	paths := slices.Concat([]string{a.configPath, a.keyFile}, a.policies, a.protect)
	if a.registry != nil {
		paths = append(paths, a.registry.Dir)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" || policies.IsShipped(path) })
}

// ownFiles is like watched, but leaves out folders, which may hold traces too.
func (a *app) ownFiles() []string {
	return slices.DeleteFunc(a.watched(), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.IsDir()
	})
}

// job is the reading of the traces at paths, or else on standard input.
func (a *app) job(cmd *cobra.Command, paths []string) *batch.Job {
	if len(paths) == 0 && isTerminal(cmd.InOrStdin()) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Reading what you type or paste. To read files or folders, name them: %s PATH...\n", cmd.CommandPath())
	}
	return &batch.Job{Paths: paths, Own: a.ownFiles(), Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
}
