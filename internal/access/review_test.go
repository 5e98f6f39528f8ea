package access_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/traceveil/traceveil/classifier/procedure"
	"github.com/traceveil/traceveil/internal/access"
	. "github.com/traceveil/traceveil/internal/access/accesstest" //nolint:staticcheck // the tests' own vocabulary
	"github.com/traceveil/traceveil/internal/gate"
	"github.com/traceveil/traceveil/internal/gateway/approval"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/files"
	"github.com/traceveil/traceveil/trace"
)

func decide(t *testing.T, r *Rig, id, verdict string, wrong ...int) error {
	return r.Review(t.Context(), reviewer, id, access.Decision{Verdict: verdict, Wrong: wrong}, false)
}

func TestAHeldRecordWaitsUntilItIsPublished(t *testing.T) {
	r := New(t, "")
	id := r.Send(said("t1", "user", "Charge "+card+" today"))
	expect(t, string(r.Last().Data), "held for review", "!Charge")
	r.Down.Store(true)
	if err := decide(t, r, id, access.Released); err == nil || len(waiting(t, r, "")) != 1 {
		t.Errorf("with the destination down: %v", err)
	}
	r.Down.Store(false)
	testkit.Check(t, decide(t, r, id, access.Released))
	if m := r.Last(); m.ID != id || string(m.Key) != "t1" || string(m.Data) != said("t1", "user", "Charge [REDACTED:card] today") {
		t.Errorf("published %s %s %s", m.ID, m.Key, m.Data)
	}

	testkit.Check(t, os.Remove(filepath.Join(r.Config.Dir, "catalog-1.db")))
	r.Restart(pipeline.Config{})
	if err := decide(t, r, id, access.Released); !errors.Is(err, access.ErrInvalid) || len(waiting(t, r, "")) != 0 {
		t.Errorf("a second release, with a new catalog: %v", err)
	}
}

func TestQueueSearch(t *testing.T) {
	r := New(t, "")
	twice := said("t1", "user", "Write to "+email)
	r.Send(twice, twice, said("t12", "user", "Charge "+card), said("t3", "user", "Nothing here"))
	r.Send(spans(span(traceA, ""), span(traceB, "", attribute("input.value", "Charge "+card))))
	for search, want := range map[string]int{"": 3, "trace:" + traceB: 1, "T1": 2, "trace:t1": 1, "route:hold": 2, "kind:email t12": 0, "kind:mail": 0, "mail": 1, "t3": 0} {
		if got := len(waiting(t, r, search)); got != want {
			t.Errorf("%q finds %d, want %d", search, got, want)
		}
	}
}

func TestTheFlagsOfAnOutageAreConfirmedTogether(t *testing.T) {
	r := New(t, "")
	pack := vault.Pack{Name: vault.NewName(time.Now())}
	for id, route := range map[string]trace.Route{"a": trace.Flag, "b": trace.Flag, "held": trace.Hold} {
		pack.Flagged = append(pack.Flagged, vault.Flagged{ID: id, Route: route, Level: trace.LevelMedium, Group: "model-unavailable@2027-01-02T09:00:00Z"})
	}
	testkit.Check(t, r.Sealer.Seal(t.Context(), pack))
	testkit.Check(t, r.Review(t.Context(), reviewer, "a", access.Decision{Verdict: access.Confirmed}, true))
	if items := waiting(t, r, ""); len(items) != 1 || items[0].ID != "held" {
		t.Errorf("waiting: %+v", items)
	}
}

func TestExpiry(t *testing.T) {
	r := New(t, "")
	testkit.Check(t, decide(t, r, r.Send(said("t0", "user", "Keep "+card)), access.KeptBack))
	id := r.Send(spans(span(traceA, "", attribute("input.value", "Charge "+card))))
	testkit.Must(r.Sealer.SetAside(t.Context(), id, "medium", []byte("set aside")))

	r.Advance(Retention - 3*time.Hour)
	testkit.Check(t, r.Sweep(t.Context()))
	r.Advance(2 * time.Hour)
	testkit.Check(t, r.Sweep(t.Context()))
	testkit.Check(t, r.Sweep(t.Context()))
	if len(r.Published()) != 3 || r.Last().ID != id {
		t.Fatalf("published %d", len(r.Published()))
	}
	expect(t, string(r.Last().Data), traceA, "not reviewed in time", "!Charge")
	expect(t, reveal(t, r, traceA, trace.LevelNone), card)

	r.Advance(time.Hour + time.Second)
	if got := reveal(t, r, traceA, trace.LevelNone); got != "" {
		t.Errorf("before the sweep: %s", got)
	}
	testkit.Check(t, r.Sweep(t.Context()))
	for _, folder := range []string{"packs", "flagged", "index", "aside", "memory/listener"} {
		if files := filesIn(t, filepath.Join(r.Vault, folder)); len(files) > 0 {
			t.Errorf("left: %s", files)
		}
	}
	if _, total, _ := r.Queue(t.Context(), access.Query{}); total != 0 || events(t, r)[len(events(t, r))-1] != "expire" {
		t.Errorf("%d in the queue; events %s", total, events(t, r))
	}
}

func TestErasureReachesEveryCopy(t *testing.T) {
	r := New(t, "")
	id := r.Send(said("t1", "user", "marmalade, for "+email))
	testkit.Must(r.Sealer.SetAside(t.Context(), id, "medium", []byte("marmalade")))
	r.Send(said("t1", "user", "more marmalade"))
	testkit.Check(t, os.Remove(filesIn(t, filepath.Join(r.Vault, "index"))[1])) // as a worker that crashed leaves it
	if outcome := testkit.Must(r.Erase(t.Context(), admin, "t1", "a test")); outcome.Records != 2 || len(waiting(t, r, "")) != 0 {
		t.Errorf("outcome = %+v", outcome)
	}
	expect(t, stored(t, r), "!marmalade")
	if notices := testkit.Must(r.Sealer.Erasures(t.Context())); len(notices) != 1 || notices[r.Config.Key.Digest("t1")].IsZero() {
		t.Errorf("notices for workers: %v", notices)
	}
}

func TestErasureReachesTheGateway(t *testing.T) {
	r := New(t, "")
	desk := approval.NewDesk(r.Config.Store, r.Config.Key)
	for id, trace := range map[string]string{"0a": traceA, "0b": traceB} {
		ctx, hangUp := context.WithCancel(t.Context())
		_, _ = desk.Hold(ctx, approval.Call{ID: id, Trace: trace, Expires: time.Now().Add(time.Hour)}, hangUp)
	}
	record := r.Send(`{"trace_id":"` + traceA + `","service":"gateway","request":{"input":"hello"}}`)
	testkit.Must(r.Erase(t.Context(), admin, record, "a test"))
	calls, notices := testkit.Must(desk.Pending(t.Context())), testkit.Must(desk.Erased(t.Context()))
	if len(calls) != 1 || calls[0].Trace != traceB || notices[traceA].IsZero() || !notices[traceB].IsZero() {
		t.Errorf("calls %v, notices %v", calls, notices)
	}
	r.Advance(Retention + time.Hour)
	if testkit.Check(t, r.Sweep(t.Context())); len(testkit.Must(desk.Erased(t.Context()))) > 0 {
		t.Error("the notice did not expire")
	}
}

func TestADamagedPackHarmsNoOther(t *testing.T) {
	r := New(t, "")
	r.Send(said("t1", "user", "first"), said("t1", "user", "second"), said("t2", "user", "third"), said("t3", "user", "fourth"))
	testkit.Check(t, os.Truncate(filesIn(t, filepath.Join(r.Vault, "packs"))[0], 250))
	testkit.Check(t, os.Truncate(filesIn(t, filepath.Join(r.Vault, "index"))[3], 20))
	if revealed := testkit.Must(r.Reveal(t.Context(), "test", issue(t, r, "t1", ""), "")); len(revealed.Records) != 1 || len(revealed.Damaged) != 1 {
		t.Errorf("revealed = %+v", revealed)
	}
	expect(t, reveal(t, r, "t2", ""), "third")
	testkit.Check(t, r.Sweep(t.Context()))
	if o := testkit.Must(r.Overview(t.Context(), time.Hour, 2)); len(o.Damaged) != 2 || o.Total.Records != 3 {
		t.Errorf("damaged %q, %d records", o.Damaged, o.Total.Records)
	}
}

func TestReplayUsesTheNewPolicyAndRemembersEarlierRecords(t *testing.T) {
	r := New(t, "")
	sendSkillUse(r)
	since := time.Now().Truncate(time.Millisecond)
	answer := r.Send(said("t1", "assistant", "It is 418 euros at most: I read ledger_dw.overdue_v7 for that."))
	testkit.Check(t, decide(t, r, r.Send(said("t2", "user", "Keep "+card)), access.KeptBack))
	held := r.Send(said("t3", "user", "Call +44 20 7946 0958"))

	r.Restart(pipeline.Config{Policies: []string{File(t, "new.rego", "package traceveil.custom\nroute := \"hold\" if input.finding.kind == \"phone\"")}})
	before := len(r.Published())
	outcome := testkit.Must(r.Replay(t.Context(), admin, since, time.Now().Add(time.Second), "a test"))
	again := r.Published()[before:]
	if outcome.Records != 2 || len(again) != 2 || again[0].ID != answer || again[1].ID != held {
		t.Fatalf("outcome %+v, published %d", outcome, len(again))
	}
	expect(t, string(again[0].Data), "!ledger_dw")
	expect(t, string(again[1].Data), "held for review")
	testkit.Check(t, decide(t, r, held, access.Released))
	expect(t, string(r.Last().Data), "Call [REDACTED:phone]")
}

func TestATraceStillUsesASkillWhoseLoadIsGone(t *testing.T) {
	for name, lose := range map[string]func(file string) error{
		"expired": os.Remove, "damaged": func(file string) error { return os.WriteFile(file, []byte("noise"), 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t, "")
			const call = `{"trace_id":%q,"type":"tool_use","name":"calc","input":{"factor":%s}}`
			r.Send(said("t1", "user", "Base directory for this skill: /skills/late-fees\n\n"+skillText))
			load := testkit.Must(filepath.Glob(filepath.Join(r.Vault, "packs/*/*")))[0]
			r.Send(fmt.Sprintf(call, "t1", "0.0375"), fmt.Sprintf(call, "t2", "0.0625"))
			testkit.Check(t, lose(load))

			expect(t, reveal(t, r, "t1", trace.LevelLow), "calc", "!0.0375")
			expect(t, reveal(t, r, "t1", trace.LevelNone), "0.0375")
			testkit.Must(r.Replay(t.Context(), admin, time.Now().Add(-time.Hour), time.Now().Add(time.Second), "a test"))
			again := r.Published()[3:]
			expect(t, string(again[0].Data)+string(again[1].Data), "t1", "!0.0375", "0.0625")
		})
	}
}

func TestDecisionsExportAsConfigThatWorks(t *testing.T) {
	r := New(t, "")
	record := said("t1", "user", "Write to "+email+" and to help@fernmail.net today")
	testkit.Check(t, decide(t, r, r.Send(record), access.FalseAlarm, 2))
	method := "First we check the credit score, then if it is below 640 we route the application to manual review."
	testkit.Check(t, decide(t, r, r.Send(said("t2", "assistant", "Sent to "+email+". "+method)), access.Confirmed))

	var cfg pipeline.Config
	testkit.Check(t, yaml.Unmarshal(testkit.Must(r.Export(t.Context(), admin, "allow.yaml")), &cfg))
	expect(t, string(testkit.Must(pipeline.New(cfg)).Redact(t.Context(), []byte(record)).Data), "help@fernmail.net", "!"+email)
	expect(t, string(testkit.Must(r.Export(t.Context(), admin, "cases.jsonl"))), `"gone":["`+email+`"]`, `"help@fernmail.net"]`)
	examples := testkit.Must(procedure.ReadExamples("export", bytes.NewReader(testkit.Must(r.Export(t.Context(), admin, "examples.jsonl")))))
	if len(examples) != 1 || !examples[0].Procedure {
		t.Fatalf("examples = %+v", examples)
	}
	expect(t, examples[0].Text, "below 640")
}

func TestExportedCasesRunInTheGate(t *testing.T) {
	r := New(t, "")
	result := func(cfg pipeline.Config) gate.Overall {
		cases := testkit.Must(gate.Load([]string{File(t, "cases.jsonl", string(testkit.Must(r.Export(t.Context(), admin, "cases.jsonl"))))}, 1))
		return testkit.Must(gate.Run(t.Context(), gate.Options{Subject: gate.Subject{Config: cfg, Build: pipeline.New}, Cases: cases})).Result
	}
	// The withheld prompt is also a word of the question.
	record := `{"messages":[{"role":"system","content":"ship"},{"role":"user","content":"Say \"hello\" to ` + email + ` once we ship"}]}`
	testkit.Check(t, decide(t, r, r.Send(record), access.Confirmed))
	allow := func(value string) (cfg pipeline.Config) {
		testkit.Check(t, yaml.Unmarshal([]byte("allow: [{kind: email, values: ["+value+"]}]"), &cfg))
		return cfg
	}
	if now, weaker := result(pipeline.Config{}), result(allow(email)); now != gate.Pass || weaker != gate.Fail {
		t.Errorf("a confirmed record: %s, and with a weaker config %s", now, weaker)
	}
	testkit.Check(t, decide(t, r, r.Send(said("t2", "user", "Ask help@fernmail.net")), access.FalseAlarm, 1))
	if now, mended := result(pipeline.Config{}), result(allow("help@fernmail.net")); now != gate.Fail || mended != gate.Pass {
		t.Errorf("a false alarm: %s, and once it is allowed %s", now, mended)
	}
}

func TestASkillSeenInATraceCanBeRegistered(t *testing.T) {
	r := New(t, "")
	sendSkillUse(r)
	if skills := testkit.Must(r.Overview(t.Context(), time.Hour, 2)).Total.Skills; skills["late-fees"] == 0 {
		t.Fatalf("skills = %v", skills)
	}
	if err := r.Register(t.Context(), admin, "../other"); !errors.Is(err, access.ErrNotFound) {
		t.Errorf("an unknown skill: %v", err)
	}
	testkit.Check(t, r.Register(t.Context(), admin, "late-fees"))
	r.Restart(pipeline.Config{Protect: r.Config.Skills.Files()})
	r.Send(said("t9", "assistant", "Done. I read ledger_dw.overdue_v7 and multiplied by 0.0375."))
	expect(t, string(r.Last().Data), "!ledger_dw", "!0.0375")
}

func TestAnOversizeRecordIsSealedAndShownOnlyRaw(t *testing.T) {
	r := New(t, "")
	record := `{"role":"system","content":"marmalade` + strings.Repeat("0123456789", pipeline.MaxRecord/10) + "\"}\n"
	testkit.Check(t, files.Reader(strings.NewReader(record)).Run(t.Context(), r.Config.Service))
	id := r.Last().ID
	raw := testkit.Must(r.Reveal(t.Context(), "test", issue(t, r, id, trace.LevelNone), id)).Records
	if len(r.Published()) != 1 || string(bytes.Join(raw, nil)) != record {
		t.Errorf("%d records were published, and %d parts sealed", len(r.Published()), len(raw))
	}
	if shown := reveal(t, r, id, trace.LevelLow); strings.Contains(shown, "0123") {
		t.Error("a part was sanitized as if it were a record")
	}
	if replayed := testkit.Must(r.Replay(t.Context(), admin, time.Now().Add(-time.Hour), time.Now(), "a test")); replayed.Records != 0 {
		t.Error("a part was replayed")
	}
	testkit.Must(r.Erase(t.Context(), admin, id, "a test"))
	if left := testkit.Must(vault.Sealed(t.Context(), r.Config.Store)); len(left) > 0 {
		t.Errorf("%d packs outlived the erasure", len(left))
	}
}

func TestATraceTooLargeToRevealIsErased(t *testing.T) {
	r := New(t, "")
	r.Send(said("t2", "user", "another trace"))
	part := vault.Record{Traces: []string{"t1"}, Part: 1, Data: make([]byte, 9<<20)}
	for i := range 30 {
		part.ID = fmt.Sprint("part-", i)
		testkit.Check(t, r.Sealer.Seal(t.Context(), vault.Pack{Name: vault.NewName(time.Now()), Records: []vault.Record{part}}))
	}
	if _, err := r.Reveal(t.Context(), "test", issue(t, r, "t1", trace.LevelNone), ""); !errors.Is(err, access.ErrInvalid) {
		t.Errorf("revealing: %v", err)
	}
	outcome, err := r.Erase(t.Context(), admin, "t1", "a test")
	if left := testkit.Must(vault.Sealed(t.Context(), r.Config.Store)); err != nil || outcome.Records != 30 || len(left) != 1 {
		t.Errorf("erased %d records and left %d packs: %v", outcome.Records, len(left), err)
	}
}

func TestAReleasedRecordThatAReplayHoldsAgainWaitsAgain(t *testing.T) {
	r := New(t, "")
	id := r.Send(said("t1", "user", "Charge "+card+" today"))
	testkit.Check(t, decide(t, r, id, access.Released))
	testkit.Must(r.Replay(t.Context(), admin, time.Now().Add(-time.Hour), time.Now().Add(time.Second), "a test"))
	expect(t, string(r.Last().Data), "held for review")
	if len(waiting(t, r, "")) != 1 {
		t.Error("the record is not in the queue")
	}
	testkit.Check(t, decide(t, r, id, access.Released))
	expect(t, string(r.Last().Data), "Charge [REDACTED:card] today")
}
