package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/hidden"
)

// An Exchange is what happened to one request.
type Exchange struct {
	Time time.Time `json:"-"`
	// Trace is the same for all the exchanges of a conversation.
	Trace    string `json:"-"`
	Caller   string `json:"caller"`
	Endpoint string `json:"endpoint"`
	Status   int    `json:"status"`
	// Unfinished marks the record of a request that went upstream, and of which no more is known.
	Unfinished bool `json:"unfinished,omitempty"`
	// Refusal is the code of the gateway's refusal, if it made one.
	Refusal   string     `json:"refusal_code,omitempty"`
	Flags     []string   `json:"flags,omitempty"`
	Documents []Ruling   `json:"access,omitempty"`
	Approvals []Approval `json:"approvals,omitempty"`
	Millis    int64      `json:"duration_ms"`

	request  string   // as the client sent it, less denied documents
	said     []string // content blocks of the answer, as the client got them
	thoughts []string
	usage    map[string]json.RawMessage
	hidden   hidden.Set // from the upstream, in the request and in the answer
}

// An Approval is what became of a held tool call.
type Approval struct {
	Tool    string `json:"held"`
	Outcome string `json:"outcome"`
	By      string `json:"by,omitempty"`
}

func (e *Exchange) say(block string) { e.said = append(e.said, block) }

// note keeps the text of a block of reasoning.
func (e *Exchange) note(block *node) {
	for _, part := range append([]*node{block}, block.get("summary").members()...) {
		if text := cmp.Or(part.str("thinking"), part.str("text")); text != "" && (len(e.thoughts) == 0 || e.thoughts[len(e.thoughts)-1] != text) {
			e.thoughts = append(e.thoughts, text)
		}
	}
}

// count keeps token counts, which a stream may give in several events.
func (e *Exchange) count(usage *node) {
	for _, n := range usage.kids {
		if e.usage == nil {
			e.usage = map[string]json.RawMessage{}
		}
		e.usage[n.key] = json.RawMessage(n.raw)
	}
}

// Data returns the exchange as a raw record for the pipeline: one line of JSON.
func (e *Exchange) Data() []byte { return e.appendData(nil) }

// appendData copies the request, which is the bulk, without parsing it again.
func (e *Exchange) appendData(dst []byte) []byte {
	dst = append(dst, '{')
	if e.Trace != "" {
		dst = fmt.Appendf(dst, `"trace_id":%s,`, quote(e.Trace))
	}
	outcome, _ := json.Marshal(e) // only strings and integers
	dst = fmt.Appendf(dst, `"timestamp":%q,"service":"gateway","gateway":%s`, e.Time.UTC().Format(time.RFC3339Nano), outcome)
	if e.request != "" {
		dst = append(append(dst, `,"request":`...), oneLine(e.request)...)
	}
	if len(e.said)+len(e.thoughts) > 0 {
		dst = append(dst, `,"response":{"role":"assistant",`...)
		if thought := strings.Join(e.thoughts, ""); thought != "" {
			dst = fmt.Appendf(dst, `"reasoning_content":%s,`, quote(thought))
		}
		dst = fmt.Appendf(dst, `"content":[%s]}`, strings.Join(e.said, ","))
	}
	if usage, err := json.Marshal(e.usage); err == nil && len(e.usage) > 0 {
		dst = append(append(dst, `,"usage":`...), usage...)
	}
	return append(dst, "}\n"...)
}

// oneLine drops the line breaks of JSON, where they can only be white space.
func oneLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", ""), "\r", "")
}

// keep spools an exchange with a known caller, unless it only listed models or was turned
// away unread. No client may have the end of its answer before that has succeeded.
func (x *exchange) keep() error {
	e := &x.outcome
	if x.kept && x.keptSaid == len(e.said) || e.Caller == "" || x.r.Method != http.MethodPost || x.r.Pattern == "/" || e.Refusal == "unavailable" && x.body == nil {
		return nil
	}
	e.Millis = time.Since(e.Time).Milliseconds()
	var err error
	if x.Spool != nil {
		err = x.Spool.keep(e)
	}
	if x.kept, x.keptSaid = err == nil, len(e.said); x.kept && x.unfinished != nil {
		x.Spool.remove(*x.unfinished)
		x.unfinished = nil
	}
	return err
}

// keepRequest spools a request that is about to go upstream, as the record that stands
// if keep never succeeds.
func (x *exchange) keepRequest() error {
	if x.Spool == nil {
		return nil
	}
	e := x.outcome
	e.Unfinished = true
	object, err := x.Spool.write(&e)
	if err == nil {
		x.unfinished = &object
	}
	return err
}

// shipUnfinished queues the record of keepRequest, if keep has not replaced it.
func (x *exchange) shipUnfinished() {
	if x.unfinished != nil {
		x.Spool.queue(*x.unfinished)
	}
}
