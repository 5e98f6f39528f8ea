package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"filippo.io/age"
	"github.com/rs/zerolog"
	"github.com/spf13/pflag"

	"github.com/traceveil/traceveil/internal/connect"
	"github.com/traceveil/traceveil/internal/vault"
)

type vaultSettings struct {
	url, data, stateKey string
	publicKeys          []string
	retention           time.Duration
	retentionGiven      bool
}

func (s *vaultSettings) addFlags(flags *pflag.FlagSet) {
	addDataFlag(flags, &s.data)
	flags.StringVar(&s.url, "vault", "", "seal raw records at this `URL`: s3://endpoint/bucket or a folder (default: vault in --data)")
	flags.StringArrayVar(&s.publicKeys, "vault-key", nil, "seal to this age public `KEY`, or the keys in this file; a remote vault needs one")
	flags.StringVar(&s.stateKey, "state-key", "", "the `FILE` (or 64 hex digits) of the secret that a vault's workers share (default: made in --data)")
	s.retention = 7 * 24 * time.Hour
	flags.Func("retention", "the `TIME` for which the vault keeps raw records (default: 168h, or a longer one that the vault was used with)", func(text string) (err error) {
		if s.retention, err = time.ParseDuration(text); err != nil || s.retention <= 0 {
			return errors.New("must be a time such as 168h")
		}
		s.retentionGiven = true
		return nil
	})
}

// keysIn returns the folder of keys in a data folder. It keeps that out of git, or all of
// the default data folder, which also has raw records and the text of registered skills.
func keysIn(data string) (string, error) {
	keys := filepath.Join(data, vault.KeysFolder)
	ignore := filepath.Join(keys, ".gitignore")
	if filepath.Base(data) == defaultData {
		ignore = filepath.Join(data, ".gitignore")
	}
	if _, err := os.Stat(keys); err == nil {
		return keys, nil
	}
	if err := os.MkdirAll(keys, 0o700); err != nil {
		return "", err
	}
	return keys, os.WriteFile(ignore, []byte("*\n"), 0o600)
}

// A sealing is a vault as a worker has it: for writing only.
type sealing struct {
	connect.Vault
	sealer    *vault.Sealer
	key       vault.StateKey
	ownKey    bool // the state key was made here, not given
	retention time.Duration
}

// id names the vault among those that one data folder is used with.
func (v sealing) id() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(v.Name))) }

func (s *vaultSettings) open(options connect.Options) (v sealing, err error) {
	v.retention = s.retention
	if v.Vault, err = options.Vault(cmp.Or(s.url, filepath.Join(s.data, "vault"))); err != nil {
		return v, fmt.Errorf("--vault %w", err)
	}
	if v.Remote && len(s.publicKeys) == 0 {
		return v, errors.New("a remote vault needs --vault-key, so that its private key outlives this worker; `traceveil init` makes the keys")
	}
	recipients, err := s.recipients()
	if err != nil {
		return v, fmt.Errorf("--vault-key: %w", err)
	}
	if v.key, err = s.readStateKey(); err != nil {
		return v, fmt.Errorf("--state-key: %w", err)
	}
	v.sealer, v.ownKey = vault.NewSealer(v.Store, recipients, v.key), s.stateKey == ""
	return v, nil
}

func (s *vaultSettings) recipients() (_ []age.Recipient, err error) {
	sources := s.publicKeys
	if len(sources) == 0 {
		file, err := s.localKey(vault.PublicKeyFile, vault.MakeKeys)
		if err != nil {
			return nil, err
		}
		sources = []string{file}
	}
	var lines []byte
	for _, source := range sources {
		text := []byte(source)
		if !strings.HasPrefix(source, "age1") && !strings.Contains(source, "AGE-SECRET-KEY-") {
			if text, err = os.ReadFile(source); err != nil {
				return nil, err
			}
		}
		lines = append(append(lines, text...), '\n')
	}
	return vault.ParsePublicKeys(lines)
}

func (s *vaultSettings) readStateKey() (key vault.StateKey, err error) {
	file := s.stateKey
	if key, err = vault.ParseStateKey([]byte(file)); err == nil {
		return key, nil
	}
	if file == "" {
		if file, err = s.localKey(vault.StateKeyFile, vault.MakeStateKey); err != nil {
			return key, err
		}
	}
	text, err := os.ReadFile(file)
	if err != nil { // without the name, which may be a mistyped key
		return key, fmt.Errorf("neither 64 hex digits nor a readable file: %w", errors.Unwrap(err))
	}
	return vault.ParseStateKey(text)
}

func (s *vaultSettings) localKey(name string, makeMissing func(dir string) error) (string, error) {
	keys, err := keysIn(s.data)
	if err != nil {
		return "", err
	}
	return filepath.Join(keys, name), makeMissing(keys)
}

// checkKey refuses a state key made here when other workers already use another.
// They could not read each other's memory, and their keyed hashes would differ.
func (v sealing) checkKey(ctx context.Context) error {
	if !v.Remote || !v.ownKey {
		return nil
	}
	ids, err := vault.KeyIDs(ctx, v.Store)
	if err == nil && len(ids) > 0 && !slices.Contains(ids, v.key.ID()) {
		err = fmt.Errorf("%w: this vault is used with another state key; pass it as --state-key (`age -d` recovers it from keys/%s.age)",
			vault.ErrDenied, ids[0])
	}
	return err
}

func (v sealing) prepare(ctx context.Context) error {
	if err := v.Prepare(ctx); err != nil {
		return err
	}
	if err := v.checkKey(ctx); err != nil {
		return err
	}
	return v.sealer.Register(ctx)
}

// expire deletes overdue raw data for as long as no console does, until stop is called. That
// waits for a sweep in hand, so that a short run does its share too.
func (v sealing) expire(ctx context.Context, consoleStarting bool, log zerolog.Logger) (stop func()) {
	sweep := func() {
		if objects, err := vault.ExpireUntended(ctx, v.Store, v.retention, time.Now()); err != nil && ctx.Err() == nil {
			log.Error().Err(err).Msg("no console expires raw data, and this worker could not")
		} else if objects > 0 && err == nil {
			log.Info().Int("objects", objects).Msg("deleted expired raw data")
		}
	}
	stopped := make(chan struct{})
	var sweeping sync.WaitGroup
	sweeping.Go(func() {
		if !consoleStarting {
			sweep()
		}
		for tick := time.Tick(vault.SweepEvery(v.retention)); ; {
			select {
			case <-tick:
				sweep()
			case <-stopped:
				return
			}
		}
	})
	return func() { close(stopped); sweeping.Wait() }
}
