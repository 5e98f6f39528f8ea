# The entry point. Whatever the package traceveil.custom defines wins over the defaults.
package traceveil

standard := {"action": data.traceveil.findings.action, "route": data.traceveil.findings.route, "reason": data.traceveil.findings.reason} if {
	input.finding
} else := {"action": data.traceveil.levels.action, "route": "publish", "reason": data.traceveil.levels.reason}

custom_answers[name] := data.traceveil.custom[name] if some name in ["action", "route", "reason"]

decision := standard if {
	count(custom_answers) == 0
} else := object.union_n([standard, {"reason": "custom-policy"}, custom_answers])
