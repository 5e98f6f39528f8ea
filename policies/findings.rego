# What happens to a finding, and where its record goes.
package traceveil.findings

# Kinds that give away how the agent works, as opposed to secrets and personal data.
method := {"skill", "system", "reasoning", "procedure", "blob"}

action := "keep" if {
	input.level == "low"
	input.finding.kind in {"blob", "tool"}
} else := input.finding.action if {
	input.finding.action != ""
} else := "withhold" if {
	input.finding.kind in method
} else := "redact"

route := "flag" if {
	input.finding.confidence == "unsure"
} else := "flag" if {
	skill_in_answer
} else := "publish"

skill_in_answer if {
	input.finding.kind == "skill"
	input.role == "answer"
}

reason := "skill-in-answer" if {
	skill_in_answer
} else := "low-confidence" if {
	input.finding.confidence == "unsure"
} else := concat(" ", [input.finding.tier, "tier", input.finding.kind])
