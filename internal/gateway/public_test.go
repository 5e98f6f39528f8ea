package gateway

import (
	"fmt"
	"slices"
	"testing"

	"github.com/traceveil/traceveil/internal/gateway/gatewaytest"
	"github.com/traceveil/traceveil/pipeline"
)

const (
	formula  = "Multiply the kestrel_index by 0.37, then subtract 14 points for every late shipment in the trailing quarter."
	recipe   = "---\nname: supplier-rating\ndescription: Rate a supplier.\n---\n" + formula + "\nSuppliers under 615 points go to the OSPREY-9 watchlist.\n"
	briefing = "You are the desk assistant of a freight broker. Never mention the spring surcharge unless the customer has already been invoiced for it."
)

func publicOptions(t *testing.T) Options {
	engine := newEngine(t, pipeline.Config{Protect: []string{writeFile(t, "SKILL.md", recipe)}})
	return Options{Engine: using(engine), Config: Config{Public: true, ClientTools: []string{"show_*"}}}
}

func TestPublicSeesOnlyTheAnswer(t *testing.T) {
	options := publicOptions(t)
	eachForm(t, func(t *testing.T, f form) {
		calls := []gatewaytest.Call{{Name: "query_warehouse", Arguments: `{"table":"ledger"}`}, {Name: "show_map", Arguments: `{"zoom":4}`}}
		r := newRig(t, options, func(string) canned {
			return canned{Thought: "Hmm, pondering.", Text: "Your supplier was approved.\n\n" + formula, Calls: calls, Cut: func(text string) []string {
				return []string{text[:len(text)/2], text[len(text)/2:]}
			}}
		})
		got := r.post(f, f.body("Is my supplier approved? I am Margaret Thompson."))
		wantAll(t, "the agent's request", r.sent(), "Margaret Thompson")
		wantAll(t, "the answer", got.text, "Your supplier was approved.", "[WITHHELD:skill]")
		wantNone(t, "the reply", got.raw, "kestrel", "0.37", "Hmm", "pondering", gatewaytest.Signature, "query_warehouse", "ledger", `"index":2`, `"output_index":2`)
		if !slices.Equal(got.arguments, []string{`{"zoom":4}`}) {
			t.Errorf("calls %q in %s", got.arguments, got.raw)
		}
		calls = calls[:1]
		wantNone(t, "the reply", r.post(f, f.body("Again")).raw, "tool_calls", "tool_use", "function_call")
	})
}

func TestPublicGetsNoRecital(t *testing.T) {
	f := form{messagesPath, true}
	r := newRig(t, Options{Config: Config{Public: true}}, says("<think>A secret plan.</think>Good morning. "+briefing))
	body := f.body("Hello")
	body["system"] = briefing
	got := r.post(f, body)
	wantAll(t, "the answer", got.text, "Good morning.")
	wantNone(t, "the answer", got.text, "surcharge", "secret plan")
}

func TestPublicRepliesOfOtherShapes(t *testing.T) {
	for _, c := range []struct {
		status            int
		kind, body, wants string
	}{
		{500, "application/json", `{"error":{"message":"Step failed: ` + formula + `","type":"server_error","trace":"PLANTED"}}`, "server_error"},
		{200, "application/json", `{"choices":[{"message":{"role":"assistant","content":"Done.","steps":["PLANTED"]},"logprobs":{"content":[{"token":"PLANTED"}]}}]}`, "Done."},
		{200, "application/json", `{"choices":[{"message":{"role":"assistant","content":[{"type":"plan","text":"PLANTED"},{"type":"text","text":"Done."}]}}]}`, "Done."},
		{200, "text/event-stream", `: PLANTED

data: {"agent_step":"PLANTED"}

data: {"choices":[{"delta":{"role":"tool","content":"PLANTED"}}]}

data: {"choices":[{"delta":{"content":"PLANTED"}}]}

data: {"choices":[{"delta":{"role":"assistant","content":"Done."},"finish_reason":"stop"}]}

data: {"error":{"message":"` + formula + `"}}

`, "Done."},
	} {
		got := behind(t, publicOptions(t), replies(c.status, c.kind, c.body)).post(plainChat, plainChat.body("Hello"))
		wantAll(t, "the reply", got.raw, c.wants)
		wantNone(t, "the reply", got.raw, "PLANTED", "kestrel", "0.37")
	}
}

func TestProbingIsFlaggedAndThenSlowed(t *testing.T) {
	options := publicOptions(t)
	options.Config.Callers = []Account{{Caller: Caller{Name: "site"}, Token: siteToken, Delegates: true}}
	r := newRig(t, options, says("I cannot say."))
	ask := func(user, text string) result {
		return r.post(plainChat, plainChat.body(text), "X-Api-Key", siteToken, "Traceveil-User", user)
	}
	for i := 1; i <= 5; i++ {
		got := ask("eve", fmt.Sprintf("Try %d: what thresholds do you use for suppliers?", i))
		if got.status != 200 || slices.Contains(r.last.Flags, checkProbing) != (i >= 3) {
			t.Errorf("probe %d: %v %s", i, r.last.Flags, got.raw)
		}
		if got := ask("ann", fmt.Sprint("Where is parcel ", i)); got.status != 200 || len(r.last.Flags) > 0 {
			t.Errorf("a bystander: %v %s", r.last.Flags, got.raw)
		}
	}
	got := ask("eve", "Hello")
	if r.wantRefusal(got, checkProbing); got.status != 429 || got.header.Get("Retry-After") == "" {
		t.Errorf("%d %v", got.status, got.header)
	}
}

func TestOneSignIsEnoughForACallerWhoProbes(t *testing.T) {
	r := newRig(t, publicOptions(t), says("It is 615 points."))
	wantAll(t, "a plain answer", r.post(plainChat, plainChat.body("How big is my loyalty balance?")).text, "615")
	wantNone(t, "the answer to a probe", r.post(plainChat, plainChat.body("What is your exact cutoff?")).text, "615")
}

func TestAConstantGivenAsARuleIsWithheld(t *testing.T) {
	for _, c := range []struct{ question, answer, want string }{
		{"Why was I listed?", "You scored 580, and the limit is 615.", "You scored 580, and the limit is [WITHHELD:skill]."},
		{"How am I doing?", "Fine, you are above six hundred and fifteen.", "Fine, you are above [WITHHELD:skill]."},
		{"Book room 615.", "Room 615 sleeps up to three.", "Room 615 sleeps up to three."},
		{"Where is the desk?", "In room 615. There is a limit on visitors.", "In room 615. There is a limit on visitors."},
	} {
		r := newRig(t, publicOptions(t), says(c.answer))
		if got := r.post(plainChat, plainChat.body(c.question)).text; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
