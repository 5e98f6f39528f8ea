package traceveil.levels_test

facts := {"level": "medium", "role": "other", "form": "text", "tool": "", "service": "", "skill_in_use": false, "skill_sign": false}

action(changes) := result if {
	result := data.traceveil.decision.action with input as object.union(facts, changes)
}

test_none_keeps_everything if {
	every role in {"system", "user", "blob"} {
		action({"level": "none", "role": role}) == "keep"
	}
}

test_low_only_scrubs if {
	every role in {"system", "reasoning", "skill", "tool_arguments", "answer"} {
		action({"level": "low", "role": role, "skill_in_use": true}) == "scrub"
	}
}

test_token_lists_go_even_at_low if action({"level": "low", "role": "blob", "form": "tokens"}) == "withhold"

test_prompts_and_thoughts_go_from_medium if {
	every level in {"medium", "high"} {
		every role in {"system", "reasoning", "memory", "skill", "tool_description", "blob"} {
			action({"level": level, "role": role}) == "withhold"
		}
	}
}

test_request_and_answer_are_only_guarded if {
	every level in {"medium", "high"} {
		every role in {"user", "answer"} {
			action({"level": level, "role": role, "skill_in_use": true}) == "guard"
		}
	}
}

test_steps_stay_at_medium_without_a_skill if {
	every role in {"narration", "tool_arguments", "tool_result"} {
		action({"role": role}) == "guard"
	}
}

test_a_skill_hides_the_method if {
	action({"role": "narration", "skill_in_use": true}) == "withhold"
	action({"role": "tool_arguments", "skill_in_use": true}) == "outline"
	action({"role": "tool_result", "skill_in_use": true}) == "guard"
	action({"role": "tool_result", "skill_in_use": true, "skill_sign": true}) == "outline"
}

test_high_hides_the_method if {
	action({"level": "high", "role": "narration"}) == "withhold"
	action({"level": "high", "role": "tool_arguments"}) == "outline"
	action({"level": "high", "role": "tool_result"}) == "outline"
	action({"level": "high", "form": "free_text"}) == "withhold"
	action({"level": "high"}) == "guard"
}
