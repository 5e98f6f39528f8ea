package access_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"filippo.io/age"

	"github.com/traceveil/traceveil/internal/access"
	. "github.com/traceveil/traceveil/internal/access/accesstest" //nolint:staticcheck // the tests' own vocabulary
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

const skillText = `---
name: late-fees
description: Works out late fees.
---
# Late fees
Multiply the overdue balance by 0.0375 for each started fortnight, and cap the result at 418 euros.
Read the balance from ledger_dw.overdue_v7, and waive the fee when the tenure_score is above 71.`

// sendSkillUse sends the trace t1.
func sendSkillUse(r *Rig) {
	const id = "t1"
	r.Send(
		said(id, "system", "You are the billing agent of the shop."),
		said(id, "user", "What is my fee? Write to "+email),
		`{"trace_id":"`+id+`","role":"assistant","reasoning_content":"The customer sounds worried.","tool_calls":[{"id":"call_1","function":{"name":"Skill","arguments":"{\"skill\":\"late-fees\"}"}}]}`,
		said(id, "user", "Base directory for this skill: /skills/late-fees\n\n"+skillText),
		said(id, "assistant", "Your fee is 12 euros. I multiplied the overdue balance by 0.0375 for each started fortnight."),
	)
}

func TestWhatATokenShows(t *testing.T) {
	r := New(t, "")
	sendSkillUse(r)
	expect(t, reveal(t, r, "t1", ""), "billing agent", "sounds worried", "fee is 12 euros", "!"+email, "!0.0375", "!ledger_dw")
	expect(t, reveal(t, r, "t1", trace.LevelMedium), "!billing agent", "!sounds worried", "!0.0375")
	expect(t, reveal(t, r, "t1", trace.LevelNone), said("t1", "user", "What is my fee? Write to "+email), "ledger_dw")

	_, secret, err := r.Issue(t.Context(), admin, access.Request{Trace: "t1", Reason: "a test", Skills: true, TTL: access.DefaultTTL})
	testkit.Check(t, err)
	expect(t, string(slices.Concat(testkit.Must(r.Reveal(t.Context(), "test", secret, "")).Records...)), "ledger_dw", "!"+email)
}

func TestATokenWithoutSkillsShowsNoRetelling(t *testing.T) {
	r := New(t, "")
	work := []string{
		`{"trace_id":"ID","role":"assistant","reasoning_content":"Loyal people get off free, others pay a slice every two weeks.",` +
			`"content":"Checking whether they are an old hand.","tool_calls":[{"id":"call_2","function":{"name":"run","arguments":"{\"code\":\"owed * slices if newcomer else 0\"}"}}]}`,
		said("ID", "assistant", "Nothing more is due."),
	}
	sendSkillUse(r)
	for _, record := range work {
		r.Send(strings.Replace(record, "ID", "t1", 1), strings.Replace(record, "ID", "t2", 1))
	}
	expect(t, reveal(t, r, "t1", ""), "billing agent", `"run"`, "Nothing more is due", "!Loyal people", "!old hand", "!newcomer")
	expect(t, reveal(t, r, "t2", ""), "Loyal people", "old hand", "newcomer")
}

func TestBadTokensAreRefusedAndLogged(t *testing.T) {
	r := New(t, "")
	r.Send(said("t1", "user", "one"), said("t2", "user", "two"))
	good, revoked := issue(t, r, "t1", ""), issue(t, r, "t1", "")
	testkit.Must(r.Revoke(t.Context(), admin, revoked))
	r.Restart(pipeline.Config{})
	try := func(secret, id string) error {
		_, err := r.Reveal(t.Context(), "test", secret, id)
		return err
	}
	testkit.Check(t, try(good, "t1"))
	refused(t, try(good, "t2"), "another trace")
	refused(t, try(revoked, "t1"), "revoked")
	refused(t, try(good+"A", "t1"), "no such token")
	refused(t, try("", "t1"), "no such token")
	refused(t, try(r.Tokens(admin)[1].Hash, "t1"), "no such token")
	r.Advance(access.DefaultTTL)
	refused(t, try(good, "t1"), "expired")

	if got, want := strings.Join(events(t, r), " "), "issue issue revoke reveal"+strings.Repeat(" refusal", 6); got != want {
		t.Errorf("events = %s, want %s", got, want)
	}
	expect(t, stored(t, r), "!"+good, "!"+revoked)
}

func TestEachRoleIsRefusedWhatIsAboveIt(t *testing.T) {
	r, ctx := New(t, ""), t.Context()
	held := r.Send(said("t1", "user", "My card is "+card))
	ask := func(user access.User, request access.Request) error {
		request.Trace, request.Reason, request.TTL = "t1", "a test", max(request.TTL, access.DefaultTTL)
		_, _, err := r.Issue(ctx, user, request)
		return err
	}
	second := func(_ any, err error) error { return err }
	for i, err := range []error{
		ask(viewer, access.Request{}),
		second(r.Flagged(ctx, viewer, held)),
		r.Review(ctx, viewer, held, access.Decision{Verdict: access.Released}, false),
		ask(reviewer, access.Request{Level: trace.LevelNone}),
		ask(reviewer, access.Request{Skills: true}),
		second(r.Revoke(ctx, reviewer, issue(t, r, "t1", ""))),
		second(r.Erase(ctx, reviewer, "t1", "a test")),
		second(r.Replay(ctx, reviewer, time.Time{}, time.Now(), "a test")),
		second(r.Export(ctx, reviewer, "allow.yaml")),
		r.Register(ctx, reviewer, "late-fees"),
		ask(admin, access.Request{TTL: 2 * time.Hour}),
	} {
		if !errors.Is(err, access.ErrRefused) {
			t.Errorf("call %d: err = %v", i, err)
		}
	}
	if n := strings.Count(strings.Join(events(t, r), " "), "refusal"); n != 11 || len(r.Published()) != 1 || len(r.Tokens(reviewer)) != 0 {
		t.Errorf("%d refusals, %d published", n, len(r.Published()))
	}
	testkit.Check(t, ask(reviewer, access.Request{}))
}

func TestASecondPersonApproves(t *testing.T) {
	r, ctx := New(t, `approval if input.level == "none"`), t.Context()
	r.Send(said("t1", "user", "hello"))
	secret := issue(t, r, "t1", trace.LevelNone)
	_, err := r.Reveal(ctx, "test", secret, "t1")
	refused(t, err, "pending")
	_, err = r.Approve(ctx, admin, secret)
	refused(t, err, "second person")
	_, err = r.Approve(ctx, reviewer, secret)
	refused(t, err, "raw bytes")
	_, err = r.Export(ctx, admin, "cases.jsonl")
	refused(t, err, "approval")
	r.Advance(time.Hour) // its time has not begun
	testkit.Must(r.Approve(ctx, access.User{Name: "bo", Role: access.Admin}, secret))
	testkit.Must(r.Reveal(ctx, "test", secret, "t1"))
}

type readOnly struct{ vault.Store }

func (s readOnly) Put(ctx context.Context, key string, data []byte) error {
	if strings.HasPrefix(key, "audit/") {
		return errors.New("the disk is full")
	}
	return s.Store.Put(ctx, key, data)
}

func TestNothingHappensUnlessItIsLogged(t *testing.T) {
	r, ctx := New(t, ""), t.Context()
	held := r.Send(said("t1", "user", "My card is "+card))
	secret := issue(t, r, "t1", trace.LevelNone)
	r.Config.Store = readOnly{r.Config.Store}
	r.Restart(pipeline.Config{})
	revealed, errReveal := r.Reveal(ctx, "test", secret, "t1")
	_, errErase := r.Erase(ctx, admin, "t1", "a test")
	errRelease := r.Review(ctx, admin, held, access.Decision{Verdict: access.Released}, false)
	if errReveal == nil || errErase == nil || errRelease == nil || len(revealed.Records) > 0 || len(r.Published()) != 1 {
		t.Errorf("errors: %v, %v, %v", errReveal, errErase, errRelease)
	}
	expect(t, stored(t, r), card)
}

func TestCuttingOutARevocationDoesNotReviveTheToken(t *testing.T) {
	r := New(t, "")
	r.Send(said("t1", "user", "hello"))
	secret := issue(t, r, "t1", "")
	file := filesIn(t, filepath.Join(r.Vault, "audit", "log"))[0]
	before := testkit.Must(os.ReadFile(file))
	testkit.Must(r.Revoke(t.Context(), admin, secret))
	testkit.Check(t, os.WriteFile(file, before, 0o600))
	r.Restart(pipeline.Config{})
	_, err := r.Reveal(t.Context(), "test", secret, "t1")
	refused(t, err, "no such token")
	expect(t, testkit.Must(r.Overview(t.Context(), time.Hour, 1)).Broken, "cut off")
}

func TestASensitiveIDStaysOutOfTheLog(t *testing.T) {
	r := New(t, "")
	r.Send(`{"session_id":"` + email + `","role":"user","content":"hello there"}`)
	_, secret, err := r.Issue(t.Context(), admin, access.Request{Trace: email, Reason: "asked by " + email, TTL: access.DefaultTTL})
	testkit.Check(t, err)
	for _, id := range []string{email, "", string(r.Last().Key)} {
		expect(t, string(testkit.Must(r.Reveal(t.Context(), "test", secret, id)).Records[0]), "hello there")
	}
	expect(t, string(testkit.Must(os.ReadFile(filesIn(t, filepath.Join(r.Vault, "audit", "log"))[0]))), "!"+email)
}

func TestOldPacksOutliveAKeyRotation(t *testing.T) {
	r := New(t, "")
	r.Send(said("t1", "user", "before"))
	secret, fresh := issue(t, r, "t1", ""), testkit.Must(age.GenerateHybridIdentity())
	r.Config.Identities, r.Config.Recipients = []age.Identity{fresh, r.Config.Identities[0]}, []age.Recipient{fresh.Recipient()}
	r.Restart(pipeline.Config{})
	r.Send(said("t1", "user", "after"))
	expect(t, reveal(t, r, "t1", ""), "before", "after")

	r.Config.Identities = r.Config.Identities[:1]
	r.Restart(pipeline.Config{})
	revealed := testkit.Must(r.Reveal(t.Context(), "test", secret, "t1"))
	if report := testkit.Must(r.Verify(t.Context())); len(revealed.Records) != 1 || len(revealed.Damaged) != 1 || report.Problem != "" {
		t.Errorf("without the old key: %+v, %+v", revealed, report)
	}
}
