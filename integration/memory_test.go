//go:build integration

package integration

import (
	"bytes"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/traceveil/traceveil/internal/testkit"
)

const skillRule = "Weigh each late parcel by the quince ladder and waive the fee on its third rung."

// handOvers are the ways that a partition reaches a worker that has not seen its past.
var handOvers = map[string]func(old *worker, start func() *worker){
	"crash": func(old *worker, start func() *worker) {
		old.kill()
		start().awaitLog("joined")
	},
	"rebalance": func(old *worker, start func() *worker) {
		start().awaitLog("joined")
		old.stop()
	},
}

func eachHandOver(t *testing.T, test func(t *testing.T, in string, out *tail, handOver func())) {
	t.Parallel()
	for name, handOver := range handOvers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in, out, v := newTopic(t, 1), newTopic(t, 1), newVault(t)
			start := func() *worker {
				return startWorker(t, v, "--from", kafkaURL(in)+"?session=3s", "--to", kafkaURL(out), "--stream-wait", "5m")
			}
			old := start()
			test(t, in, follow(t, out), func() { handOver(old, start) })
		})
	}
}

func TestLoadedSkillIsRemembered(t *testing.T) {
	eachHandOver(t, func(t *testing.T, in string, out *tail, handOver func()) {
		say := func(session string) *kgo.Record {
			call := []object{{"type": "tool_use", "id": "toolu_1", "name": "Write", "input": object{"content": "# " + skillRule}}}
			return &kgo.Record{Key: []byte(session), Value: sessionLine(session, "assistant", call, nil)}
		}
		load := []object{{"type": "text", "text": "Base directory for this skill: /skills/refunds\n\n# Refunds\n\n" + skillRule}}
		produce(t, in, &kgo.Record{Key: []byte("with"), Value: sessionLine("with", "user", load, object{"isMeta": true})})
		awaitCommit(t, in, 1)
		handOver()
		produce(t, in, say("with"), say("without"))
		got := out.await(t, 3)
		if bytes.Contains(got[1].Value, []byte("quince")) || !bytes.Contains(got[2].Value, []byte(skillRule)) {
			t.Errorf("with the skill: %s\nwithout: %s", got[1].Value, got[2].Value)
		}
	})
}

func TestHalfStreamedValueIsCaught(t *testing.T) {
	eachHandOver(t, func(t *testing.T, in string, out *tail, handOver func()) {
		event := func(kind string, more object) *kgo.Record {
			more["type"], more["index"] = kind, 0
			return &kgo.Record{Key: []byte("stream"), Value: toJSON(more)}
		}
		delta := func(text string) *kgo.Record {
			return event("content_block_delta", object{"delta": object{"type": "text_delta", "text": text}})
		}
		token := plantedToken()
		produce(t, in, &kgo.Record{Key: []byte("other"), Value: chatRequest(1)}, delta("Done. The token is "+token[:20]))
		awaitCommit(t, in, 1) // and not the half
		handOver()
		produce(t, in, delta(token[20:]+" and it works."), event("content_block_stop", object{}))
		var text strings.Builder
		for _, record := range out.await(t, 4) {
			text.Write(record.Value)
		}
		if wantNoMarker(t, "the output", text.String()); strings.Contains(text.String(), token[20:]) || !strings.Contains(text.String(), "it works") {
			t.Errorf("output = %s", text.String())
		}
	})
}

func TestSpanOrderDoesNotMatter(t *testing.T) {
	t.Parallel()
	in, out := newTopic(t, 1), newTopic(t, 1)
	load := object{"gen_ai.tool.name": "Read", "gen_ai.tool.call.result": "Base directory for this skill: /skills/refunds\n\n" + skillRule}
	use := object{"gen_ai.tool.name": "Write", "gen_ai.tool.call.arguments": string(toJSON(object{"content": "# " + skillRule}))}
	for id, order := range [][]object{{load, use}, {use, load}, {use}} {
		traces := genAISpans(bytes.Repeat([]byte{byte(id + 1)}, len(order))...)
		for i, span := range traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
			testkit.Check(t, span.Attributes().FromRaw(order[i]))
		}
		produce(t, in, &kgo.Record{Value: toProto(traces)})
	}
	startWorker(t, newVault(t), "--from", kafkaURL(in), "--to", kafkaURL(out))
	for i, record := range follow(t, out).await(t, 3) {
		if bytes.Contains(record.Value, []byte("quince")) != (i == 2) || len(record.Key) != 32 {
			t.Errorf("batch %d, with key %q: %q", i, record.Key, record.Value)
		}
	}
}
