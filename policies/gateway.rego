# What the gateway does about each check. The package traceveil.custom wins over
# the config file, and that over the defaults here.
package traceveil.gateway

action := data.traceveil.custom.action if {
	data.traceveil.custom.action
} else := input.configured if {
	input.configured != ""
} else := finding if {
	input.check == "finding"
} else := standard

# Findings.

reversible := {"name", "username", "handle", "email", "phone", "address", "place", "date", "birth_date", "company"}

# Kinds that give away how the agent works.
method := {"skill", "system", "reasoning", "procedure", "tool_arguments", "blob"}

# Kinds that are removed for good, whichever way the gateway faces.
hard := {"secret", "card", "cvv", "iban", "bank_account", "ssn", "national_id", "passport", "driving_licence", "insurance_id"}

finding := "block" if {
	input.kind == "media"
} else := "withhold" if {
	input.kind in {"skill", "unchecked"}
} else := "keep" if {
	input.side == "output"
	not input.public
} else := "keep" if {
	input.kind == "tool"
} else := "withhold" if {
	input.kind in method
} else := "redact" if {
	input.kind in hard
} else := "keep" if {
	# The agent behind a public gateway works with its users' real details.
	input.public
} else := "surrogate" if {
	input.kind in reversible
} else := "redact"

# Guardrails.

standard := "block" if {
	input.check in {"banned_term", "rate_limit", "unsafe", "no_source"}
} else := "block" if {
	input.check == "injection"
	input.public
} else := "slow" if {
	input.check == "probing"
	input.count >= 5
} else := "flag" if {
	input.check == "probing"
	input.count >= 3
} else := "flag" if {
	input.check in {"injection", "citation"}
} else := "append" if {
	input.check == "disclaimer"
} else := "hold" if {
	input.check == "tool_call"
	input.listed
} else := "allow" if {
	input.check in {"tool_call", "probing"}
} else := "allow" if {
	input.check == "document"
	input.listed
	not input.outdated
} else := "block"
