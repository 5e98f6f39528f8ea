package access

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/trace"
)

// maxSkillPacks bounds the search for a record that loads a skill.
const maxSkillPacks = 500

// Register finds the text of a skill that a trace loaded, and registers it.
// The user does not see the text.
func (k *Keeper) Register(ctx context.Context, user User, name string) error {
	entry := audit.Entry{Event: "register", Actor: user.Name, Detail: "the skill " + k.Label(ctx, name)}
	if err := k.Require(ctx, user, Admin, entry); err != nil {
		return err
	}
	if err := k.Record(ctx, entry); err != nil {
		return err
	}
	packs, err := k.catalog.PacksWithSkill(name, maxSkillPacks)
	if err != nil {
		return err
	}
	for _, pack := range packs {
		records, err := k.opener.Records(ctx, pack)
		if err != nil && !vault.IsDamage(err) {
			return err
		}
		if text := skillText(records, name); text != "" {
			return k.cfg.Skills.Add(ctx, skill.New(name, text))
		}
	}
	return fmt.Errorf("%w: no record in the vault loads this skill under its name; give its folder to --protect", ErrNotFound)
}

// relockSkills keeps the registered skills readable after a change of the state key.
func (k *Keeper) relockSkills(ctx context.Context) error {
	ids, err := vault.KeyIDs(ctx, k.cfg.Store)
	if err != nil {
		return err
	}
	var earlier []vault.StateKey
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == k.cfg.Key.ID() }) {
		if key, err := k.opener.StateKey(ctx, id); err == nil {
			earlier = append(earlier, key)
		} else if !vault.IsDamage(err) {
			return err
		}
	}
	return k.cfg.Skills.Relock(ctx, earlier)
}

// skillText returns the longest text that the records load as the named skill.
func skillText(records []vault.Record, name string) (longest string) {
	parser := newParser()
	for _, record := range records {
		text, _ := decode(record.Data)
		for _, f := range frame.Split(text) {
			doc, _ := parser.Parse(f)
			for _, g := range segments(doc) {
				if g.Role != trace.Skill && g.Role != trace.ToolResult || len(g.Text) <= len(longest) {
					continue
				}
				if own := format.SkillName(g.Text); own[strings.LastIndexByte(own, ':')+1:] == name {
					longest = g.Text
				}
			}
		}
	}
	return longest
}
