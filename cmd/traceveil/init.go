package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/vault"
)

const configName = "traceveil.yaml"

//go:embed init.yaml
var configTemplate string

func newInitCommand() *cobra.Command {
	var data string
	var keysOnly bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a commented " + configName + " and make the vault's keys",
		Long:  "Init writes a commented " + configName + " in this folder, and makes the vault's keys.\nIt never replaces a file.",
		Example: `  traceveil init
  traceveil init --keys-only --data /etc/traceveil`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			keys, err := keysIn(data)
			if err == nil {
				err = vault.MakeKeys(keys)
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Keys are in %s. Back up %s and keep it from workers: it alone opens the vault.\n", keys, vault.PrivateKeyFile)
			if keysOnly {
				return nil
			}
			if err := writeConfig(data, keys); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Edit it, then:\n  traceveil check --config %[1]s\n  traceveil run --config %[1]s\n", configName)
			return nil
		},
	}
	addDataFlag(cmd.Flags(), &data)
	cmd.Flags().BoolVar(&keysOnly, "keys-only", false, "make the keys and no config")
	return cmd
}

func writeConfig(data, keys string) error {
	file, err := os.OpenFile(configName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and was left as it is", configName)
	}
	if err != nil {
		return err
	}
	_, err = strings.NewReplacer(
		"$DATA", strconv.Quote(data),
		"$PUBLIC_KEY", strconv.Quote(filepath.Join(keys, vault.PublicKeyFile)),
		"$STATE_KEY", strconv.Quote(filepath.Join(keys, vault.StateKeyFile)),
	).WriteString(file, configTemplate)
	return errors.Join(err, file.Close())
}
