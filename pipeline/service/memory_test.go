package service

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

const skillRule = "Weigh each late parcel by the quince ladder and waive the fee on its third rung."

func sessionLine(session int, role, block string) delivery.Message {
	const line = `{"type":%q,"sessionId":"s%d","uuid":"u","parentUuid":null,"isMeta":%t,"message":{"role":%[1]q,"content":[%[4]s]}}`
	return delivery.Message{Data: fmt.Appendf(nil, line, role, session, role == "user", block)}
}

func loadsSkill(session int) delivery.Message {
	return sessionLine(session, "user", `{"type":"text","text":"Base directory for this skill: /skills/refunds\n\n`+skillRule+`"}`)
}

// keepsRule starts a worker, and reports whether the rule gets out in a session.
func (r *rig) keepsRule(session int) bool {
	s := New(r.Config)
	s.Start()
	testkit.Must(s.Accept(r.t.Context(), sessionLine(session, "assistant", `{"type":"tool_use","id":"t","name":"Write","input":{"content":"# `+skillRule+`"}}`)))
	return bytes.Contains(r.out.got[len(r.out.got)-1].Data, []byte("quince"))
}

func TestListenerRemembersAcrossRestarts(t *testing.T) {
	const sessions = 40
	r := newRig(t)
	s := New(r.Config)
	s.Start()
	for session := range sessions {
		testkit.Must(s.Accept(t.Context(), loadsSkill(session)))
	}
	for session := range sessions + 1 {
		if kept := r.keepsRule(session); kept != (session == sessions) {
			t.Errorf("session %d: kept %v", session, kept)
		}
	}
}

func TestDamagedMemoryMeansASkillIsInUse(t *testing.T) {
	r := newRig(t)
	testkit.Check(t, r.store.Put(t.Context(), "memory/listener/test/0", []byte("\x01 not what was written")))
	if r.keepsRule(1) || r.keepsRule(2) {
		t.Error("a trace was trusted, at once or after another restart")
	}
}
