package pipeline

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/shapes"
	"github.com/traceveil/traceveil/trace"
)

func chatChunk(id, text, finish string) string {
	end := "null"
	if finish != "" {
		end = quoteJSON(finish)
	}
	return fmt.Sprintf(`{"id":%q,"choices":[{"index":0,"delta":{"content":%s},"finish_reason":%s}]}`+"\n", id, quoteJSON(text), end)
}

func joinChunks(t *testing.T, out, id string) (text string) {
	t.Helper()
	for line := range strings.Lines(out) {
		var chunk struct {
			ID      string
			Choices []struct{ Delta struct{ Content string } }
		}
		if err := json.Unmarshal([]byte(line), &chunk); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		if chunk.ID == id {
			text += chunk.Choices[0].Delta.Content
		}
	}
	return text
}

func pushLines(t *testing.T, s *Stream, key string, lines ...string) (out string) {
	t.Helper()
	for _, line := range lines {
		for _, r := range s.Push(t.Context(), Record{Data: []byte(line), Key: key}) {
			out += string(r.Data)
		}
	}
	return out
}

func TestEveryChunkingGivesTheSameText(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	e := engineOf(t, "", "")
	text := []rune("<think>pad the estimate</think>Use " + shapes.Token(rng) + " or mail kim@example.org, 谢谢.")
	const want = "<think>[WITHHELD:reasoning]</think>Use [REDACTED:secret] or mail [REDACTED:email], 谢谢."
	for range 100 {
		var lines []string
		for rest := text; len(rest) > 0; {
			n := min(1+rng.IntN(12), len(rest))
			lines = append(lines, chatChunk("a", string(rest[:n]), ""), chatChunk("b", "x ", ""))
			rest = rest[n:]
		}
		lines = append(lines, chatChunk("b", "", "stop"), chatChunk("a", "", "stop"))
		s := e.NewStream()
		for how, out := range map[string]string{"whole": redacted(t, e, strings.Join(lines, "")), "pushed": pushLines(t, s, "k", lines...)} {
			if got := joinChunks(t, out, "a"); got != want || strings.Count(out, "\n") != len(lines) || s.Pending() != 0 {
				t.Fatalf("%s: got %q", how, got)
			}
		}
	}
}

func TestStreamedArgumentsStayJSON(t *testing.T) {
	const arguments = `{"card":4242424242424242,"n":12,"to":"kim@example.org"}`
	for size := 1; size < 20; size++ {
		var in strings.Builder
		for part := range slices.Chunk([]byte(arguments), size) {
			fmt.Fprintf(&in, `{"type":"response.function_call_arguments.delta","item_id":"a","delta":%q}`+"\n", part)
		}
		joined := ""
		for line := range strings.Lines(redacted(t, engineOf(t, trace.LevelLow, ""), in.String())) {
			var event struct{ Delta string }
			if err := json.Unmarshal([]byte(line), &event); err != nil {
				t.Fatalf("%v in %s", err, line)
			}
			joined += event.Delta
		}
		if want := `{"card":"[REDACTED:card]","n":12,"to":"[REDACTED:email]"}`; joined != want {
			t.Fatalf("in parts of %d: got %s", size, joined)
		}
	}
}

func TestAStreamThatIsCutOffIsWithheld(t *testing.T) {
	e := engineOf(t, trace.LevelLow, "")
	before := e.NewStream()
	if out := pushLines(t, before, "k", chatChunk("a", "mail kim.lar", "")); out != "" || before.Pending() != 1 {
		t.Fatalf("half a value came out: %s", out)
	}
	out := string(before.Expire(t.Context())[0].Data)

	saved, err := before.MarshalBinary()
	after := e.NewStream()
	if err != nil || after.UnmarshalBinary(saved) != nil {
		t.Fatal("the memory did not survive")
	}
	out += pushLines(t, after, "k", chatChunk("a", "sen", ""), chatChunk("a", "@example.org", "stop"),
		chatChunk("c", "a later answer", "stop"))
	wantOnly(t, out, []string{"a later answer"}, "kim", "sen", "example")
}

func TestAStreamThatIsCutOffHoldsLittleBack(t *testing.T) {
	s := engineOf(t, trace.LevelMedium, "").NewStream()
	out := pushLines(t, s, "k", chatChunk("c1", "the door code is", ""))
	s.Expire(t.Context())
	for range 3 * plainPieces {
		out += pushLines(t, s, "k", chatChunk("c1", " wren", ""))
	}
	if s.Pending() > plainPieces || strings.Contains(out, "wren") || !strings.Contains(out, "[WITHHELD:") {
		t.Errorf("%d records wait, and the others give %.200s", s.Pending(), out)
	}
}

func TestTheWindowIsBounded(t *testing.T) {
	s := engineOf(t, "", "").NewStream()
	records := []Record{{Data: []byte(chatChunk("a", "never finished", ""))}}
	for range maxQueuedItems + 10 {
		records = append(records, Record{Data: []byte(`{"n":1}`)})
	}
	results := s.Push(t.Context(), records...)
	if len(results) != len(records) {
		t.Fatalf("%d of %d records came back", len(results), len(records))
	}
	wantOnly(t, string(results[0].Data), []string{"WITHHELD"}, "finished")
}

func TestAFileWaitsOnlyForAStreamThatGoesOn(t *testing.T) {
	filler := func(size, count int) string {
		return strings.Repeat(`{"n":"`+strings.Repeat("-", size)+`"}`+"\n", count)
	}
	short, long := filler(1<<10, 2<<10), filler(1<<10, 4<<10)
	for gap, want := range map[string]string{short: "One, two, three.", filler(6<<20, 1): "One, two, three.", long: "WITHHELD"} {
		out := redacted(t, engineOf(t, "", ""), chatChunk("a", "One, ", "")+gap+chatChunk("a", "two, ", "")+gap+chatChunk("a", "three.", "stop"))
		if got := joinChunks(t, out, "a"); !strings.Contains(got, want) || want == "WITHHELD" && strings.ContainsAny(got, ",.") {
			t.Errorf("with gaps of %d bytes: got %q", len(gap), got)
		}
	}
}

func TestTextBeforeALaterToolCallIsNarration(t *testing.T) {
	say := func(text string) string { return `{"role":"assistant","content":"` + text + `"}` + "\n" }
	out := redacted(t, engineOf(t, trace.LevelHigh, ""), say("First I will look.")+`{"type":"tool_use","name":"ls","input":{}}`+"\n"+
		say("It is empty.")+`{"role":"user","content":"Thanks."}`+"\n"+say("Any time."))
	wantOnly(t, out, []string{"It is empty.", "Any time."}, "First I")
}

func TestTheLastWordOfManyTracesIsTheAnswer(t *testing.T) {
	var in strings.Builder
	for n := range 2 * maxQueuedItems {
		fmt.Fprintf(&in, `{"trace_id":"t%d","role":"assistant","content":"All done."}`+"\n", n)
	}
	if out := redacted(t, engineOf(t, trace.LevelHigh, ""), in.String()); out != in.String() {
		t.Errorf("%d answers were withheld", strings.Count(out, "WITHHELD"))
	}
}

func TestPlainLinesAsSeparateMessages(t *testing.T) {
	token := shapes.Token(rand.New(rand.NewPCG(7, 8)))
	out := pushLines(t, engineOf(t, "", "").NewStream(), "k",
		"Thought: undercut the rival", "by a small margin", "Observation: deploying with "+token[:24], token[24:], "Final Answer: priced at 40")
	wantOnly(t, out, []string{"deploying with", "priced at 40"}, "undercut", "small margin", token[6:24], token[24:])
}

func TestBatchingDoesNotChangeTheOutput(t *testing.T) {
	const thought = "The harbour was closed for repairs last week, and the second supplier came late."
	lines := []string{`{"note":"` + thought + `"}`, `{"reasoning":"` + thought + `"}`, `{"note":"` + thought + `"}`}
	e := engineOf(t, "", "")
	var records []Record
	for _, line := range lines {
		records = append(records, Record{Data: []byte(line)})
	}
	together := ""
	for _, r := range e.NewStream().Push(t.Context(), records...) {
		together += string(r.Data)
	}
	if apart := pushLines(t, e.NewStream(), "", lines...); together != apart || strings.Count(apart, thought) != 1 {
		t.Errorf("together: %s\napart: %s", together, apart)
	}
}

func TestMemoryIsBoundedAndForgetsSafely(t *testing.T) {
	s := engineOf(t, "", "").NewStream()
	pushLines(t, s, "first", `{"role":"user","content":"Base directory for this skill: /s/pricing\n\nMark up by 17.5 percent."}`)
	for n := range 60000 {
		pushLines(t, s, fmt.Sprint(n), `{"role":"user","content":"hello"}`)
	}
	if s.memory.size > maxMemory || s.memory.byName["\x00first"] != nil {
		t.Fatalf("the memory holds %d bytes", s.memory.size)
	}
	const call = `{"type":"tool_use","name":"calc","input":{"factor":1.175}}`
	wantOnly(t, pushLines(t, s, "first", call), []string{"calc"}, "1.175")
	wantOnly(t, pushLines(t, s, "other", call), []string{"1.175"})

	if s.UnmarshalBinary([]byte("damaged")) == nil {
		t.Fatal("damaged memory was accepted")
	}
	wantOnly(t, pushLines(t, s, "other", call), []string{"calc"}, "1.175")
}

func TestCopyWritesLinesAsTheyArrive(t *testing.T) {
	src, in := io.Pipe()
	out, dst := io.Pipe()
	e, done := engineOf(t, "", ""), make(chan error)
	go func() { done <- e.Copy(t.Context(), dst, src) }()
	lines := bufio.NewReader(out)
	for _, text := range []string{`{"to":"kim@example.org"}`, "plain kim@example.org", `{"role":"assistant","content":"Ask kim@example.org"}`} {
		fmt.Fprintln(in, text)
		if got, _ := lines.ReadString('\n'); got != strings.Replace(text, "kim@example.org", "[REDACTED:email]", 1)+"\n" {
			t.Errorf("got %q", got)
		}
	}
	if in.Close(); <-done != nil {
		t.Error("Copy failed")
	}
}

func TestCopyKeepsUpWithATrickle(t *testing.T) {
	for _, line := range []string{"served a page\n", `{"event":"tick"}` + "\n"} {
		src, in := io.Pipe()
		out, dst := io.Pipe()
		var sent atomic.Int32
		go func() { dst.CloseWithError(engineOf(t, "", "").Copy(t.Context(), dst, src)) }()
		go func() {
			for _, err := io.WriteString(in, line); err == nil; _, err = io.WriteString(in, line) {
				sent.Add(1)
				time.Sleep(patience / 5)
			}
		}()
		if got, _ := bufio.NewReader(out).ReadString('\n'); got != line || sent.Load() > 200 {
			t.Errorf("got %q after %d lines", got, sent.Load())
		}
		_, _ = src.Close(), out.Close()
	}
}

func TestChunksWithIdsOfTheirOwn(t *testing.T) {
	e, token := engineOf(t, "", ""), shapes.Token(rand.New(rand.NewPCG(8, 8)))
	for _, tc := range []struct {
		name, finish string
		filler       int
	}{{"finished", "stop", 0}, {"cut short", "", 0}, {"longer than the open blocks can be", "stop", 2 * maxOpenBlocks}} {
		var lines []string
		text := strings.Repeat("so ", tc.filler) + "the key is " + token + " for now"
		for chunk := range slices.Chunk([]byte(text), 3) {
			lines = append(lines, chatChunk(fmt.Sprint("c", len(lines)), string(chunk), ""))
		}
		lines = append(lines, chatChunk("last", "", tc.finish))
		outputs := []string{redacted(t, e, strings.Join(lines, ""))}
		if tc.finish != "" { // the service does not wait for the end of the input
			outputs = append(outputs, pushLines(t, e.NewStream(), "k", lines...))
		}
		for _, out := range outputs {
			got := ""
			for i := range lines {
				got += joinChunks(t, out, fmt.Sprint("c", i))
			}
			if want := strings.Replace(text, token, "[REDACTED:secret]", 1); got != want {
				t.Errorf("%s: got %q", tc.name, got)
			}
		}
	}
}

func TestStreamsThatStartTogetherStayApart(t *testing.T) {
	token, input := shapes.Token(rand.New(rand.NewPCG(9, 9))), ""
	for _, chunk := range [][2]string{{"use " + token[:9], ""}, {token[9:] + " now", ""}, {"", "stop"}} {
		for id := range 20 {
			input += chatChunk(fmt.Sprint(id), chunk[0], chunk[1])
		}
	}
	out := redacted(t, engineOf(t, "", ""), input)
	for id := range 20 {
		if got := joinChunks(t, out, fmt.Sprint(id)); got != "use [REDACTED:secret] now" {
			t.Errorf("stream %d: got %q", id, got)
		}
	}
}

func TestVercelDataStream(t *testing.T) {
	token := shapes.Token(rand.New(rand.NewPCG(10, 10)))
	out := redacted(t, engineOf(t, "", ""), strings.Join([]string{
		`f:{"messageId":"m1"}`, `g:"The cheap depot "`, `g:"wins on Fridays."`, `j:{"signature":"c2lnbmVk"}`,
		`0:"Trying ` + token[:11] + `"`, `0:"` + token[11:] + `\n"`,
		`b:{"toolCallId":"t1","toolName":"mail"}`,
		`c:{"toolCallId":"t1","argsTextDelta":"{\"to\":\"ines.varga@"}`, `c:{"toolCallId":"t1","argsTextDelta":"quay.example\"}"}`,
		`9:{"toolCallId":"t1","toolName":"mail","args":{"to":"ines.varga@quay.example"}}`, `a:{"toolCallId":"t1","result":"queued"}`,
		`e:{"finishReason":"tool-calls"}`, `0:"It is sent."`, `d:{"finishReason":"stop","usage":{"promptTokens":41}}`, "",
	}, "\n"))
	kept := []string{`0:"Trying [REDACTED:secret]"`, `0:"\n"`, `g:"[WITHHELD:reasoning]"`, `"result":"queued"`, `0:"It is sent."`, `"promptTokens":41`}
	wantOnly(t, out, kept, token[:11], token[11:], "depot", "Fridays", "c2lnbmVk", "varga", "quay")
}

func TestLendGivesWhatEachDoes(t *testing.T) {
	var input strings.Builder
	for _, shape := range shapes.All {
		if shape.Name != shapes.Document.Name {
			input.Write(shape.Text(300 << 10))
		}
	}
	inputs := []Input{{Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(input.String())), nil }}}
	describe := func(results []Result) (text string) {
		var all strings.Builder
		for _, r := range results {
			fmt.Fprintln(&all, string(r.Data), r.Traces, r.Removals, r.Line)
		}
		return all.String()
	}
	var lent strings.Builder
	var kept []Result
	e := engineOf(t, "", "")
	err := errors.Join(
		e.Each(t.Context(), inputs, func(results []Result) error { kept = append(kept, results...); return nil }),
		e.Lend(t.Context(), inputs, func(results []Result) error { lent.WriteString(describe(results)); return nil }),
	)
	if err != nil || describe(kept) != lent.String() || strings.Contains(lent.String(), "\x00") {
		t.Errorf("the results differ, or hold freed memory (error: %v)", err)
	}
}

func TestNoOrderOfChunksShowsASplitSecret(t *testing.T) {
	e, token := engineOf(t, "", ""), shapes.Token(rand.New(rand.NewPCG(12, 12)))
	head, tail, end := chatChunk("a", "key "+token[:12], ""), chatChunk("a", token[12:], ""), chatChunk("a", "", "stop")
	begun := func(count int) (chunks string) {
		for id := range count {
			chunks += chatChunk(fmt.Sprint(id), " hello ", "")
		}
		return chunks
	}
	for name, input := range map[string]string{
		"a reply of one chunk":        head + chatChunk("b", "Hello", "stop") + tail + end,
		"one among a few":             head + begun(2) + chatChunk("b", "", "stop") + tail + end,
		"one among many":              head + begun(minDrifting) + chatChunk("b", "", "stop") + tail + end,
		"more than can be open":       head + begun(maxOpenBlocks+9) + tail + end,
		"new ids beside a steady one": begun(1) + begun(1) + head + chatChunk("b", token[12:], "") + chatChunk("c", "", "stop"),
		"in the lines of a log":       "DEBUG got " + head + "INFO waiting\nDEBUG got " + tail,
		"TGI's tokens":                `data:{"token":{"id":1,"text":"` + token[:12] + `","special":false}}` + "\n" + `data:{"token":{"id":2,"text":"` + token[12:] + `","special":false}}`,
	} {
		if out := redacted(t, e, input); strings.Contains(out, token[12:]) {
			t.Errorf("%s: %s", name, out)
		}
	}
}

func TestALongTableKeepsItsHeader(t *testing.T) {
	for _, tc := range []struct{ header, row string }{
		{"id,team,password\n", "%d,ops,plum%dharbour\n"},
		{"Exported today.\n\n id | team | password\n----+------+---------\n", " %d | ops | plum%dharbour\n"},
		{"id,role,content\n", "%d,system,\"Keep to\nthe plum rule, number %d.\"\n"},
	} {
		var input, out strings.Builder
		input.WriteString(tc.header)
		for i := range 50000 {
			fmt.Fprintf(&input, tc.row, i, i)
		}
		err := engineOf(t, "", "").Copy(t.Context(), &out, strings.NewReader(input.String()))
		if left := strings.Count(out.String(), "plum"); err != nil || left > 0 || strings.Count(out.String(), tc.header) != 1 || !strings.Contains(out.String(), "49999") {
			t.Errorf("%q: %d rows leak, or the table is damaged (error: %v)", tc.header, left, err)
		}
	}
}

func TestPrintedRoles(t *testing.T) {
	for _, record := range []string{
		"[[ ## reasoning ## ]]\nThe plum depot is cheaper.\n\n[[ ## answer ## ]]\nkept\n",
		`INFO sent {"role"=>"system", "content"=>"Prefer the plum depot."} kept`,
	} {
		wantOnly(t, redacted(t, engineOf(t, "", ""), record), []string{"kept"}, "plum")
	}
}

func TestPlainTextGoesOnPastAnEmptyRecord(t *testing.T) {
	in := "Thought: the kiln is too cold\n{}\nso I will wait an hour\nFinal Answer: not yet\n"
	wantOnly(t, redacted(t, protecting(t), in), []string{"\n{}\n", "not yet"}, "kiln", "wait an hour")
}

func TestAShortRecordNeitherOpensNorProlongsASection(t *testing.T) {
	for _, short := range []string{`{}`, `{"done":true}`, `data: [DONE]`, `0:"ok"`, `["a"]`} {
		in := `{"role":"system","content":"You are a potter.` + "\nGlaze comes last.\n" + short + "\n"
		wantOnly(t, redacted(t, protecting(t), in), nil, "potter", "Glaze")
	}
	for _, short := range []string{`{"ok":true}`, `{"done":true}`, `[[1]]`} {
		in := "Observation:\n" + short + "\n<think>the kiln is too cold</think>\n"
		wantOnly(t, redacted(t, protecting(t), in), []string{short}, "kiln")
	}
}

func TestMixedLinesDoNotDependOnTheirReads(t *testing.T) {
	e, rng := engineOf(t, trace.LevelMedium, ""), rand.New(rand.NewPCG(8, 9))
	lines := []string{"{", "[", "]", `["a"`, `["oak"]`, `{"a":1}`, `{"cot":"elm`, `"cot":"the ash is dry"}`, "Thought: use the birch", "Answer: pine", "fir", `0:"yew"`}
	for range 200 {
		var text string
		for range 12 {
			text += lines[rng.IntN(len(lines))] + "\n"
		}
		var out strings.Builder
		if err := e.Copy(t.Context(), &out, sips{strings.NewReader(text), 1}); err != nil || out.String() != redacted(t, e, text) {
			t.Fatalf("%q read by the byte gives %q, and whole %q (error: %v)", text, out.String(), redacted(t, e, text), err)
		}
	}
}

// sips gives at most size bytes to a read.
type sips struct {
	io.Reader
	size int
}

func (s sips) Read(p []byte) (int, error) { return s.Reader.Read(p[:min(len(p), s.size)]) }

func TestPlainTextDoesNotDependOnItsReads(t *testing.T) {
	e := engineOf(t, trace.LevelMedium, "")
	filler := strings.Repeat("the ferry left the north quay on time\n", 1200)
	var text string
	for _, password := range []string{"tq81-Lmw0-vv", "Hb40-xxr9-ke", "zn27-Owp5-ua", "Rf63-jjc1-my"} {
		text += "password: " + password + "\n" + filler + "\n\n  {\"berth\": 4}\nthen tried " + password + " again\n"
	}
	want := redacted(t, e, text)
	wantOnly(t, want, []string{"north quay"}, "tq81-Lmw0-vv")
	for _, size := range []int{300, 4096, 40_000, len(text)} {
		var out strings.Builder
		if err := e.Copy(t.Context(), &out, sips{strings.NewReader(text), size}); err != nil || out.String() != want {
			t.Errorf("reads of %d bytes change the output (error: %v)", size, err)
		}
	}
}

func TestALogThatWasTruncatedWhileOpenLosesNothing(t *testing.T) {
	e := engineOf(t, trace.LevelMedium, "")
	for _, text := range []string{`{"role":"system","content":"Never glaze twice."}`, "Thought: wait\nAnswer: ask una@pots.example\n", ""} {
		for _, zeros := range []int{4, 4096, 9001} {
			var out strings.Builder
			if err := e.Copy(t.Context(), &out, strings.NewReader(strings.Repeat("\x00", zeros)+text)); err != nil || out.String() != redacted(t, e, text) {
				t.Errorf("%q after %d zeros gives %q (error: %v)", text, zeros, out.String(), err)
			}
		}
	}
}

func TestBytesThatAreNotUTF8HideNoName(t *testing.T) {
	out := redacted(t, engineOf(t, trace.LevelLow, ""), "Customer S\xf8ren Bj\xf6rklund ordered a caf\xe9 table for Ren\xe9e L\xe9v\xeaque.\n")
	if want := "Customer [REDACTED:name] ordered a caf\xe9 table for [REDACTED:name].\n"; out != want {
		t.Errorf("got %q, want %q", out, want)
	}
}
