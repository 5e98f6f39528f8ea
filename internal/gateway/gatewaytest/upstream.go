// Package gatewaytest plays an upstream that speaks all three protocols and
// records what it is sent.
package gatewaytest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A Reply is what the model says, in any protocol.
type Reply struct {
	Thought string
	Text    string
	Calls   []Call
	// Cut cuts a text into the deltas of a stream. The default is three characters to a delta.
	Cut func(text string) []string
}

// A Call is a tool call, with its arguments as JSON.
type Call struct{ Name, Arguments string }

// Signature is the signature of every thought.
const Signature = "EqQBCkYIBRgCIkBtb2NrLXNpZ25hdHVyZS1vZi1hLXRob3VnaHQ+/w=="

// A Request is what the upstream was sent.
type Request struct {
	Path   string
	Header http.Header
	Body   string
}

// An Upstream is a running server.
type Upstream struct {
	*httptest.Server
	mu       sync.Mutex
	requests []Request
}

// New starts an upstream whose model is answer, which is given the request's body.
func New(t testing.TB, answer func(body string) Reply) *Upstream {
	u := new(Upstream)
	u.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		u.mu.Lock()
		u.requests = append(u.requests, Request{r.URL.Path, r.Header, string(body)})
		id := fmt.Sprint(len(u.requests))
		u.mu.Unlock()
		var request struct{ Stream bool }
		if json.Unmarshal(body, &request) != nil {
			http.Error(w, "not JSON", http.StatusBadRequest)
			return
		}
		out := &writer{Reply: answer(string(body)), w: w, id: id, streams: request.Stream}
		w.Header().Set("Content-Type", map[bool]string{false: "application/json", true: "text/event-stream"}[request.Stream])
		switch {
		case strings.HasSuffix(r.URL.Path, "/responses"):
			out.responses()
		case strings.HasSuffix(r.URL.Path, "/messages"):
			out.messages()
		default:
			out.chat()
		}
	}))
	t.Cleanup(u.Close)
	return u
}

// Requests returns what has been received so far.
func (u *Upstream) Requests() []Request {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Clone(u.requests)
}

type object = map[string]any

type writer struct {
	Reply
	w        io.Writer
	id       string
	streams  bool
	sequence int
}

func (w *writer) cut(text string) (pieces []string) {
	if w.Cut != nil {
		return w.Cut(text)
	}
	for piece := range slices.Chunk([]rune(text), 3) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}

func (w *writer) event(kind string, fields object) {
	if !w.streams {
		return
	}
	if kind != "" {
		fields["type"] = kind
		fmt.Fprintf(w.w, "event: %s\n", kind)
	}
	if strings.HasPrefix(kind, "response.") {
		fields["sequence_number"] = w.sequence
		w.sequence++
	}
	data, _ := json.Marshal(fields)
	fmt.Fprintf(w.w, "data: %s\n\n", data)
}

func (w *writer) whole(body object) {
	if !w.streams {
		_ = json.NewEncoder(w.w).Encode(body)
	}
}

func (w *writer) callID(i int) string { return fmt.Sprintf("call_%s_%d", w.id, i) }
