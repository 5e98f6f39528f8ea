# Who may see what in the vault. The package traceveil.custom.access may define
# allow, deny, approval and max_minutes; see docs/access.md.
package traceveil.access

custom[name] := data.traceveil.custom.access[name] if some name in ["allow", "deny", "approval", "max_minutes"]

max_minutes := object.get(custom, "max_minutes", 60)

privileged if input.user.role == "admin"

privileged if custom.allow == true

refusal := custom.deny if {
	is_string(custom.deny)
} else := "the access policy denies it" if {
	custom.deny
} else := sprintf("a token may last %v minutes at most", [max_minutes]) if {
	input.minutes > max_minutes
} else := "" if {
	privileged
} else := "it needs the role reviewer" if {
	input.user.role != "reviewer"
} else := "raw bytes need the role admin" if {
	input.level == "none"
} else := "seeing protected skills needs the role admin" if {
	input.skills
} else := "a token for someone else needs the role admin" if {
	input.holder != input.user.name
} else := ""

decision := {"refusal": refusal, "approval": object.get(custom, "approval", false)} if is_number(max_minutes)
