package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/traceveil/traceveil/internal/batch"
	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/internal/skill"
)

func newProtectCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "protect PATH... [-o FILE]",
		Short: "Show the key items of skills, and write an index that you can edit",
		Long: `Protect reads skill folders and prompt files, and shows the numbers, internal names
and rare terms by which it will recognise each. With -o it writes them to an index
for --protect. Edit the index to add or remove items, or to mark them public; running
protect again keeps those edits.

The index and the listing are as secret as the skills.`,
		Example: `  traceveil protect skills/ prompts/system.txt -o skills.index.yaml
  traceveil redact --protect skills.index.yaml session.jsonl`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return usageError{errors.New("name a skill folder or a prompt file: traceveil protect skills/")}
			}
			var skills []skill.Skill
			for _, path := range paths {
				more, err := skill.Read(path)
				if err != nil {
					return usageError{err}
				}
				skills = append(skills, more...)
			}
			if output != "" {
				if err := writeIndex(output, skills); err != nil {
					return err
				}
				fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s, readable only by you. It is as secret as the skills: do not commit or share it.\n", output)
			}
			for _, s := range skills {
				listItems(cmd.OutOrStdout(), s)
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the index to this `FILE`")
	markPaths(cmd.Flags(), "output")
	return cmd
}

// writeIndex carries the owner's edits over from an index that is already at path.
func writeIndex(path string, skills []skill.Skill) error {
	earlier, err := skill.ReadIndex(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return usageError{fmt.Errorf("will not overwrite %w", err)}
	}
	for i := range skills {
		if at := slices.IndexFunc(earlier, func(s skill.Skill) bool { return s.Name == skills[i].Name }); at >= 0 {
			skills[i].KeepEdits(earlier[at])
		}
	}
	return batch.Write(path, 0o600, func(w io.Writer) error { return skill.Write(w, skills) })
}

func listItems(w io.Writer, s skill.Skill) {
	fmt.Fprintln(w, plain.Line(s.Name))
	for _, list := range []struct {
		name  string
		items []string
	}{{"numbers", s.Numbers}, {"names", s.Names}, {"terms", s.Terms}, {"public", s.Public}} {
		if len(list.items) > 0 {
			fmt.Fprintf(w, "  %-8s %s\n", list.name, plain.Line(strings.Join(list.items, ", ")))
		}
	}
}
