package traceveil.findings_test

decision(level, role, changes) := result if {
	finding := object.union({"kind": "email", "tier": "medium", "confidence": "sure", "rule": "r", "action": ""}, changes)
	result := data.traceveil.decision with input as {"level": level, "role": role, "form": "text", "finding": finding}
}

test_personal_data_is_redacted_and_published if {
	result := decision("low", "user", {})
	[result.action, result.route] == ["redact", "publish"]
}

test_a_rule_may_choose_its_action if decision("low", "user", {"action": "mask"}).action == "mask"

test_doubt_removes_and_flags if {
	result := decision("medium", "user", {"confidence": "unsure"})
	[result.action, result.route] == ["redact", "flag"]
}

test_a_skill_in_an_answer_is_flagged if {
	decision("medium", "answer", {"kind": "skill"}) == {"action": "withhold", "route": "flag", "reason": "skill-in-answer"}
	decision("medium", "other", {"kind": "skill"}).route == "publish"
}

test_blobs_stay_at_low if {
	decision("low", "user", {"kind": "blob"}).action == "keep"
	decision("medium", "user", {"kind": "blob"}).action == "withhold"
}

test_a_custom_answer_wins if {
	result := decision("low", "user", {}) with data.traceveil.custom as {"route": "hold"}
	result == {"action": "redact", "route": "hold", "reason": "custom-policy"}
}
