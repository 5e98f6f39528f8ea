package format

import (
	"slices"

	"github.com/traceveil/traceveil/trace"
)

// A role is a [trace.Role] in a form that is quick to compare. The order matters:
// open roles, then a tool's, then hidden ones.
type role uint8

const (
	noRole role = iota
	roleOther
	roleMetadata
	roleUser
	roleAnswer
	roleNarration

	roleToolArguments
	roleToolResult

	roleSystem
	roleReasoning
	roleMemory
	roleSkill
	roleToolDescription
	roleBlob
)

var roleNames = [...]trace.Role{
	roleOther: trace.Other, roleMetadata: trace.Metadata, roleUser: trace.User, roleAnswer: trace.Answer,
	roleNarration: trace.Narration, roleToolArguments: trace.ToolArguments, roleToolResult: trace.ToolResult,
	roleSystem: trace.System, roleReasoning: trace.Reasoning, roleMemory: trace.Memory, roleSkill: trace.Skill,
	roleToolDescription: trace.ToolDescription, roleBlob: trace.Blob,
}

// roleNamed returns the role with a name. Text of a role that nobody knows is unreadable.
func roleNamed(name trace.Role) role {
	if i := slices.Index(roleNames[:], name); i >= 0 {
		return role(i)
	}
	return roleBlob
}

// ofTool reports whether a role is that of a tool's input or output.
func ofTool(r role) bool { return r == roleToolArguments || r == roleToolResult }

// hidden reports whether a role is one that prompts and thoughts have.
func hidden(r role) bool { return r >= roleSystem }

// isPrompt reports whether a role is a hidden one that can be read.
func isPrompt(r role) bool { return hidden(r) && r != roleBlob }

// sealed reports whether what is under a role cannot claim to be anything more open.
func sealed(r role) bool { return r >= roleToolArguments }
