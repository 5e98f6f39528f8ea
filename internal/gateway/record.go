package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

// An Exchange is what happened to one request.
type Exchange struct {
	Time time.Time `json:"-"`
	// Trace is the same for all the exchanges of a conversation.
	Trace    string `json:"-"`
	Caller   string `json:"caller"`
	Endpoint string `json:"endpoint"`
	Status   int    `json:"status"`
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
func (e *Exchange) Data() []byte {
	type message struct {
		Role      string          `json:"role"`
		Reasoning string          `json:"reasoning_content,omitempty"`
		Content   json.RawMessage `json:"content"`
	}
	record := struct {
		Trace    string                     `json:"trace_id,omitempty"`
		Time     time.Time                  `json:"timestamp"`
		Service  string                     `json:"service"`
		Gateway  *Exchange                  `json:"gateway"`
		Request  json.RawMessage            `json:"request,omitempty"`
		Response *message                   `json:"response,omitempty"`
		Usage    map[string]json.RawMessage `json:"usage,omitempty"`
	}{Trace: e.Trace, Time: e.Time.UTC(), Service: "gateway", Gateway: e, Request: json.RawMessage(e.request), Usage: e.usage}
	if len(e.said)+len(e.thoughts) > 0 {
		record.Response = &message{"assistant", strings.Join(e.thoughts, ""), json.RawMessage("[" + strings.Join(e.said, ",") + "]")}
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(record) // every part of it was parsed or quoted here
	return line.Bytes()
}

// record hands on an exchange with a known caller, unless it only listed models or was turned away unread.
func (x *exchange) record() {
	e := &x.outcome
	if x.Record == nil || e.Caller == "" || x.r.Method != http.MethodPost || x.r.Pattern == "/" || e.Refusal == "unavailable" && x.body == nil {
		return
	}
	e.Endpoint, e.Millis = strings.TrimPrefix(x.r.Pattern, "POST "), time.Since(e.Time).Milliseconds()
	x.Record(*e)
}
