# Withholds protected skills, and nothing else. A trace passes through this before
# it is revealed to someone who may see prompts and reasoning but not skills.
package traceveil.custom

action := "withhold" if {
	input.finding.kind == "skill"
} else := "keep" if {
	input.finding
} else := "withhold" if {
	input.role == "skill"
} else := "withhold" if {
	# An agent that follows a skill retells it, in words that no search would find.
	input.role in {"reasoning", "narration"}
	input.skill_in_use
} else := "outline" if {
	input.role == "tool_arguments"
	input.skill_in_use
} else := "outline" if {
	input.role == "tool_result"
	input.skill_sign
} else := "guard"

route := "publish"
