package trace

import (
	"fmt"
	"slices"
	"strings"
)

// A Role says what a piece of a trace is.
type Role string

// The roles. Their spellings are used in markers, policies and configuration.
const (
	Other           Role = "other"            // text that no format names
	Metadata        Role = "metadata"         // ids, times, models, token counts, tool names, status
	User            Role = "user"             // what a person wrote
	Answer          Role = "answer"           // the assistant's final answer
	Narration       Role = "narration"        // assistant text between tool calls
	System          Role = "system"           // system and developer prompts
	Reasoning       Role = "reasoning"        // thoughts, and their signed or encrypted copies
	Memory          Role = "memory"           // project instructions and recalled notes
	Skill           Role = "skill"            // the body of a loaded skill
	ToolDescription Role = "tool_description" // a tool's definition
	ToolArguments   Role = "tool_arguments"   // a call's input, and prompts to sub-agents
	ToolResult      Role = "tool_result"      // a call's output, and retrieved documents
	Blob            Role = "blob"             // images and other data that cannot be read
)

// Roles lists every role.
var Roles = []Role{
	Other, Metadata, User, Answer, Narration, System, Reasoning, Memory, Skill,
	ToolDescription, ToolArguments, ToolResult, Blob,
}

// A Level says how much of a trace is removed.
type Level string

// The levels. What each one does is written in the default policy.
const (
	LevelNone   Level = "none"
	LevelLow    Level = "low"
	LevelMedium Level = "medium"
	LevelHigh   Level = "high"
)

// Levels lists every level, from the least to the most strict.
var Levels = []Level{LevelNone, LevelLow, LevelMedium, LevelHigh}

// A Tier says how much harm a finding would do if it were published.
type Tier string

// The tiers.
const (
	TierLow    Tier = "low"    // times, headers, tool names
	TierMedium Tier = "medium" // personal data, tool sequences, generic method
	TierHigh   Tier = "high"   // credentials, core logic, prompts, reasoning
)

// Tiers lists every tier, from the least to the most harmful.
var Tiers = []Tier{TierLow, TierMedium, TierHigh}

// An Action is what happens to a segment or a finding.
type Action string

// The actions.
const (
	Keep      Action = "keep"      // leave as it is
	Scrub     Action = "scrub"     // of a segment: look for secrets and personal data
	Guard     Action = "guard"     // of a segment: scrub, and look for skills, prompts and procedure
	Blur      Action = "blur"      // of a finding: round its numbers, or add keyed jitter
	Surrogate Action = "surrogate" // of a finding: replace with a realistic stand-in
	Mask      Action = "mask"      // of a finding: hide all but the last characters
	Hash      Action = "hash"      // of a finding: replace with a keyed hash
	Redact    Action = "redact"    // of a finding: replace with [REDACTED:kind]
	Outline   Action = "outline"   // of a segment: keep only the audit evidence
	Rewrite   Action = "rewrite"   // replace with a local model's summary, or else withhold
	Withhold  Action = "withhold"  // replace with [WITHHELD:kind]
	Drop      Action = "drop"      // of a segment: remove the whole step that holds it
	Block     Action = "block"     // publish a notice in place of the whole record
)

// Actions lists every action, from the weakest to the strongest.
var Actions = []Action{Keep, Scrub, Guard, Blur, Surrogate, Mask, Hash, Redact, Outline, Rewrite, Withhold, Drop, Block}

// A Route says where a sanitized record goes.
type Route string

// The routes.
const (
	Publish Route = "publish" // send it on
	Flag    Route = "flag"    // send it on, and ask for review
	Hold    Route = "hold"    // send only a notice until it is reviewed
)

// Routes lists every route, from the most to the least open.
var Routes = []Route{Publish, Flag, Hold}

// UnmarshalText accepts only the names in [Roles].
func (r *Role) UnmarshalText(text []byte) error { return parse(r, "role", text, Roles) }

// UnmarshalText accepts only the names in [Levels].
func (l *Level) UnmarshalText(text []byte) error { return parse(l, "level", text, Levels) }

// UnmarshalText accepts only the names in [Tiers].
func (t *Tier) UnmarshalText(text []byte) error { return parse(t, "tier", text, Tiers) }

// UnmarshalText accepts only the names in [Actions].
func (a *Action) UnmarshalText(text []byte) error { return parse(a, "action", text, Actions) }

// UnmarshalText accepts only the names in [Routes].
func (r *Route) UnmarshalText(text []byte) error { return parse(r, "route", text, Routes) }

func parse[T ~string](dst *T, what string, text []byte, known []T) error {
	word := T(strings.ToLower(strings.TrimSpace(string(text))))
	if slices.Contains(known, word) {
		*dst = word
		return nil
	}
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	return fmt.Errorf("unknown %s %q (choose from %s)", what, text, strings.Join(names, ", "))
}
