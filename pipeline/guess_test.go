package pipeline

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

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
