package access_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/traceveil/traceveil/internal/access/accesstest" //nolint:staticcheck // the tests' own vocabulary
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/trace"
)

const (
	chat   = "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d"
	traceA = "4bf92f3577b34da6a3ce929d0e0e4736"
	traceB = "0af7651916cd43dd8448eb211c80319c"
)

func attribute(key, value string) string {
	return fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, key, value)
}

func span(id, more string, attributes ...string) string {
	return fmt.Sprintf(`{"traceId":%q,"spanId":"00f067aa0ba902b7","name":"chat",%s"attributes":[%s]}`, id, more, strings.Join(attributes, ","))
}

func spans(all ...string) string {
	return `{"resourceSpans":[{"resource":{"attributes":[` + attribute("service.name", "shop") + `]},"scopeSpans":[{"spans":[` + strings.Join(all, ",") + `]}]}]}`
}

func protobuf(text string) string {
	return string(testkit.Must(otlp.Encode(delivery.Message{Data: []byte(text), Format: otlp.Sniff([]byte(text))}, false)).Data)
}

// In each case "mine" is the text of the trace that is asked for, and "other" that of one beside it.
func TestATraceIsCutOutOfItsBatch(t *testing.T) {
	mine, other := attribute("input.value", "mine, for "+email), attribute("input.value", "other words")
	logs := func(session, text string) string {
		return `{"body":{"stringValue":"` + text + `"},"attributes":[` + attribute("session.id", session) + `]}`
	}
	for name, c := range map[string]struct {
		id      string
		records []string
	}{
		"OTLP JSON":         {traceA, []string{spans(span(traceB, "", other), span(traceA, "", mine))}},
		"OTLP protobuf":     {traceA, []string{protobuf(spans(span(traceA, "", mine), span(traceB, "", other)))}},
		"an id in capitals": {traceA, []string{spans(span(strings.ToUpper(traceA), "", mine), span(traceB, "", other))}},
		"a link to it":      {traceA, []string{spans(span(traceA, "", mine)), spans(span(traceB, `"links":[{"traceId":"`+traceA+`"}],`, other))}},
		"the same conversation": {traceA, []string{spans(
			span(traceA, "", mine, attribute("session.id", chat)), span(traceB, "", other, attribute("session.id", chat)))}},
		"a conversation that one span names": {chat, []string{
			spans(span(traceA, "", mine), span(traceB, "", other)), spans(span(traceA, "", attribute("session.id", chat)))}},
		"OTLP logs without trace ids": {chat, []string{
			`{"resourceLogs":[{"scopeLogs":[{"logRecords":[` + logs(chat, "mine") + "," + logs("chat-8", "other") + `]}]}]}`}},
		"lines":  {"t1", []string{said("t2", "user", "other") + "\n" + said("t1", "user", "mine") + "\n"}},
		"a list": {"t1", []string{"[" + said("t1", "user", "mine") + "," + said("t2", "user", "other") + "]"}},
		"events that name their trace in two ways": {chat, []string{`{"batch":[
			{"type":"trace-create","body":{"id":"t2","input":[{"role":"user","content":"other"}]}},
			{"type":"trace-create","body":{"id":"` + chat + `","input":[{"role":"user","content":"mine"}]}},
			{"type":"span-create","body":{"id":"s1","traceId":"` + chat + `","name":"step"}}]}`}},
		"an id in the metadata": {chat, []string{
			`{"messages":[{"role":"user","content":"mine"}],"metadata":{"session_id":"` + chat + `"}}`, said("t2", "user", "other, and not "+chat)}},
		"a session header": {"5973b6c0-94b8-487b-a530-2aeb6098ae0e", []string{
			`{"type":"session_meta","payload":{"id":"5973b6c0-94b8-487b-a530-2aeb6098ae0e"}}`,
			`{"type":"response_item","payload":{"type":"message","role":"user","content":"mine"}}`,
			`{"type":"session_meta","payload":{"id":"11111111-94b8-487b-a530-2aeb6098ae0e"}}`,
			`{"type":"response_item","payload":{"type":"message","role":"user","content":"other"}}`}},
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t, "")
			r.Send(c.records...)
			shown := reveal(t, r, c.id, trace.LevelNone)
			expect(t, shown, "mine", "!other")
			if len(c.records) == 1 && json.Valid([]byte(c.records[0])) && !json.Valid([]byte(shown)) {
				t.Errorf("no longer JSON: %s", shown)
			}
			if outcome := testkit.Must(r.Erase(t.Context(), admin, c.id, "a test")); outcome.Records == 0 {
				t.Error("nothing was erased")
			}
			left := stored(t, r)
			if strings.Contains(left, "mine") || !strings.Contains(left, "other") || reveal(t, r, c.id, "") != "" {
				t.Errorf("after erasure: mine %v, other %v", strings.Contains(left, "mine"), strings.Contains(left, "other"))
			}
		})
	}
}

func TestABatchOfOneTraceIsRevealedByteForByte(t *testing.T) {
	r := New(t, "")
	batch := spans(span(traceA, ""), span(traceA, "")) + "\r\n"
	r.Send(batch)
	if got := reveal(t, r, traceA, trace.LevelNone); got != batch {
		t.Errorf("got %q", got)
	}
}

func TestARecordIsFoundByItsIDAndShownOnce(t *testing.T) {
	r := New(t, "")
	record := said("t1", "user", "again")
	id := r.Send(said("t1", "user", "first"), record, record)
	if got := reveal(t, r, id, trace.LevelNone); got != record {
		t.Errorf("got %s", got)
	}
}

func TestAnOTLPIDIsHeldInEitherCase(t *testing.T) {
	const id = "5c1e0a7be3d94f28a6b0c4d7e9f1a2b3"
	r := New(t, "")
	r.Send(spans(span(id, "")))
	for asked, want := range map[string]bool{id: true, strings.ToUpper(id): true, id[:8]: false} {
		if held := testkit.Must(r.Holds(t.Context(), asked)); held != want {
			t.Errorf("%s: %v", asked, held)
		}
	}
}
