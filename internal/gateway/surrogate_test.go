package gateway

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/gateway/gatewaytest"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/rules"
)

// A customer is a set of invented personal details.
type customer struct{ given, surname, email, phone, street, city, date string }

func newCustomer(dice *rand.Rand) customer {
	one := func(words string) string { return strings.Fields(words)[dice.IntN(len(strings.Fields(words)))] }
	c := customer{
		given:   one("Margaret Ingrid Priya Tomasz Kwame Alejandro Siobhan Hiroshi Fatima Dmitri"),
		surname: one("Thompson Okafor Lindqvist Ramirez Kowalski Nakamura Fitzgerald Haddad Petrov Schneider"),
		phone:   fmt.Sprintf("+1 (415) %d-%04d", 200+dice.IntN(300), dice.IntN(10000)),
		street:  fmt.Sprintf("%d %s Street", 100+dice.IntN(800), one("Juniper Sycamore Magnolia Hawthorn")),
		city:    one("Denver Toronto Glasgow Seattle Melbourne"),
		date:    time.Date(2025, 1, 1+dice.IntN(700), 0, 0, 0, 0, time.UTC).Format([]string{time.DateOnly, "January 2, 2006", "2 Jan 2006"}[dice.IntN(3)]),
	}
	c.email = fmt.Sprintf("%s%d@%s.org", strings.ToLower(c.surname), dice.IntN(1e6), one("northwind postbox quillmail"))
	return c
}

func (c customer) story() string {
	return fmt.Sprintf("My name is %s %s and I live at %s. Write to %s or call %s. I fly to %s on %s.", c.given, c.surname, c.street, c.email, c.phone, c.city, c.date)
}

func (c customer) values() []string {
	return []string{c.given, c.surname, c.email, c.phone[9:], strings.Fields(c.street)[1], c.city, c.date}
}

func newToken(dice *rand.Rand) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	token := []byte("ghp_")
	for range 36 {
		token = append(token, alphabet[dice.IntN(len(alphabet))])
	}
	return string(token)
}

func TestEveryChunkingIsRestored(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		dice := rand.New(rand.NewPCG(1, 2))
		r := newRig(t, Options{}, func(body string) canned {
			reply := parrot(body)
			reply.Cut = func(text string) (pieces []string) {
				for most := 1 + dice.IntN(12); text != ""; {
					n := min(len(text), 1+dice.IntN(most))
					pieces, text = append(pieces, text[:n]), text[n:]
				}
				return pieces
			}
			return reply
		})
		for i := 0; i < 40 && !t.Failed(); i++ {
			c := newCustomer(dice)
			story := c.story() + " Regards, " + c.given
			got := r.post(f, f.body("«"+story+"»"))
			wantNone(t, "the upstream", r.sent(), c.values()...)
			if got.text != story || !slices.Equal(got.arguments, []string{toJSON(object{"text": story})}) {
				t.Errorf("got %q and %q, want %q", got.text, got.arguments, story)
			}
		}
	})
}

func TestNoOriginalReachesTheUpstream(t *testing.T) {
	dice, r := rand.New(rand.NewPCG(3, 4)), newRig(t, Options{}, says("ok"))
	places := map[string][]string{
		chatPath: {
			`{"messages":[{"role":"system","content":$S}]}`,
			`{"messages":[{"role":"user","content":[{"type":"text","text":$S}]}],"user":$E}`,
			`{"messages":[{"role":"user","name":"x","content":$J}]}`,
			`{"messages":[{"role":"assistant","reasoning_content":$S,"tool_calls":[{"id":"call_1","type":"function","function":{"name":"f","arguments":$J}}]}]}`,
			`{"messages":[{"role":"tool","tool_call_id":"call_1","content":$J}]}`,
			`{"messages":[{"role":"tool","content":[{"id":"219-09-9999","name":$N},{"type":"customer","name":$N,"id":"219-09-9999","note":$S}]}]}`,
			`{"tools":[{"type":"function","function":{"name":"f","description":$S,"parameters":{"properties":{"to":{"default":$E}}}}}]}`,
			`{"metadata":{"note":$S},"prediction":{"type":"content","content":$S},"stop":[$E]}`,
			`{"field_of_the_future":{"deep":[$O]},"messages":[{"role":"user","content":"hi","novel":$S,"id":$E}]}`,
		},
		responsesPath: {
			`{"instructions":$S,"input":$S}`,
			`{"input":[{"type":"function_call","call_id":"call_1","name":"f","arguments":$J},{"type":"function_call_output","call_id":"call_1","output":$J}]}`,
			`{"input":[{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":$S}]}],"prompt":{"id":"pmpt_1","variables":$O}}`,
		},
		messagesPath: {
			`{"system":[{"type":"text","text":$S,"cache_control":{"type":"ephemeral"}}]}`,
			`{"messages":[{"role":"assistant","content":[{"type":"thinking","thinking":$S,"signature":""},{"type":"tool_use","id":"toolu_1","name":"f","input":$O}]}]}`,
			`{"messages":[{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_1","content":[{"type":"text","text":$J}]}]}]}`,
			`{"messages":[{"role":"user","content":[{"type":"document","title":$E,"source":{"type":"text","media_type":"text/plain","data":$S}}]}]}`,
			`{"messages":[{"role":"user","content":[{"type":"block_of_the_future","payload":$O}]}]}`,
		},
	}
	for _, path := range []string{chatPath, responsesPath, messagesPath} {
		for _, place := range slices.Repeat(places[path], 10) {
			c, token := newCustomer(dice), newToken(dice)
			story := c.story() + " My card is 4111 1111 1111 1111, my SSN 219-09-9999, my IBAN DE89 3704 0044 0532 0130 00 and my token " + token
			record := toJSON(object{
				"thinking": story, "signature": "x", "type": "thinking", "name": c.given, "account": 4111111111111111, "created_at": "2025-03-09T10:00:00Z", c.email: true,
			})
			body := strings.NewReplacer("$S", toJSON(story), "$E", toJSON(c.email), "$N", toJSON(c.given), "$O", record, "$J", toJSON(record)).Replace(place)
			if got := r.post(form{path: path}, body); got.status != 200 {
				t.Fatalf("%s: %s", place, got.raw)
			}
			if wantNone(t, place, r.sent(), append(c.values(), token, "4111", "219-09", "0532 0130", "2025-03-09T")...); t.Failed() {
				return
			}
		}
	}
}

func TestOnlyPersonalDataChanges(t *testing.T) {
	r := newRig(t, Options{}, says("ok"))
	body := `{"model":"gpt-4o-2024-08-06", "seed": 4111111111111111, "temperature": 0.70000001, "max_tokens": 1000000, "tool_choice":{"type":"function","function":{"name":"get_user"}},
	 "tools":[{"type":"function","function":{"name":"get_user","strict":true,"parameters":{"type":"object","required":["name","city"],
	   "properties":{"name":{"type":"string","title":"Name"},"city":{"type":"string","title":"City"},"password":{"type":"string","description":"The password to use"}}}}}],
	 "messages":[{"role":"user","content":"Why does caf\u00e9.py fail on Python 3.12?"}]}`
	if r.post(plainChat, body); r.sent() != body {
		t.Error(r.sent())
	}
}

func TestOnePersonThroughAConversation(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		r := newRig(t, Options{}, parrot)
		first := "Please book a table for «Margaret Thompson» tonight."
		r.post(f, f.body(first))
		given, surname, _ := strings.Cut(quoted(r.sent()), " ")
		got := r.post(f, f.body(first, "Done for Margaret Thompson.", "«Tell Maggie that the booking is under M. Thompson.»"))
		if want := fmt.Sprintf("Tell %s that the booking is under %c. %s.", given, given[0], surname); quoted(r.sent()) != want {
			t.Errorf("sent %s, want %s", r.sent(), want)
		}
		if got.text != "Tell Margaret that the booking is under M. Thompson." {
			t.Error(got.text)
		}
	})
}

func TestResentHistoryGivesTheSameBytes(t *testing.T) {
	for _, name := range []string{"", "support-7"} {
		dir, dice := t.TempDir(), rand.New(rand.NewPCG(5, 6))
		// The file is sent as it is, before anything shows that it is named after someone.
		turns, before := []string{newCustomer(dice).story() + " Open zielinski_notes.txt"}, ""
		for range 6 {
			r := newRig(t, Options{Dir: dir}, says("ok")) // a restart
			r.post(plainChat, plainChat.body(turns...), "Traceveil-Conversation", name)
			history := literal(r.sent()).get("messages").raw
			if !strings.HasPrefix(history, before) {
				t.Fatalf("%s\ndoes not start with\n%s", history, before)
			}
			before, turns = strings.TrimSuffix(history, "]"), append(turns, "Noted.", newCustomer(dice).story()+" Also ask Dr. Anna Zielinski.")
		}
	}
}

func TestSignedReasoningPassesUntouched(t *testing.T) {
	for path, block := range map[string]string{
		messagesPath:  `{"role":"assistant","content":[{"type":"thinking","thinking":"Ask Ingrid Olsen on 2025-01-05","signature":"$"},{"type":"redacted_thinking","data":"$"}]}`,
		responsesPath: `{"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"Ask Ingrid Olsen"}],"encrypted_content":"$"}`,
	} {
		r := newRig(t, Options{}, func(body string) canned { return canned{Thought: "I will greet " + quoted(body), Text: "Hello"} })
		block = strings.ReplaceAll(block, "$", gatewaytest.Signature)
		got := r.post(form{path: path}, `{"messages":[{"role":"user","content":"I am «Margaret Thompson»"},`+block+`]}`)
		wantAll(t, "the request", r.sent(), block)
		wantAll(t, "the reply", got.raw, "I will greet "+quoted(r.sent()), gatewaytest.Signature)
	}
}

func TestMappingsAreSharedOnlyWithinAConversation(t *testing.T) {
	alias, dir := "", t.TempDir()
	model := func(string) canned { return canned{Text: alias} }
	r := newRig(t, Options{Dir: dir}, model)
	r.post(plainChat, plainChat.body("Find «Margaret Thompson»"), "Traceveil-Conversation", "c1", "X-Api-Key", "ann")
	alias = quoted(r.sent())
	r = newRig(t, Options{Dir: dir}, model)
	for _, c := range [][3]string{{"c1", "ann", "Margaret Thompson"}, {"c1", "bob", alias}, {"c2", "ann", alias}, {"", "ann", alias}} {
		if got := r.post(plainChat, plainChat.body("You are a sub-agent."), "Traceveil-Conversation", c[0], "X-Api-Key", c[1]); got.text != c[2] {
			t.Errorf("%s of %s got %s", c[0], c[1], got.text)
		}
	}
	r = newRig(t, Options{Dir: dir, Config: Config{Expiry: time.Nanosecond}}, model)
	if got := r.post(plainChat, plainChat.body("Who?"), "Traceveil-Conversation", "c1", "X-Api-Key", "ann"); got.text != alias {
		t.Errorf("after expiry: %s", got.text)
	}
}

func TestConversationsThatStartAlikeShareNothing(t *testing.T) {
	alias := ""
	r := newRig(t, Options{}, func(string) canned { return canned{Text: alias} })
	r.post(plainChat, plainChat.body("Hi"))
	r.post(plainChat, plainChat.body("Hi", "Hello!", "I am «Margaret Thompson»"))
	alias = quoted(r.sent())
	if got := r.post(plainChat, plainChat.body("Hi", "Hello!", "Say any name")); got.text != alias {
		t.Error(got.text)
	}
}

func TestPreviousResponse(t *testing.T) {
	for _, f := range []form{{responsesPath, false}, {responsesPath, true}} {
		alias, dir := "", t.TempDir()
		model := func(string) canned { return canned{Text: alias} }
		r := newRig(t, Options{Dir: dir}, model)
		r.post(f, f.body("I am «Margaret Thompson»"))
		alias = quoted(r.sent())
		r = newRig(t, Options{Dir: dir}, model)
		next := object{"input": "Who am I?", "previous_response_id": "resp_1", "stream": f.stream}
		r.wantRefusal(r.post(f, next, "X-Api-Key", "another"), "previous_response_not_found")
		if got := r.post(f, next); got.text != "Margaret Thompson" {
			t.Error(got.raw)
		}
	}
}

func TestConcurrentConversationsNeverMix(t *testing.T) {
	r := newRig(t, Options{Dir: t.TempDir()}, parrot)
	var all sync.WaitGroup
	for i := range 200 {
		all.Go(func() {
			dice := rand.New(rand.NewPCG(uint64(i), 0))
			f, name := form{[]string{chatPath, responsesPath, messagesPath}[i%3], i%2 == 0}, []string{"", fmt.Sprint("c", i/10)}[i/5%2]
			turns := []string{"Hi"}
			for range 3 {
				story := newCustomer(dice).story()
				turns = append(turns, "Go on.", "«"+story+"»")
				if got := r.post(f, f.body(turns...), "Traceveil-Conversation", name, "X-Api-Key", fmt.Sprint("key", i%5)); got.text != story {
					t.Errorf("got  %s\nwant %s", got.text, story)
				}
			}
		})
	}
	all.Wait()
	for _, request := range r.upstream.Requests() {
		wantNone(t, "the upstream", request.Body, "northwind", "Okafor", "Margaret", "Juniper", "Denver")
	}
}

func TestListedCompanies(t *testing.T) {
	engine := newEngine(t, pipeline.Config{Rules: rules.Config{Rules: []rules.Rule{{ID: "company", Words: []string{"Halvorsen Marine"}}}}})
	r := newRig(t, Options{Engine: using(engine)}, parrot)
	const text = "Renew Halvorsen Marine's contract, filed as HALVORSEN MARINE"
	if got := r.post(plainChat, plainChat.body("«"+text+"»")); got.text != text {
		t.Error(got.text)
	}
	wantNone(t, "the upstream", r.sent(), "Halvorsen", "REDACTED")
}

func TestUserNamesAreSwappedAndKeysAreNot(t *testing.T) {
	r := newRig(t, Options{}, parrot)
	got := r.post(plainChat, plainChat.body(
		`{"user":{"gravatar_url":"","login":"t.ekwueme","nickname":null},"userName":["okaforj"],"city":{"Zipcode":1}}`, "Yes?", "Lock «t.ekwueme and user pnowak»."))
	wantNone(t, "the request", r.sent(), "ekwueme", "pnowak", "okaforj")
	wantAll(t, "the request", r.sent(), "gravatar_url", "nickname", "userName", "Zipcode")
	wantAll(t, "the answer", got.text, "t.ekwueme and user pnowak")
}

func TestAHandleComesBack(t *testing.T) {
	r := newRig(t, Options{}, parrot)
	got := r.post(plainChat, plainChat.body("Write to «https://t.me/clay_wren_31 now» for me."))
	wantNone(t, "the request", r.sent(), "clay_wren")
	wantAll(t, "the answer", got.text, "https://t.me/clay_wren_31")
}

func TestABadgeGoesWhereverItStands(t *testing.T) {
	r := newRig(t, Options{}, says("ok"))
	r.post(plainChat, plainChat.body("My staff badge QX-70419 fails.", "Which door?", "Door 4 refuses QX-70419."))
	wantAll(t, "the upstream's request", r.sent(), "Door 4 refuses [REDACTED:badge].")
}
