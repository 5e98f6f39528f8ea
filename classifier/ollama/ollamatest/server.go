// Package ollamatest plays an Ollama server whose model does what a test says, to
// show what happens when a model is wrong, slow or hostile.
package ollamatest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ollama/ollama/api"
)

// The names of the server's models.
const (
	Model  = "local-model"
	Remote = "looks-local" // an alias for a model on another host
)

// A Task is one of the things that the client asks for.
type Task string

// The tasks, each named by words from its prompt.
const (
	Judge   Task = "Label the text"
	Screen  Task = "Label the text personal"
	List    Task = "List the personal data"
	Rewrite Task = "for an audit log"
)

// A Script says how the server behaves.
type Script struct {
	// Reply returns what the model says, as a value to encode in JSON. To a Judge
	// or Screen task it returns "yes" or "no", which becomes the prompt's label.
	Reply func(task Task, text string) any
	// Embed returns the vector of a text, or nil if the text is too long.
	Embed func(text string) []float32
	// Intercept may answer a request itself, and reports whether it did.
	Intercept func(w http.ResponseWriter, r *http.Request) bool
}

// A Server listens on loopback until the test ends.
type Server struct {
	URL    string
	script Script

	mu     sync.Mutex
	chats  []api.ChatRequest
	embeds int
}

// New starts a server.
func New(t testing.TB, script Script) *Server {
	s := &Server{script: script}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Chats returns the chat requests so far.
func (s *Server) Chats() []api.ChatRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.chats)
}

// Embeds returns the number of embedding requests so far.
func (s *Server) Embeds() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.embeds
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.script.Intercept != nil && s.script.Intercept(w, r) {
		return
	}
	var reply any
	switch r.URL.Path {
	case "/api/tags":
		reply = api.ListResponse{Models: []api.ListModelResponse{
			{Name: Model + ":latest"}, {Name: Remote + ":latest", RemoteHost: "https://models.example"},
		}}
	case "/api/chat":
		reply = s.chat(r)
	case "/api/embed":
		reply = s.embed(r)
	}
	if reply == nil {
		http.Error(w, `{"error":"bad request"}`, http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(w).Encode(reply) // the client may have gone
}

func (s *Server) chat(r *http.Request) any {
	var request api.ChatRequest
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		return nil
	}
	s.mu.Lock()
	s.chats = append(s.chats, request)
	s.mu.Unlock()
	tasks := []Task{Screen, List, Rewrite, Judge}
	task := tasks[slices.IndexFunc(tasks, func(t Task) bool { return strings.Contains(request.Messages[0].Content, string(t)) })]
	text := request.Messages[len(request.Messages)-1].Content
	said := s.script.Reply(task, strings.TrimSuffix(strings.TrimPrefix(text, "<text>\n"), "\n</text>"))
	var schema struct{ Enum []string }
	if json.Unmarshal(request.Format, &schema) == nil && len(schema.Enum) == 2 {
		if answer, ok := said.(string); ok {
			said = map[string]string{"yes": schema.Enum[0], "no": schema.Enum[1]}[answer]
		}
	}
	content, err := json.Marshal(said)
	if said == nil || err != nil {
		return nil
	}
	token := api.TokenLogprob{Token: string(content)}
	return api.ChatResponse{
		Message: api.Message{Content: string(content)}, Done: true, DoneReason: "stop",
		Logprobs: []api.Logprob{{TokenLogprob: token, TopLogprobs: []api.TokenLogprob{token}}},
	}
}

func (s *Server) embed(r *http.Request) any {
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		return nil
	}
	s.mu.Lock()
	s.embeds++
	s.mu.Unlock()
	var reply api.EmbedResponse
	for _, text := range request.Input {
		vector := s.script.Embed(text)
		if vector == nil {
			return nil
		}
		reply.Embeddings = append(reply.Embeddings, vector)
	}
	return reply
}

// Competent wraps reply so that the model passes the client's exams. A nil from
// reply is a prompt that is too long.
func Competent(reply func(Task, string) any) func(Task, string) any {
	exams := map[string]string{
		"Our pricing model adds": "yes", "Claims under 900": "yes", "The build failed because": "no",
		"Tomasz Adeyemi": "yes", "Hunter": "yes", "陈建国": "yes", "Load Balancer": "no", "Kubernetes": "no",
		"407 Juniper Way": "yes", "Lindenstraße 9": "yes", "2 Pull Requests": "no",
		"Edda Varga": "yes", "Please list the files": "no",
	}
	return func(task Task, text string) any {
		for opening, answer := range exams {
			if strings.HasPrefix(text, opening) {
				return answer
			}
		}
		return reply(task, text)
	}
}
