# What each level does with a segment, before any detector has looked at it.
package traceveil.levels

hidden := {"system", "reasoning", "memory", "skill", "tool_description", "blob"}

action := "keep" if {
	input.level == "none"
} else := "withhold" if {
	# Token lists spell out the text, secrets and all, in a form that cannot be scrubbed.
	input.form == "tokens"
} else := "scrub" if {
	input.level == "low"
} else := "withhold" if {
	input.role in hidden
} else := "withhold" if {
	input.role == "narration"
	method_hidden
} else := "outline" if {
	input.role == "tool_arguments"
	method_hidden
} else := "outline" if {
	input.role == "tool_result"
	result_hidden
} else := "withhold" if {
	input.level == "high"
	input.form == "free_text"
} else := "guard"

method_hidden if input.level == "high"

method_hidden if input.skill_in_use

result_hidden if input.level == "high"

result_hidden if input.skill_sign

reason := "a skill is in use" if {
	input.level == "medium"
	not input.role in hidden
	input.skill_in_use
} else := concat(" ", [input.role, "at level", input.level])
