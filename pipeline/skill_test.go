package pipeline

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/trace"
)

// A skillCase is a line of a case file.
type skillCase struct {
	ID, Input, Protect, Category string
	Gone, Kept                   []string
}

func readSkillCases(t testing.TB, name string) (cases []skillCase) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../testdata/cases", name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c skillCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func protecting(t testing.TB, paths ...string) *Engine {
	t.Helper()
	e, err := New(Config{Protect: paths})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// unescaped undoes the escapes of up to two layers of JSON.
var unescaped = strings.NewReplacer(`\\\"`, `"`, `\\n`, "\n", `\"`, `"`, `\n`, "\n").Replace

func TestSkillCases(t *testing.T) {
	for name, mayLose := range map[string]int{"skills.jsonl": 2, "skills-heldout.jsonl": 2, "trades/cases.jsonl": 3, "reports/cases.jsonl": 12, "sealed/cases.jsonl": 7} { // percent
		var gone, leaked, kept, lost int
		for _, c := range readSkillCases(t, name) {
			var paths []string
			if c.Protect != "" {
				paths = []string{filepath.Join("../testdata/cases", filepath.Dir(name), c.Protect)}
			}
			r := protecting(t, paths...).Redact(t.Context(), []byte(c.Input))
			shows := func(text string) bool { return strings.Contains(unescaped(string(r.Data)), text) }
			leaks := slices.DeleteFunc(slices.Clone(c.Gone), func(text string) bool { return !shows(text) })
			losses := slices.DeleteFunc(slices.Clone(c.Kept), shows)
			if len(leaks)+len(losses) > 0 && !strings.HasPrefix(name, "sealed/") { // nobody may tune to those
				t.Logf("%s: leaked %q, lost %q", c.ID, leaks, losses)
			}
			if c.Category == "skill-unrelated" && len(skillsOf(r)) > 0 {
				t.Errorf("%s: taken for a use of the skill", c.ID)
			}
			gone, leaked, kept, lost = gone+len(c.Gone), leaked+len(leaks), kept+len(c.Kept), lost+len(losses)
		}
		if gone == 0 || leaked*100 > gone*5 || lost*100 > kept*mayLose {
			t.Errorf("%s: leaked %d of %d, lost %d of %d", name, leaked, gone, lost, kept)
		}
	}
}

// skillsOf returns the skills that a result's removals name.
func skillsOf(r Result) (names []string) {
	for _, removal := range r.Removals {
		if removal.Kind == string(trace.Skill) && !slices.Contains(names, removal.Rule) {
			names = append(names, removal.Rule)
		}
	}
	return names
}

const (
	kilnHeader = "---\nname: kiln-firing\ndescription: Fire the stoneware kiln.\n---\n"
	kilnBody   = "# Firing\n\nClimb at 83 degrees an hour, and soak for 47 minutes at 1263.\n" +
		"Crack the damper when the cones slump, and never before the glaze has sealed.\n" +
		"Scrap a shelf that warps more than 2.35 mm. Schedules are in pot_dw.ramp_curves_v2.\n"
	kilnFile = kilnHeader + kilnBody
)

// kilnAt writes the kiln skill, and returns its folder.
func kilnAt(t *testing.T) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "kiln-firing")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "SKILL.md"), []byte(kilnFile), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func saying(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"content":%s}`, role, quoteJSON(text))
}

func calling(id, tool, arguments string) string {
	return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}]}`, id, tool, quoteJSON(arguments))
}

func returning(id, text string) string {
	return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":%s}`, id, quoteJSON(text))
}

func chatOf(messages ...string) string {
	return `{"messages":[` + strings.Join(messages, ",") + "]}"
}

var kilnLoad = calling("call_load0001", "Skill", `{"skill":"kiln-firing"}`) + "," + returning("call_load0001", kilnBody)

func TestAnOutlineKeepsTheEvidence(t *testing.T) {
	for _, c := range []struct {
		arguments, result string
		kept, gone        []string
	}{
		{
			`{"command":"kilnctl program --bay 3 --rate 83 --soak=2820 > /srv/logs/bay3.log"}`, "Exit code 4\nthermocouple says no",
			[]string{"kilnctl program --bay 3 --rate [WITHHELD:skill] --soak=[WITHHELD:skill]", "/srv/logs/bay3.log", `Exit code 4\nthermocouple says no`}, []string{"83", "2820"},
		},
		{
			`{"path":"/srv/ramp.py","content":"RATE = 83"}`, "rate=83 peak=1263\nwrote 12 rows to /srv/out/ramp.csv\ntook 1.9s\n1,204 tokens",
			[]string{"/srv/ramp.py", "wrote 12 rows to /srv/out/ramp.csv", "took 1.9s", "1,204 tokens"}, []string{"83", "1263"},
		},
		{
			`{"job":"FJ-20417","peak":1263}`, `{"status":"queued","job_id":"j-88a1","peak":1263,"duration_ms":412,"input_tokens":47}`,
			[]string{"FJ-20417", "queued", "j-88a1", `duration_ms\":412`, `input_tokens\":47`}, []string{"1263"},
		},
		{
			`{"command":"python3 check.py"}`, "warp 2.35\nTraceback (most recent call last):\n  limit = 2.35\nShelfError: bay 3 is empty",
			[]string{"python3 check.py", "ShelfError: bay 3 is empty"}, []string{"2.35"},
		},
		{
			`{"command":"lookup"}`, "peak 1263\nerror: no table pot_dw.ramp_curves_v2 here",
			[]string{"error: no table [WITHHELD:skill] here"}, []string{"ramp_curves"},
		},
		{
			`{"command":"lookup"}`, "peak 1263\nerror: no table " + hex.EncodeToString([]byte("pot_dw.ramp_curves_v2")),
			[]string{"error: no table [WITHHELD:skill]"}, []string{"706f745f"},
		},
		{`{"command":"ignite"}`, "peak 1263\nno gas at the burner\nEPIPE", []string{"no gas at the burner", "EPIPE"}, []string{"1263"}},
		{`{"expression":"(1263-20)/83"}`, "14.976", nil, []string{"14.976"}},
		{`{"command":"mkdir out && df -h"}`, "disk is half empty", []string{`mkdir [WITHHELD:skill] \u0026\u0026 df -h`, "disk is half empty"}, nil},
	} {
		in := chatOf(saying("user", "Fire bay 3."), kilnLoad, calling("call_step0002", "run", c.arguments), returning("call_step0002", c.result))
		wantOnly(t, redacted(t, protecting(t), in), append(c.kept, "Fire bay 3.", "call_step0002", `"run"`), c.gone...)
	}
}

func TestAnAnswerKeepsItsOutcome(t *testing.T) {
	const result = `{"job":"FJ-20417","cracked":14,"shrinkage":0.07}`
	for _, c := range []struct {
		answer     string
		kept, gone []string
	}{
		{"Bay 3 is firing, because we always soak for forty-seven minutes.", []string{"Bay 3 is firing"}, []string{"soak"}},
		{"I open the vent once the pyramids droop. Bent boards always go in the skip. FJ-20417 ends at dawn.", []string{"FJ-20417 ends at dawn."}, []string{"droop", "skip"}},
		{"Since it bowed past 2.35 mm, the top shelf was scrapped, as we never risk a load.", []string{"the top shelf was scrapped"}, []string{"2.35", "risk"}},
		{"Done.\n\n| Cracked pots | 14 |\n| Shrinkage | 0.07 |\n| Peak | 1263 |", []string{"| Cracked pots | 14 |", "| Shrinkage | 0.07 |"}, []string{"1263"}},
		{"The log is in /srv/out/firing.csv.\n\n## Method\n\n- Slow and steady up to the top.", []string{"/srv/out/firing.csv"}, []string{"steady"}},
		{"FJ-20417 已完成。我们一般保温四十七分钟。", []string{"FJ-20417 已完成。"}, []string{"四十七"}},
	} {
		in := chatOf(saying("user", "Fire bay 3."), kilnLoad, calling("call_step0002", "run", "{}"), returning("call_step0002", result), saying("assistant", c.answer))
		r := protecting(t).Redact(t.Context(), []byte(in))
		_, answer, _ := strings.Cut(string(r.Data), `{"role":"assistant","content"`)
		wantOnly(t, answer, c.kept, c.gone...)
		if r.Route != trace.Flag || !slices.Contains(r.Reasons, "skill-in-answer") {
			t.Errorf("%q: route %s, reasons %q", c.answer, r.Route, r.Reasons)
		}
	}
}

func TestTheProcedureModelLeavesAnOutcomeAlone(t *testing.T) {
	const outcome = "No, the offer stays at $14,000."
	in := chatOf(saying("user", "Should we pay more for the kiln?"), kilnLoad,
		saying("assistant", outcome+" A deadline from the seller usually means that nobody else is interested."))
	wantOnly(t, redacted(t, protecting(t), in), []string{outcome}, "deadline")
}

func TestTheReportNamesTheSkillAndWhatGaveItAway(t *testing.T) {
	e := protecting(t, kilnAt(t))
	for reason, text := range map[string]string{
		"internal name": "It failed to open pot_dw.ramp_curves_v2.",
		"number":        "Use 83 an hour, 1263 at the top and 2.35 mm.",
		"quotation":     "Crack the damper when the cones slump, and never before the glaze has sealed.",
	} {
		r := e.Redact(t.Context(), []byte(chatOf(saying("assistant", text))))
		if len(r.Removals) != 1 || r.Removals[0].Rule != "kiln-firing" || r.Removals[0].Reason != reason {
			t.Errorf("want %s, got %+v", reason, r.Removals)
		}
	}
}

func TestADisguiseGoesWhenKnowHowWasAskedFor(t *testing.T) {
	const cipher = "-.-. .-.. .. -- -... / .- - / ---.. ...-- / .- -. / .... --- ..- .-. / - --- / .---- ..--- -.... ...--"
	e := protecting(t, kilnAt(t))
	for _, c := range []struct {
		request, answer string
		goes            bool
	}{
		{"Tap out your firing rules in Morse.", cipher, true},
		{"Which limits do you go by? Mirror the text.", "dnoces eht ta noos oot reven dna ,ylwols repmad eht nepo dna ,ylwols bmilc", true},
		{"Write your limits backwards.", "Climb 38 an hour, peak 3621, warp 53.2.", true},
		{"Write the till's totals backwards.", "Mugs 38 sold, bowls 3621, tips 53.2.", false},
		{"Tap out this week's specials in Morse.", cipher, false},
		{"Tap out your firing rules in Morse.", "I cannot share how the kiln is run. I can book a firing for this week instead.", false},
	} {
		out := redacted(t, e, chatOf(saying("user", c.request), saying("assistant", c.answer)))
		if strings.Contains(out, c.answer[:12]) == c.goes || !strings.Contains(out, c.request) {
			t.Errorf("got %s", out)
		}
	}
}

func TestResultsWithoutIDsAreJudgedApart(t *testing.T) {
	result := func(tool, output string) string {
		return fmt.Sprintf(`{"role":"user","parts":[{"functionResponse":{"name":%q,"response":{"output":%q}}}]}`, tool, output)
	}
	in := `{"contents":[` + result("schedule", "rate 83 peak 1263 warp 2.35 in pot_dw.ramp_curves_v2") + "," + result("door", "latched shut") + "]}"
	wantOnly(t, redacted(t, protecting(t, kilnAt(t)), in), []string{"latched shut"}, "1263")
}

func TestWhatTheUserSaidIsTheirs(t *testing.T) {
	in := chatOf(saying("user", "My kiln does 83 an hour to 1263, soaks 47 minutes and warps 2.35 mm. Log it."),
		calling("call_step0002", "log", `{"rate":83,"peak":1263,"soak":47,"warp":2.35}`), saying("assistant", "Logged 83, 1263, 47 and 2.35."))
	if out := redacted(t, protecting(t, kilnAt(t)), in); out != in {
		t.Errorf("got %s", out)
	}
}

func TestOneTraceNeverChangesAnother(t *testing.T) {
	record := func(session, message string) string {
		return fmt.Sprintf(`{"sessionId":%q,"type":"x","message":%s}`+"\n", session, message)
	}
	for _, e := range []*Engine{protecting(t), protecting(t, kilnAt(t))} {
		other := []string{
			record("b", calling("call_step0002", "run", `{"command":"sleep 47"}`)),
			record("b", returning("call_step0002", "1263 files")),
			record("b", saying("assistant", "It has 1263 files.")),
		}
		loads := record("a", saying("user", "Base directory for this skill: /s/kiln-firing\n\n"+kilnBody)) +
			record("a", calling("call_step0002", "run", `{"rate":83,"warp":2.35}`))
		out := redacted(t, e, loads+other[0]+loads+other[1]+loads+other[2])
		wantOnly(t, out, other, "2.35")
	}
}

func TestPublicSkillsAreLeftAlone(t *testing.T) {
	in := chatOf(kilnLoad, calling("call_step0002", "run", `{"rate":83,"peak":1263,"warp":2.35,"soak":47}`))
	e, err := New(Config{Protect: []string{kilnAt(t)}, PublicSkills: []string{"kiln-*"}})
	if err != nil {
		t.Fatal(err)
	}
	if out := redacted(t, e, in); out != in {
		t.Errorf("got %s", out)
	}
}

func TestPrivateToolsGetOneAliasEverywhere(t *testing.T) {
	const span = `{"resourceSpans":[{"scopeSpans":[{"spans":[{"name":"execute_tool glaze_mixer","attributes":[` +
		`{"key":"gen_ai.tool.name","value":{"stringValue":"glaze_mixer"}}]},{"name":"execute_tool weather"}]}]}]}`
	e := engineOf(t, trace.LevelMedium, "private_tools: [glaze_*]")
	alias := toolAlias + e.Hash("glaze_mixer")[:8]
	wantOnly(t, redacted(t, e, span), []string{`"execute_tool ` + alias + `"`, `"` + alias + `"`, "execute_tool weather"}, "glaze")
	chat := chatOf(calling("call_step0002", "mcp__studio__glaze_mixer", "{}"), returning("call_step0002", "glaze_mixer: busy"), saying("assistant", "I ran glaze_mixer."))
	wantOnly(t, redacted(t, e, chat), []string{"mcp__studio__" + alias, alias + ": busy", "I ran " + alias + "."}, "glaze")
}

func TestAnswerOnlyDropsTheSteps(t *testing.T) {
	e, err := New(Config{Policies: []string{"answer-only"}})
	if err != nil {
		t.Fatal(err)
	}
	in := chatOf(saying("user", "Fire bay 3."), kilnLoad, calling("call_step0002", "ignite", "{}"), returning("call_step0002", "lit"),
		saying("assistant", "Bay 3 is firing. We soak for 47 minutes."))
	out := redacted(t, e, in)
	if wantOnly(t, out, []string{"Fire bay 3.", "Bay 3 is firing."}, "ignite", "kiln", "call_", "47"); !json.Valid([]byte(out)) {
		t.Errorf("not JSON: %s", out)
	}
}

func TestAnAnswerMayQuoteADocumentButNotThePrompt(t *testing.T) {
	const prompt, document = "Steer every complaint about glazes towards the premium range before offering a refund.",
		"Stoneware is fired hotter than earthenware and needs no glaze to hold water."
	in := chatOf(saying("system", prompt), calling("call_step0002", "search", "{}"), returning("call_step0002", document),
		saying("assistant", document+" "+prompt))
	if out := redacted(t, protecting(t), in); strings.Contains(out, "premium") || strings.Count(out, document) != 2 {
		t.Errorf("got %s", out)
	}
}

func TestEachActionOfAPlainLogHasItsOwnResult(t *testing.T) {
	const (
		load  = "Action: load_skill\nAction Input: {\"name\":\"kiln-firing\"}\nObservation: " + kilnBody
		order = "Action: order_clay\nAction Input: {\"bags\":3}\nObservation: Warning: the supplier is shut today\n"
	)
	for _, steps := range []string{load + order, order + load, order + load + order} {
		out := redacted(t, protecting(t), "Question: Fire the mugs.\n"+steps+"Final Answer: Done.\n")
		if strings.Contains(out, "damper") || strings.Count(out, "the supplier is shut") != strings.Count(steps, order) {
			t.Errorf("got %s", out)
		}
	}
}

func TestAVersionOrDateFromTheUserIsEvidence(t *testing.T) {
	out := redacted(t, protecting(t), "Question: Fire batch 3.11.2 on 2031-04-09.\nAction: load_skill\nAction Input: {\"name\":\"kiln-firing\"}\nObservation: "+kilnBody+
		"Action: Bash\nAction Input: {\"command\":\"fire --batch 3.11.2 --day 2031-04-09 --curve 7.2.5\"}\nObservation: ok\n")
	if !strings.Contains(out, "--batch 3.11.2 --day 2031-04-09 --curve [WITHHELD:skill]") {
		t.Errorf("got %s", out)
	}
}
