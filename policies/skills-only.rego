# Withholds protected skills, and nothing else. A trace passes through this before
# it is revealed to someone who may see prompts and reasoning but not skills.
package traceveil.custom

action := "withhold" if {
	input.finding.kind == "skill"
} else := "keep" if {
	input.finding
} else := "withhold" if {
	input.role == "skill"
} else := "guard"

route := "publish"
