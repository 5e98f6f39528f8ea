package gate

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"

	"github.com/traceveil/traceveil/internal/plain"
)

// A ModelCache records the local model's answers, or replays them with no server.
//
// Its stored form is this struct as JSON. A question is stored as a hash, but an
// answer may quote the case that it was about.
type ModelCache struct {
	Version int               `json:"traceveil_model_cache"`
	Answers map[string]answer `json:"answers"`

	recording bool
	mu        sync.Mutex
	failure   error
}

type answer struct {
	Status int    `json:"status"`
	Body   string `json:"body"`
}

const modelCacheVersion = 1

// ErrNoModelCache refuses a configuration whose model the gate would have to call.
var ErrNoModelCache = errors.New("the config names a local model, and the gate runs offline: pass --model-cache FILE, with --record the first time")

var (
	errMiss        = errors.New("the model cache has no answer to one of its questions; run again with --record")
	errNotRecorded = errors.New("the local model did not answer, so nothing was recorded")
)

// NewRecorder returns an empty cache that asks the server.
func NewRecorder() *ModelCache {
	return &ModelCache{Version: modelCacheVersion, Answers: map[string]answer{}, recording: true}
}

// ReadModelCache returns a cache that only replays.
func ReadModelCache(path string) (*ModelCache, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("model cache: %w (make it with --record)", err)
	}
	cache := new(ModelCache)
	if json.Unmarshal(data, cache) != nil || cache.Version != modelCacheVersion {
		return nil, fmt.Errorf("%s is not a model cache of version %d; make it again with --record", path, modelCacheVersion)
	}
	return cache, nil
}

// Write writes the stored form.
func (m *ModelCache) Write(w io.Writer) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return plain.JSON(w, m)
}

// err returns why some question went unanswered, if one did. A nil cache has no failures.
func (m *ModelCache) err() error {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.failure
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (m *ModelCache) wrap(server http.RoundTripper) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		a, err := m.answer(server, r)
		if err != nil {
			m.failure = err
			return nil, err
		}
		return &http.Response{StatusCode: a.Status, Header: http.Header{}, Body: io.NopCloser(bytes.NewBufferString(a.Body)), Request: r}, nil
	})
}

func (m *ModelCache) answer(server http.RoundTripper, r *http.Request) (answer, error) {
	var question []byte
	if r.Body != nil {
		question, _ = io.ReadAll(r.Body) // the client's bodies are in memory
		r = r.Clone(r.Context())
		r.Body = io.NopCloser(bytes.NewReader(question))
	}
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %s %s", r.Method, r.URL.Path, question)))
	if a, ok := m.Answers[key]; ok {
		return a, nil
	} else if !m.recording {
		return a, errMiss
	}
	response, err := server.RoundTrip(r)
	if err != nil {
		return answer{}, errNotRecorded
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusInternalServerError {
		return answer{}, errNotRecorded
	}
	m.Answers[key] = answer{response.StatusCode, string(body)}
	return m.Answers[key], nil
}
