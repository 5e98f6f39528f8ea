package listener

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"filippo.io/age"
	"github.com/rs/zerolog"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/pipeline/service"
	"github.com/traceveil/traceveil/trace"
)

const (
	attributes = `"attributes":[{"key":"input.value","value":{"stringValue":"ask pia.marker@fastmail.com"}}]`
	traceID    = "0af7651916cd43dd8448eb211c80319c"
	spans      = `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"` + traceID + `","name":"chat",` + attributes + `}]}]}]}`
	logs       = `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{` + attributes + `}]}]}]}`
	asJSON     = "Content-Type: application/json; charset=utf-8"
	asProto    = "Content-Type: application/x-protobuf"
)

type rig struct {
	http.Handler
	service *service.Service
	got     []delivery.Message
	failure error
}

func (r *rig) Publish(_ context.Context, messages []delivery.Message) (int, error) {
	if r.failure != nil {
		return 0, r.failure
	}
	r.got = append(r.got, messages...)
	return len(messages), nil
}

func newRig(t *testing.T, tokens ...string) *rig { return newRigUntil(t, nil, tokens...) }

func newRigUntil(t *testing.T, complete <-chan struct{}, tokens ...string) *rig {
	r, recipient := new(rig), testkit.Must(age.GenerateHybridIdentity()).Recipient()
	r.service = service.New(service.Config{
		Engine:       testkit.Must(pipeline.New(pipeline.Config{Level: trace.LevelMedium})),
		Sealer:       vault.NewSealer(testkit.Must(vault.OpenFolder(t.TempDir())), []age.Recipient{recipient}, vault.StateKey{}),
		Destinations: []service.Destination{{Name: "out", Sink: r, Relays: true}}, Name: "test", Complete: complete, Log: zerolog.Nop(),
	})
	r.service.Start()
	r.Handler = Handler(Config{Service: r.service, Tokens: tokens, Log: zerolog.Nop()})
	return r
}

// do takes a request such as "POST /v1/traces".
func (r *rig) do(request, body string, headers ...string) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(request, " ")
	req, recorder := httptest.NewRequest(method, target, strings.NewReader(body)), httptest.NewRecorder()
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	r.ServeHTTP(recorder, req)
	return recorder
}

func gzipped(text string) string {
	var buf bytes.Buffer
	w := testkit.Must(gzip.NewWriterLevel(&buf, gzip.BestSpeed))
	testkit.Must(io.WriteString(w, text))
	w.Close()
	return buf.String()
}

func toProto(text string) string {
	return string(testkit.Must(otlp.Encode(delivery.Message{Data: []byte(text), Format: otlp.Sniff([]byte(text))}, false)).Data)
}

func TestExport(t *testing.T) {
	const zipped = "Content-Encoding: gzip"
	r := newRig(t)
	for name, test := range map[string]struct {
		path, body        string
		headers           []string
		status, published int
	}{
		"json":             {"/v1/traces", spans, []string{asJSON}, 200, 1},
		"json with a BOM":  {"/v1/traces", "\ufeff" + spans + "\r\n", []string{asJSON}, 200, 1},
		"protobuf":         {"/v1/traces", toProto(spans), []string{asProto}, 200, 1},
		"gzip":             {"/v1/traces", gzipped(toProto(spans)), []string{asProto, zipped}, 200, 1},
		"json logs":        {"/v1/logs", logs, []string{asJSON}, 200, 1},
		"protobuf logs":    {"/v1/logs", toProto(logs), []string{asProto}, 200, 1},
		"langfuse path":    {"/api/public/otel/v1/traces", spans, []string{asJSON}, 200, 1},
		"empty json":       {"/v1/traces", "{}", []string{asJSON}, 200, 0},
		"empty protobuf":   {"/v1/traces", "", []string{asProto}, 200, 0},
		"cut short":        {"/v1/traces", spans[:len(spans)-9], []string{asJSON}, 400, 0},
		"json as protobuf": {"/v1/traces", spans, []string{asProto}, 400, 0},
		"logs as traces":   {"/v1/traces", logs, []string{asJSON}, 400, 0},
		"cut gzip":         {"/v1/traces", gzipped(spans)[:40], []string{asJSON, zipped}, 400, 0},
		"gzip bomb":        {"/v1/traces", gzipped(strings.Repeat(" ", pipeline.MaxRecord+1)), []string{asJSON, zipped}, 413, 0},
		"unknown type":     {"/v1/traces", spans, []string{"Content-Type: text/plain"}, 415, 0},
		"unknown encoding": {"/v1/traces", spans, []string{asJSON, "Content-Encoding: br"}, 415, 0},
	} {
		r.got = nil
		reply := r.do("POST "+test.path, test.body, test.headers...)
		if reply.Code != test.status || len(r.got) != test.published || strings.Contains(reply.Body.String(), "marker") {
			t.Errorf("%s: %d %s, and %d published", name, reply.Code, reply.Body, len(r.got))
		}
		if inJSON := test.headers[0] != asProto; inJSON != json.Valid(reply.Body.Bytes()) {
			t.Errorf("%s: answered %q", name, reply.Body)
		}
		for _, m := range r.got {
			if bytes.Contains(m.Data, []byte("marker")) || !bytes.Contains(m.Data, []byte(otlp.RedactedAttribute)) || testkit.Must(otlp.Count(m.Data, m.Format)) != 1 {
				t.Errorf("%s: published %q", name, m.Data)
			}
		}
	}
}

func TestFailingDestination(t *testing.T) {
	r := newRig(t)
	r.failure = errors.New("down")
	if reply := r.do("POST /v1/traces", spans, asJSON); reply.Code != 503 || reply.Header().Get("Retry-After") == "" || r.do("GET /readyz", "").Code != 503 {
		t.Errorf("while down: %d %v", reply.Code, reply.Header())
	}
	r.failure = nil
	if r.do("POST /v1/traces", spans, asJSON).Code != 200 || r.do("GET /readyz", "").Code != 200 {
		t.Error("did not recover")
	}
	r.failure = delivery.ErrDenied
	if reply := r.do("POST /api/public/otel/v1/traces", spans, asJSON, "Authorization: Basic YTpi"); reply.Code != 401 || r.do("GET /readyz", "").Code != 200 {
		t.Errorf("with a client's wrong Langfuse key: %d", reply.Code)
	}
}

func TestCredentials(t *testing.T) {
	r := newRig(t, "right", "a:b")
	for _, request := range []string{"POST /v1/traces", "POST /api/public/otel/v1/traces", "POST /v1/redact", "GET /metrics"} {
		for credentials, want := range map[string]int{"Bearer right": 200, "bearer right": 200, "Basic YTpi": 200, "": 401, "Bearer ": 401, "Bearer wrong": 401, "right": 401} {
			if got := r.do(request, spans, asJSON, "Authorization: "+credentials).Code; got != want {
				t.Errorf("%s with %q: %d", request, credentials, got)
			}
		}
	}
	for _, m := range r.got {
		if strings.Contains(m.Credentials["Authorization"], "right") {
			t.Error("the listener's own token was relayed")
		}
	}
	if r.do("GET /healthz", "").Code != 200 {
		t.Error("probes need credentials")
	}
}

func TestRedact(t *testing.T) {
	r := newRig(t)
	const system = `{"messages":[{"role":"system","content":"Answer in one line."}]}`
	for _, test := range []struct {
		query, body, want string
		status            int
	}{
		{"", "<b>pia.marker@fastmail.com</b>\r\n", "<b>[REDACTED:email]</b>\r\n", 200},
		{"", system, "[WITHHELD:system]", 200},
		{"?level=low", system, system, 200},
		{"?level=none", system, "level must be", 400},
		{"", strings.Repeat(`{"marker":`, 600) + "1" + strings.Repeat("}", 600), "{", 422},
	} {
		reply := r.do("POST /v1/redact"+test.query, test.body, "Content-Type: text/html")
		if text := reply.Body.String(); reply.Code != test.status || !strings.Contains(text, test.want) || strings.Contains(text, "marker") ||
			strings.Contains(reply.Header().Get("Content-Type"), "html") {
			t.Errorf("%.40s%s: %d %s", test.body, test.query, reply.Code, text)
		}
	}
	if len(r.got) > 0 {
		t.Error("it published")
	}
}

func TestRedactReadsEncodingsAsTheCommandDoes(t *testing.T) {
	r := newRig(t)
	const text = `{"messages":[{"role":"system","content":"Réponds 短く 🙂"},{"role":"user","content":"pia.marker@fastmail.com"}]}` + "\r\n"
	in := func(e encoding.Encoding) string { return testkit.Must(e.NewEncoder().String(text)) }
	little := in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))
	for name, test := range map[string]struct {
		body   string
		status int
	}{
		"UTF-8":      {in(unicode.UTF8BOM), 200},
		"UTF-16LE":   {little, 200},
		"UTF-16BE":   {in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), 200},
		"cut short":  {little[:len(little)-1], 200},
		"Latin-1":    {"\xefle pia.marker@fastmail.com \xe9", 200},
		"unmarked":   {little[2:], 422},
		"UTF-32LE":   {in(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)), 422},
		"only a BOM": {little[:2], 200},
	} {
		var want strings.Builder
		_ = r.service.Engine().Copy(t.Context(), &want, strings.NewReader(test.body))
		reply := r.do("POST /v1/redact", test.body)
		if got := reply.Body.String(); reply.Code != test.status || reply.Code == 200 && got != want.String() || strings.Contains(got, "marker") {
			t.Errorf("%s: %d %q, want %q", name, reply.Code, got, &want)
		}
	}
}

func TestNothingIsTransformedByAnEngineThatLacksItsSkills(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		complete := make(chan struct{})
		r := newRigUntil(t, complete)
		if reply := r.do("POST /v1/redact", spans); reply.Code != 503 {
			t.Errorf("redact: %d", reply.Code)
		}
		if reply := r.do("POST /v1/langfuse/mask", spans); reply.Code != 200 || strings.Contains(reply.Body.String(), "ask") {
			t.Errorf("mask: %d %s", reply.Code, reply.Body)
		}
		close(complete)
		if reply := r.do("POST /v1/redact", spans); reply.Code != 200 {
			t.Errorf("redact, later: %d", reply.Code)
		}
	})
}

func TestLangfuseCallbackNeverFails(t *testing.T) {
	const id = `{"type":"Buffer","data":[10,247,101,25,22,205,67,221,132,72,235,33,28,128,49,156]}`
	batch := func(more string) string {
		return fmt.Sprintf(`[{"scopeSpans":[{"spans":[{"traceId":%s,"startTimeUnixNano":{"low":-1234567890,"high":395812103,"unsigned":true},%s%s}]}]}]`, id, attributes, more)
	}
	deep := `,"x":` + strings.Repeat("[", 600) + strings.Repeat("]", 600)
	r := newRig(t, "right")
	for name, test := range map[string]struct{ query, body, want string }{
		"array":       {"token=right&timeout=1m", batch(""), strings.Replace(batch(""), "pia.marker@fastmail.com", "[REDACTED:email]", 1)},
		"object":      {"token=right&timeout=1m", spans, "ask [REDACTED:email]"},
		"too deep":    {"token=right&timeout=1m", batch(deep), id},
		"out of time": {"token=right&timeout=1ns", batch(""), id},
		"not JSON":    {"token=right&timeout=1m", "[marker", "[]"},
		"wrong token": {"token=wrong", batch(""), "[]"},
	} {
		reply := r.do("POST /v1/langfuse/mask?"+test.query, test.body, asJSON)
		text := reply.Body.String()
		if reply.Code != 200 || !json.Valid([]byte(text)) || text[0] != test.body[0] || !strings.Contains(text, test.want) || strings.Contains(text, "marker") {
			t.Errorf("%s: %d %s", name, reply.Code, text)
		}
	}
}

func TestBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBudget(4 * firstRead)
		read := func(size int) (func(), *refusal) {
			ctx, cancel := context.WithTimeout(t.Context(), admitTimeout)
			defer cancel()
			_, release, refused := b.read(ctx, strings.NewReader(strings.Repeat("a", size)), "", -1)
			return release, refused
		}
		releaseFirst, refused := read(100 * firstRead)
		if refused != nil {
			t.Fatal("a body larger than the budget can never be read")
		}
		release, refused := read(100 * firstRead)
		if release(); refused != overloaded {
			t.Errorf("a second one: %v", refused)
		}
		releaseFirst()
		if _, refused := read(100 * firstRead); refused != nil {
			t.Errorf("after the first is done: %v", refused)
		}
	})
}

func TestALargeBatchIsShippedInSlicesOfWholeTraces(t *testing.T) {
	const traces, perTrace = 5, 20
	var items []string
	for i := range traces * perTrace {
		items = append(items, fmt.Sprintf(`{"traceId":"%032x","name":%q,%s}`, 1+i%traces, strings.Repeat("a b ", 20_000), attributes))
	}
	batch := `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Join(items, ",") + `]}]}]}`
	for header, body := range map[string]string{asJSON: batch, asProto: toProto(batch)} {
		r := newRig(t)
		if reply := r.do("POST /v1/traces", body, header); reply.Code != http.StatusOK || reply.Body.Len() > 2 || len(r.got) != 3 {
			t.Fatalf("%s: %d %s, and %d records", header, reply.Code, reply.Body, len(r.got))
		}
		whole := 0
		for _, m := range r.got {
			for _, part := range otlp.SplitByTrace(m.Data, m.Format) {
				if bytes.Count(part.Data, []byte("[REDACTED:email]")) == perTrace {
					whole++
				}
			}
		}
		if whole != traces {
			t.Errorf("%s: %d traces are whole", header, whole)
		}
	}
	r := newRig(t)
	if reply := r.do("POST /v1/traces", strings.Replace(batch, "0005", "000z", 1), asJSON); reply.Code != http.StatusBadRequest || len(r.got) > 0 {
		t.Errorf("a batch whose last slice is malformed: %d, and %d records", reply.Code, len(r.got))
	}
}
