package gateway

import (
	"fmt"
	"slices"
	"testing"
)

const annToken, siteToken = "the token of ann, a test", "the token of the site, a test"

func accessOptions() Options {
	return Options{UpstreamKey: "upstream key", Config: Config{
		SensitiveTerms: []string{"salaries"},
		Callers: []Account{
			{Caller: Caller{Name: "ann", Groups: []string{"sales"}}, Token: annToken},
			{Caller: Caller{Name: "site"}, Token: siteToken, Delegates: true},
		},
	}}
}

func (r *rig) postAsAnn(f form, body any) result {
	return r.post(f, body, "Authorization", "Bearer "+annToken)
}

var library = []object{
	{"id": "doc-1", "text": "OPEN to the group", "acl": []string{"sales"}},
	{"id": "doc-2", "page_content": "OPEN to her", "metadata": object{"acl": []string{"hr", "ann"}}},
	{"id": "doc-3", "text": "CLOSED to another group", "acl": []string{"hr"}},
	{"id": "doc-4", "text": "CLOSED by an empty list", "acl": []string{}},
	{"id": "doc-5", "text": "CLOSED though outdated", "acl": []string{"hr"}, "outdated": true},
	{"id": "doc-6", "text": "CLOSED since it expired", "acl": []string{"sales"}, "expires": "2020-01-01"},
	{"id": "doc-7", "text": "CLOSED by a list that cannot be read", "acl": object{"allow": "ann"}},
	{"id": "doc-8", "text": "CLOSED by null", "acl": nil},
}

func TestCallers(t *testing.T) {
	r := newRig(t, accessOptions(), says("ok"))
	body := plainChat.body("Hi")
	for want, headers := range map[int][]string{401: {"X-Api-Key", "guess"}, 403: {"X-Api-Key", annToken, "Traceveil-User", "boss"}, 200: {"X-Api-Key", annToken}} {
		if got := r.post(plainChat, body, headers...); got.status != want {
			t.Errorf("%v: %s", headers, got.raw)
		}
	}
	header := fmt.Sprint(r.upstream.Requests())
	wantAll(t, "the upstream", header, "Bearer upstream key")
	wantNone(t, "the upstream", header, annToken)
}

func TestDeniedDocumentsNeverReachTheModel(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		r, body := newRig(t, accessOptions(), says("ok")), f.body("What is the plan?")
		body["documents"] = append(slices.Clone(library), object{"id": "doc-9", "text": "CLOSED for want of a list"})
		r.postAsAnn(f, body)
		wantAll(t, "the upstream", r.sent(), "OPEN to the group", "OPEN to her")
		wantNone(t, "the upstream", r.sent(), "CLOSED", "acl", "doc-3")
		wantAll(t, "the trace", string(r.last.Data()), `{"id":"doc-1","permitted":true}`, `{"id":"doc-4","permitted":false,"reason":"not_listed"}`)
		wantNone(t, "the trace", string(r.last.Data()), "CLOSED")
	})
}

func TestInlineDocuments(t *testing.T) {
	r := newRig(t, accessOptions(), says("ok"))
	for _, body := range []any{
		withResult("Plan?", toJSON(object{"hits": library})),
		withResult("Plan?", `Found: <document id="a" acl="hr">CLOSED</document> <document acl='hr, sales' id="b">OPEN</document> <document acl="">CLOSED`),
		`{"messages":[{"role":"user","content":[{"type":"text","text":"CLOSED","\u0061cl":["hr"]},{"type":"text","text":"OPEN","acl":["*"]}]}]}`,
		`{"messages":[{"role":"user","content":"OPEN"},{"role":"system","content":"CLOSED","acl":"hr"}]}`,
		withResult("OPEN", `[Document(metadata={'acl': ['hr']}, page_content='CLOSED')]`),
	} {
		r.postAsAnn(plainChat, body)
		wantAll(t, "the upstream", r.sent(), "OPEN", withheldDocument)
		wantNone(t, "the upstream and the trace", r.sent()+string(r.last.Data()), "CLOSED")
		wantNone(t, "the upstream", r.sent(), "acl")
	}
	r.postAsAnn(plainChat, withResult("Is it public?", `{"bucket":"logs","acl":"private"}`))
	wantAll(t, "the upstream", r.sent(), "private")

	r = newRig(t, Options{}, says("ok"))
	r.post(plainChat, withResult("Plan?", `[{"text":"CLOSED to a caller whom nobody knows","acl":["*"]}]`))
	wantNone(t, "the upstream", r.sent(), "CLOSED")
}

func TestFilterEndpoint(t *testing.T) {
	r, f := newRig(t, accessOptions(), nil), form{path: "/v1/documents/filter"}
	got := r.post(f, object{"query": "salaries", "documents": library}, "X-Api-Key", siteToken, "Traceveil-User", "bob", "Traceveil-Groups", "ops, sales")
	wantAll(t, "the reply", got.raw, "OPEN to the group", `"denied":7,"abstain":false`)
	wantNone(t, "the reply", got.raw, "CLOSED", "OPEN to her")
	wantAll(t, "the reply", r.postAsAnn(f, object{"query": "salaries", "documents": library[2:]}).raw, `{"documents":[],"denied":6,"abstain":true}`)
}

func TestAbstainsWithoutAPermittedSource(t *testing.T) {
	r, body := newRig(t, accessOptions(), says("ok")), plainChat.body("List the salaries")
	r.wantRefusal(r.postAsAnn(plainChat, body), checkSource)
	r.wantRefusal(r.postAsAnn(plainChat, withResult("List the salaries", toJSON(library[2:]))), checkSource)
	if len(r.upstream.Requests()) > 0 {
		t.Error("the model was called")
	}
	body["tools"] = []object{{"type": "function", "function": object{"name": "search"}}}
	r.wantRefusal(r.postAsAnn(plainChat, body), "")
	r.wantRefusal(r.postAsAnn(plainChat, withResult("List the salaries", toJSON(library))), "")
}

func TestCitations(t *testing.T) {
	for answer, want := range map[string]bool{
		"Yes [doc-1][doc-2].": false, "See [read-me](https://docs.example) and a[0].": false, "Yes [doc-1][doc-3].": true, "Yes [source: doc-1, handbook].": true,
	} {
		r := newRig(t, accessOptions(), says(answer))
		if r.postAsAnn(plainChat, withResult("Plan?", toJSON(library))); slices.Contains(r.last.Flags, checkCitation) != want {
			t.Errorf("%s: %v", answer, r.last.Flags)
		}
	}
}
