# Ships the request and the answer, and drops every step between them. For teams
# whose skill is the order in which tools are called.
package traceveil.custom

steps := {"narration", "reasoning", "skill", "tool_description", "tool_arguments", "tool_result"}

action := "drop" if {
	not input.finding
	input.role in steps
}
