package pipeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/shapes"
)

func untypedDeltas() (deltas []string, hidden []string) {
	token := shapes.Token(rand.New(rand.NewPCG(11, 12)))
	deltas = []string{"Use", " the", " key", " " + token[:8], token[8:21], token[21:], "\n\n", "Pay", " with", " ", "4242", " ", "4242", " ", "4242", " ", "4242", " and", " tell", " rosa.v", "idal@ferry", ".example"}
	return deltas, []string{token[8:21], token[21:], "4242", "rosa", "ferry"}
}

func TestUntypedDeltasAreJoined(t *testing.T) {
	deltas, hidden := untypedDeltas()
	for name, layout := range map[string]string{
		"own key":          `{"piece":%[1]s}` + "\n",
		"twice a record":   `{"data":%[1]s,"delta":{"text":%[1]s}}` + "\n",
		"among heartbeats": `{"type":"item","content":%[1]s}` + "\n" + `{"type":"ping"}` + "\n",
		"bare events":      "event: data\ndata: %[1]s\n\n",
		"in a log record":  `{"level":"debug","sent":{"response":%[1]s}}` + "\n",
	} {
		input := ""
		for _, delta := range deltas {
			input += fmt.Sprintf(layout, quoteJSON(delta))
		}
		t.Run(name, func(t *testing.T) {
			wantOnly(t, redacted(t, engineOf(t, "", ""), input), []string{`"Use"`, `"Pay"`, `" tell"`, "[REDACTED:card]"}, hidden...)
		})
	}
}

func TestAServiceWaitsOnlyForAConvincingStream(t *testing.T) {
	deltas, hidden := untypedDeltas()
	s, out := engineOf(t, "", "").NewStream(), ""
	if got := pushLines(t, s, "log", `{"msg":"listening on "}`); got == "" {
		t.Error("one stray space held a record back")
	}
	for _, delta := range deltas {
		out += pushLines(t, s, "chat", `{"piece":`+quoteJSON(delta)+`}`)
	}
	for _, r := range s.Expire(t.Context()) {
		out += string(r.Data)
	}
	if s.Pending() > 0 || strings.Contains(out, "WITHHELD") {
		t.Errorf("a guess that was cut short cost records: %s", out)
	}
	wantOnly(t, out, []string{`"Pay"`, `" tell"`}, hidden...)
}

func TestWholeValuesAreNotJoined(t *testing.T) {
	input := `{"msg":"starting "}` + "\n" + strings.Repeat(`{"msg":"4242"}`+"\n", 40) + `{"msg":"mail ruben@quay.example"}` + "\n" + `{"msg":"done"}` + "\n"
	if out, want := redacted(t, engineOf(t, "", ""), input), strings.Replace(input, "ruben@quay.example", "[REDACTED:email]", 1); out != want {
		t.Errorf("got %s", out)
	}
}

// homeMade lays out a delta, which %[1]s stands for as a JSON string and %[2]s as it is.
var homeMade = map[string]string{
	"own key":         `{"bit":%[1]s}` + "\n",
	"with a counter":  `{"chat":"c-7","seq":3,"content":%[1]s}` + "\n",
	"in a log record": `{"level":"debug","sent":{"response":%[1]s}}` + "\n",
	"json events":     `data: {"text":%[1]s}` + "\n\n",
	"plain events":    "data: %[2]s\n\n",
	"named events":    "event: token\r\nid: 4\r\ndata: %[2]s\r\n\r\n",
	"among comments":  "data: %[2]s\n\n: ping\n\n",
	"no space":        "data:%[2]s\n\n",
	"no blank lines":  "data: %[2]s\n",
}

func laidOut(layout string, deltas []string) (records []string) {
	for _, delta := range deltas {
		records = append(records, fmt.Sprintf(layout, quoteJSON(delta), delta))
	}
	return records
}

func TestValuesBeforeTheFirstCue(t *testing.T) {
	e, token := engineOf(t, "", ""), shapes.Token(rand.New(rand.NewPCG(13, 14)))
	var tokens []string
	for part := range slices.Chunk([]byte(token), 4) {
		tokens = append(tokens, string(part))
	}
	for text, c := range map[string]struct{ deltas, kept, gone []string }{
		"a key":      {append(tokens, " is", " the", " key"), []string{"the", "[REDACTED:secret]"}, tokens[1 : len(tokens)-1]},
		"an address": {[]string{"rosa.v", "idal@ferry", ".example", " wrote", " back"}, []string{"wrote"}, []string{"rosa", "ferry"}},
		"a name":     {[]string{"Mrs", " Ros", "alind", " Okon", "kwo", " wrote", " back"}, []string{"wrote"}, []string{"alind", "kwo"}},
		"chinese":    {[]string{"邮箱", "是", "lan.q", "iu@ferry", ".example", "，电话", "139", "1234", "5678", "。"}, []string{"邮箱", "电话"}, []string{"lan.q", "ferry", "1234"}},
	} {
		for name, layout := range homeMade {
			t.Run(text+"/"+name, func(t *testing.T) {
				input := strings.Join(laidOut(layout, c.deltas), "")
				out := redacted(t, e, input)
				if wantOnly(t, out, c.kept, c.gone...); strings.Count(out, "\n") != strings.Count(input, "\n") {
					t.Errorf("lines were lost: %s", out)
				}
			})
		}
	}
}

func TestStreamsWithFewCues(t *testing.T) {
	for name, input := range map[string]string{
		"a telling key":      `{"chunk":"rosa.v"}` + "\n" + `{"chunk":"idal@ferry.example"}` + "\n",
		"one space":          `{"text":"rosa.v"}` + "\n" + `{"text":"idal@ferry.example"}` + "\n" + `{"text":" wrote"}` + "\n",
		"no punctuation":     `{"content":"请发"}` + "\n" + `{"content":"给rosa.v"}` + "\n" + `{"content":"idal@ferry.example"}` + "\n",
		"a list":             `{"bits":["rosa.v","idal@ferry.example"," wrote"," back"]}`,
		"long events":        "data: Please write today to rosa.v\n\ndata: idal@ferry.example about the delay\n\n",
		"events in a string": `{"url":"/chat","body":"data: rosa.v\n\ndata: idal@ferry\n\ndata: .example\n\ndata: [DONE]\n\n"}`,
		"events after a log": "INFO reading the reply\ndata: rosa.v\n\ndata: idal@ferry.example\n\nINFO closed\n",
	} {
		t.Run(name, func(t *testing.T) {
			wantOnly(t, redacted(t, engineOf(t, "", ""), input), []string{"[REDACTED:email]"}, "rosa", "idal", "ferry")
		})
	}
}

func TestPlainEventsKeepTheirShape(t *testing.T) {
	for input, want := range map[string]string{
		"data: Dear\ndata: rosa@fe\n\ndata: rry.example\ndata: Thanks\n\n":                             "data: Dear\ndata: [REDACTED:email]\n\ndata: \ndata: Thanks\n\n",
		"event: a\ndata: Dear\ndata: rosa@fe\n\nevent: b\ndata: idle\n\nevent: a\ndata: rry.example\n": "event: a\ndata: Dear\ndata: [REDACTED:email]\n\nevent: b\ndata: idle\n\nevent: a\ndata: \n",
		"data: ruben@quay.example\n\ndata: [DONE]\n\ndata: Hello\n\n":                                  "data: [REDACTED:email]\n\ndata: [DONE]\n\ndata: Hello\n\n",
		"data: <think>\n\ndata: pad\n\ndata:  it\n\ndata: </think>\n\ndata: Ten\n\n":                   "",
		"event: thinking\ndata: pad it\n\nevent: token\ndata: Ten\n\n":                                 "event: thinking\ndata: [WITHHELD:reasoning]\n\nevent: token\ndata: Ten\n\n",
	} {
		if out := redacted(t, engineOf(t, "", ""), input); want == "" {
			wantOnly(t, out, []string{"data: Ten"}, "pad")
		} else if out != want {
			t.Errorf("got %q, want %q", out, want)
		}
	}
}

func TestLookingBackCrossesBatches(t *testing.T) {
	e := engineOf(t, "", "")
	stream := strings.Join(laidOut(homeMade["own key"], []string{"rosa.v", "idal@ferry", ".example", " wrote", " back"}), "")
	for before := frame.MaxBatch - 5; before <= frame.MaxBatch; before++ {
		var out strings.Builder
		if err := e.Copy(t.Context(), &out, strings.NewReader(strings.Repeat(`{"n":1}`+"\n", before)+stream)); err != nil {
			t.Fatal(err)
		}
		wantOnly(t, strings.ReplaceAll(out.String(), `{"n":1}`+"\n", ""), []string{"wrote"}, "rosa", "ferry")
	}
}

func TestAServiceWaitsFromTheFirstSureDelta(t *testing.T) {
	deltas := []string{"rosa.v", "idal@ferry", ".example", " wrote"}
	for _, records := range [][]string{
		laidOut(homeMade["plain events"], deltas),
		laidOut(homeMade["named events"], deltas),
		laidOut(`{"piece":%[1]s}`, deltas),
		laidOut(`{"content":%[1]s}`, []string{"Ask", " rosa.v", "idal@ferry", ".example"}),
	} {
		s := engineOf(t, "", "").NewStream()
		out := pushLines(t, s, "chat", records...)
		for _, r := range s.Expire(t.Context()) {
			out += string(r.Data)
		}
		wantOnly(t, out, []string{"[REDACTED:email]"}, "rosa", "ferry", "WITHHELD")
	}
	s := engineOf(t, "", "").NewStream()
	if pushLines(t, s, "chat", "data: Hello\n\n", "data: [DONE]\n\n"); s.Pending() > 0 {
		t.Error("a stream that had ended was waited for")
	}
}

func TestLogsAreNoStreams(t *testing.T) {
	e := engineOf(t, "", "")
	for _, layout := range []string{
		`{"level":"info","msg":%[1]s}`, `{"time":"2027-01-02T10:00:00Z","message":%[1]s}`, `{"level":"info","text":%[1]s}`,
		`{"place":%[1]s,"step":"sync"}`, `{"user":"u-1","chunk":%[1]s}`, "INFO %[2]s", "data: %[2]s\nINFO read",
	} {
		s, input, want := e.NewStream(), "", ""
		for _, record := range laidOut(layout+"\n", []string{"ruben@quay.example", "done", "4242", "4242", "4242", "4242", "已连接 3 台。", "ok"}) {
			if pushLines(t, s, "log", record); s.Pending() > 0 {
				t.Errorf("waited for %s", record)
			}
			input, want = input+record, want+redacted(t, e, record)
		}
		if out := redacted(t, e, input); out != want {
			t.Errorf("got %s", out)
		}
	}
	for _, layout := range []string{`{"level":"info","text":%[1]s}`, `{"message":%[1]s}`, `{"place":%[1]s}`, "data: %[2]s rows were read"} {
		s := e.NewStream()
		if pushLines(t, s, "log", laidOut(layout, []string{"启动", "连接成功", "完成", "退出"})...); s.Pending() > 0 {
			t.Errorf("waited for %s", layout)
		}
	}
}

func TestAnyMixOfEventLinesKeepsItsLines(t *testing.T) {
	e, rng := engineOf(t, "", ""), rand.New(rand.NewPCG(15, 16))
	lines := []string{"", "", "data", "data:", "data: ", "data:x", "data: rosa@", "data: ferry.example", "data:  to", "data: [DONE]", `data: ":"`, "data: {",
		"event: a", "event: thinking", "event: end", "id: 1", ": ping", `{"text":" a"}`, `{"bit":"b"}`, `{"role":"user","content":"c"}`}
	for range 500 {
		input := ""
		for range 12 {
			input += lines[rng.IntN(len(lines))] + []string{"\n", "\n", "\r\n"}[rng.IntN(3)]
		}
		input = input[:len(input)-rng.IntN(3)]
		if out := redacted(t, e, input); strings.Count(out, "\n") != strings.Count(input, "\n") {
			t.Errorf("%q became %q", input, out)
		}
	}
}
