package service

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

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

func TestAListenerWithANewNameInherits(t *testing.T) {
	r := newRig(t)
	for session, name := range []string{"pod-a", "pod-b"} {
		r.Name = name
		s := New(r.Config)
		s.Start()
		testkit.Must(s.Accept(t.Context(), loadsSkill(session)))
	}
	if r.Name = "pod-c"; r.keepsRule(0) {
		t.Error("a new name forgot a skill")
	}
	for _, name := range []string{"pod-a", "pod-b"} {
		for object := range r.store.List(t.Context(), "memory/listener/"+name+"/") {
			testkit.Check(t, r.store.Delete(t.Context(), object.Key))
		}
	}
	if r.keepsRule(1) || !r.keepsRule(2) {
		t.Error("what it inherited is not its own")
	}
}

func TestDamagedMemoryMeansASkillIsInUse(t *testing.T) {
	r := newRig(t)
	testkit.Check(t, r.store.Put(t.Context(), "memory/listener/test/0", []byte("\x01 not what was written")))
	if r.keepsRule(1) || r.keepsRule(2) {
		t.Error("a trace was trusted, at once or after another restart")
	}
}

func TestErasureReachesSavedMemory(t *testing.T) {
	keyed := delivery.Message{Key: []byte("s1"), Data: []byte(`{"role":"system","content":"` + skillRule + `"}`)}
	messages := []delivery.Message{loadsSkill(1), keyed, loadsSkill(2)}
	accept := func(ctx context.Context, s *Service) {
		for _, m := range messages {
			testkit.Must(s.Accept(ctx, m))
		}
	}
	for _, test := range []struct {
		name, place string
		learn       func(context.Context, *Service)
	}{
		{"a listener", "listener/test", accept},
		{"one that was down", "listener/test", func(ctx context.Context, s *Service) {
			earlier := New(s.cfg)
			earlier.Start()
			accept(ctx, earlier)
		}},
		{"an idle partition", "partition", func(ctx context.Context, s *Service) { _ = s.Consume(ctx, &partition{messages: messages}) }},
	} {
		t.Run(test.name, func(t *testing.T) {
			bubble(t, func(t *testing.T, r *rig) {
				saved := func() (all string) {
					for object := range r.store.List(t.Context(), "memory/"+test.place+"/") {
						position := testkit.Must(strconv.ParseInt(path.Base(object.Key), 10, 64))
						all += fmt.Sprintf("%s", testkit.Must(r.Sealer.Memory(test.place).Load(t.Context(), position)))
					}
					return all
				}
				ctx, stop := context.WithCancel(t.Context())
				s := New(r.Config)
				s.Start()
				go test.learn(ctx, s)
				go s.FollowErasures(ctx, true)
				time.Sleep(time.Minute + time.Second/2)
				before := saved()
				testkit.Check(t, r.Sealer.AnnounceErasure(ctx, "s1"))
				time.Sleep(time.Minute)
				if after := saved(); !strings.Contains(before, `s1"`) || strings.Contains(after, `s1"`) || !strings.Contains(after, `s2"`) {
					t.Errorf("before: %q\nafter: %q", before, after)
				}
				stop()
				time.Sleep(2 * DrainTime)
				if test.place != "partition" && (r.keepsRule(1) || r.keepsRule(2) || !r.keepsRule(3)) {
					t.Error("an erased trace that goes on must count as using a skill, and no other may change")
				}
			})
		})
	}
}
