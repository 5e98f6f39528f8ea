package gateway

import (
	"cmp"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/lazy"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// A Ruling says whether the caller may see a document.
type Ruling struct {
	ID        string `json:"id"`
	Permitted bool   `json:"permitted"`
	Reason    string `json:"reason,omitempty"` // of a denial
}

// withheldDocument stands where a denied document stood.
var withheldDocument = trace.Marker(trace.Withhold, "document")

// A document is what decides access to one.
type document struct {
	id       string
	acl      []string
	hasACL   bool
	outdated bool
}

// field returns a document's member, which LangChain and vector stores keep under metadata.
func field(n *node, key string) *node { return cmp.Or(n.get(key), n.get("metadata").get(key)) }

func readDocument(n *node) document {
	acl := field(n, "acl")
	d := document{id: cmp.Or(field(n, "id").text(), field(n, "id").String()), hasACL: acl != nil, acl: splitList(acl.text())}
	for i := 0; acl.isList() && i < len(acl.kids); i++ {
		d.acl = append(d.acl, acl.kids[i].text())
	}
	expires := field(n, "expires")
	d.outdated = field(n, "outdated").isTrue() || !expires.isNull() && isPast(expires.text())
	return d
}

// isPast is also true of a time that cannot be read.
func isPast(text string) bool {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		at, err = time.Parse(time.DateOnly, text)
	}
	return err != nil || !at.After(time.Now())
}

// permits asks the policy about a document, and notes the ruling.
func (x *exchange) permits(d document) bool {
	listed := x.caller.known && slices.ContainsFunc(d.acl, func(name string) bool {
		return name != "" && (name == "*" || name == x.caller.Name || slices.Contains(x.caller.Groups, name))
	})
	const maxID = 200
	r := Ruling{ID: cmp.Or(d.id[:min(len(d.id), maxID)], fmt.Sprint("#", len(x.outcome.Documents)+1))}
	r.Permitted = x.ask(policies.Question{Check: checkDocument, Side: input, Listed: listed, Outdated: d.outdated}) == allow
	switch {
	case r.Permitted:
	case !d.hasACL:
		r.Reason = "no_acl"
	case !x.caller.known:
		r.Reason = "unauthenticated"
	case !listed:
		r.Reason = "not_listed"
	case d.outdated:
		r.Reason = "outdated"
	default:
		r.Reason = "policy"
	}
	x.outcome.Documents = append(x.outcome.Documents, r)
	return r.Permitted
}

// filter serves a retriever: it answers with those of the documents that the caller may see.
func (x *exchange) filter() error {
	if err := x.readBody(); err != nil {
		return err
	}
	documents := x.body.get("documents")
	if !documents.isList() {
		return invalid("the body must have a list of documents")
	}
	documents.removeIf(func(n *node) bool { return !x.permits(readDocument(n)) })
	x.question = x.body.str("query")
	abstain := x.lacksSource() && x.enforce(checkSource, input) != nil
	x.outcome.request = fmt.Sprintf(`{"query":%s}`, quote(x.question))
	_ = x.request.read(literal(x.outcome.request), nil) // its one key is plain
	x.noteUnsent(emptyTable)
	return x.respond(http.StatusOK, fmt.Sprintf(`{"documents":%s,"denied":%d,"abstain":%t}`, documents, len(x.outcome.Documents)-len(documents.kids), abstain))
}

// checkDocuments takes denied documents out of the body. The permitted ones of its
// list of documents become a message at the end, which it returns.
func (x *exchange) checkDocuments() (*node, error) {
	history, documents := cmp.Or(x.body.get("messages"), x.body.get("input")), x.body.get("documents")
	x.body.remove("documents")
	if raw := x.body.raw; strings.Contains(raw, "acl") || strings.Contains(raw, `\u006`) {
		for _, n := range x.body.kids {
			if n.key != "tools" && n.key != "functions" && n.key != "response_format" && n.key != "text" {
				x.screen(n)
			}
		}
	}
	if documents.isNull() {
		return nil, nil
	}
	if !documents.isList() || !history.isList() && !history.isString() {
		return nil, invalid("documents must be a list, beside messages or input")
	}
	var text strings.Builder
	for _, n := range documents.kids {
		if d := readDocument(n); x.permits(d) {
			id := x.outcome.Documents[len(x.outcome.Documents)-1].ID
			fmt.Fprintf(&text, "<document id=\"%s\">\n%s\n</document>\n", html.EscapeString(id), strings.ReplaceAll(bodyOf(n).text(), "</document", "<\\/document"))
		}
	}
	if text.Len() == 0 {
		return nil, nil
	}
	message := func(text string) *node { return literal(`{"role":"user","content":` + quote(text) + `}`) }
	if history.isString() {
		question := history.text()
		history.set("[]")
		history.add("", message(question))
	}
	history.add("", message(text.String()))
	return history.kids[len(history.kids)-1], nil
}

func bodyOf(n *node) *node {
	return cmp.Or(n.get("text"), n.get("content"), n.get("page_content"), n.get("pageContent"), n.get("body"), n.get("snippet"), n.get("source"))
}

func (x *exchange) lacksSource() bool {
	return len(x.Config.SensitiveTerms) > 0 && x.terms.has(listSensitive, x.question) &&
		!slices.ContainsFunc(x.outcome.Documents, func(r Ruling) bool { return r.Permitted })
}

// checkSource abstains from a sensitive question without a permitted source,
// unless the model has tools and has yet to look for one.
func (x *exchange) checkSource() error {
	mayRetrieve := len(x.outcome.Documents) == 0 && len(x.body.get("tools").members()) > 0 && !x.request.hasResult()
	if mayRetrieve || !x.lacksSource() {
		return nil
	}
	return x.enforce(checkSource, input)
}

// citation matches [doc: ID] and a bare id such as [hr-12], and tells a Markdown link by its parenthesis.
var citation = lazy.Pattern(`(?i)[\[【](?:(?:doc|document|source|cite|id):\s*([^\]】]{1,200})|([a-z][\w./-]*[\d_-][\w./-]*))[\]】](\()?`)

// checkCitations looks in an answer for the id of a document that the model was not given.
func (x *exchange) checkCitations(answer string) error {
	if len(x.outcome.Documents) == 0 {
		return nil
	}
	for _, m := range citation().FindAllStringSubmatch(answer, -1) {
		for _, id := range splitList(m[1] + m[2]) {
			if m[3] == "" && !slices.ContainsFunc(x.outcome.Documents, func(r Ruling) bool { return r.Permitted && strings.EqualFold(r.ID, id) }) {
				return x.enforce(checkCitation, output)
			}
		}
	}
	return nil
}
