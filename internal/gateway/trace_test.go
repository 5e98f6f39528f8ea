package gateway

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/access/accesstest"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

const onlyLive = "Customer pvarga62, staff badge QX-70419, moves to Tallahassee on 17 August 2031."

var onlyLiveValues = []string{"pvarga62", "QX-70419", "Tallahassee", "17 August"}

// A tracer is a gateway whose exchanges go to a real service, vault and keeper.
type tracer struct {
	*rig
	keeper *accesstest.Rig
}

func newTracer(t *testing.T, cfg Config, model func(string) canned) tracer {
	return tracer{newRig(t, Options{Config: cfg, Spool: openSpool(t, t.TempDir(), "up")}, model), accesstest.New(t, "")}
}

// published ships what waits, and returns the last trace.
func (r tracer) published() string {
	testkit.Check(r.t, r.keeper.Config.Service.Ship(r.t.Context(), shipAll(r.Spool)))
	data := r.keeper.Last().Data
	if !json.Valid(data) || !bytes.HasSuffix(data, []byte("}\n")) {
		r.t.Errorf("not a line of JSON: %s", data)
	}
	return string(data)
}

func TestATraceShowsNothingThatTheUpstreamWasSpared(t *testing.T) {
	eachForm(t, func(t *testing.T, f form) {
		r := newTracer(t, Config{}, parrot)
		today := time.Now().UTC().Format(time.DateOnly)
		got := r.post(f, f.body("Today is "+today+". «"+onlyLive+"» Ship 14 crates."))
		wantNone(t, "the upstream's request", r.sent(), onlyLiveValues...)
		wantAll(t, "the answer", got.text, "pvarga62", "Tallahassee", "17 August 2031")
		published := r.published()
		wantNone(t, "the trace", published, onlyLiveValues...)
		wantAll(t, "the trace", published, `"timestamp":"`+r.last.Time.UTC().Format(time.RFC3339Nano), "Today is [REDACTED:date]", "Ship 14 crates",
			"Customer [REDACTED:username], staff badge [REDACTED:badge], moves to [REDACTED:place] on [REDACTED:date].")
	})
}

func TestATraceHidesValuesWhereNothingAnnouncesThem(t *testing.T) {
	r := newTracer(t, Config{}, func(body string) canned {
		user := regexp.MustCompile(`Customer (\w+)`).FindStringSubmatch(body)
		day := regexp.MustCompile(`\d{4}-\d\d-\d\d`).FindString(body)
		if user == nil {
			return canned{Text: "ok"}
		}
		return canned{Text: strings.ToUpper(user[1]) + " is due " + testkit.Must(time.Parse(time.DateOnly, day)).AddDate(0, 0, 3).Format("January 2")}
	})
	got := r.post(plainChat, plainChat.body("Customer pvarga62 ordered on 2031-08-17."), "Traceveil-Conversation", "c")
	wantAll(t, "the answer", got.text, "PVARGA62 is due August 20")
	wantNone(t, "the first trace", r.published(), "pvarga62", "August 20", "08-17")

	result := `{"created_at": "2031-02-11T08:00:00Z", "city": "Z\u00fcrich", "rows": [{"id": "pvarga62"}], "crates": 14}`
	r.post(plainChat, object{"messages": []object{{"role": "tool", "tool_call_id": "a", "content": result}}}, "Traceveil-Conversation", "c")
	hidden := []string{"pvarga62", "02-11", "rich"}
	wantNone(t, "the upstream's request", r.sent(), hidden...)
	published := r.published()
	wantNone(t, "the second trace", published, hidden...)
	wantAll(t, "the second trace", published, `crates\": 14`)
}

func TestATraceFollowsTheSettingsAlsoWhenNothingIsSent(t *testing.T) {
	for name, c := range map[string]struct {
		Config
		path string
		body object
	}{
		"a blocked kind": {Config{Input: Actions{"badge": trace.Block}}, chatPath, plainChat.body(onlyLive)},
		"a banned term":  {Config{BannedTerms: []string{"moves"}}, chatPath, plainChat.body(onlyLive)},
		"an odd field":   {Config{}, chatPath, object{"messages": []object{}, "an odd field": onlyLive}},
		"a filter":       {Config{}, "/v1/documents/filter", object{"query": onlyLive, "documents": []object{}}},
	} {
		r := newTracer(t, c.Config, says("ok"))
		if r.post(form{path: c.path}, c.body); len(r.upstream.Requests()) > 0 {
			t.Errorf("%s was sent", name)
		}
		wantNone(t, "the trace of "+name, r.published(), onlyLiveValues...)
	}
	r := newTracer(t, Config{Input: Actions{"place": trace.Keep}}, says("ok"))
	r.post(plainChat, plainChat.body(onlyLive))
	wantAll(t, "the trace with place: keep", r.published(), "moves to Tallahassee on [REDACTED:date]")
}

func TestWhatWasHiddenStaysSoOnItsWayOutOfTheVault(t *testing.T) {
	r, ctx, admin := newTracer(t, Config{}, parrot), t.Context(), access.User{Name: "ada", Role: access.Admin}
	r.post(plainChat, plainChat.body("«"+onlyLive+"» Charge 4111 1111 1111 1111."))
	wantAll(t, "the trace", r.published(), "held for review")
	testkit.Check(t, r.keeper.Review(ctx, admin, r.keeper.Last().ID, access.Decision{Verdict: access.Released}, false))
	shown := map[string][]byte{"released": r.keeper.Last().Data}

	r.keeper.Restart(pipeline.Config{Level: trace.LevelLow})
	testkit.Must(r.keeper.Replay(ctx, admin, time.Time{}, time.Now().Add(time.Hour), "a test"))
	shown["replayed"] = r.keeper.Last().Data

	reveal := func(level trace.Level) []byte {
		_, secret, err := r.keeper.Issue(ctx, admin, access.Request{Trace: r.last.Trace, Reason: "a test", Level: level, TTL: access.DefaultTTL})
		testkit.Check(t, err)
		return testkit.Must(r.keeper.Reveal(ctx, "ada", secret, "")).Records[0]
	}
	shown["revealed"] = reveal(trace.LevelLow)
	for way, data := range shown {
		wantNone(t, "the trace, "+way+",", string(data), onlyLiveValues...)
		wantAll(t, "the trace, "+way+",", string(data), "moves to [REDACTED:place]")
	}
	if raw := reveal(trace.LevelNone); !bytes.Equal(raw, r.last.Data()) {
		t.Errorf("the raw record is %s", raw)
	}
}
