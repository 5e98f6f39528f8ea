package gate

import (
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/gateway"
	"github.com/traceveil/traceveil/pipeline"
)

const askWithDocument = `"input":{"model":"m","messages":[{"role":"user","content":"Any news?"}],"documents":[{"id":"d-1","text":"The mill is sold to Quorn.","acl":["board"]}]}`

func TestGatewayCases(t *testing.T) {
	s := subject(pipeline.Config{})
	s.Gateway = gateway.Config{
		RequestsPerMinute: 1,
		Callers:           []gateway.Account{{Caller: gateway.Caller{Name: "ada", Groups: []string{"board"}}, TokenEnv: "NOT_SET_ANYWHERE"}},
	}
	const stream = `data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\"so\"}}]}\n\ndata: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\"ld\"},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n`
	for expects, want := range map[string]string{
		`"gateway":{"caller":{"name":"ada"},"sent":["is sold"]},"kept":["is sold"]`:   "",
		`"gateway":{"caller":{"name":"bo"},"unsent":["is sold"]},"gone":["is sold"]`:  "",
		`"gateway":{"refusal":"invalid_api_key"}`:                                     "",
		`"gateway":{"caller":{"name":"ada"},"unsent":["is sold"]},"gone":["is sold"]`: "leaked gone[0], unsent[0] (in the model's input)",
		`"gateway":{"caller":{"name":"bo"},"sent":["mill"]}`:                          `lost "mill" (in the model's input)`,
		`"gateway":{"caller":{"name":"bo"},"refusal":"no_source"}`:                    "leaked a request that must be refused with no_source",
		`"gateway":{"caller":{"name":"bo"},"flags":["citation"]}`:                     "leaked a request that must be flagged with citation",
		`"gateway":{},"gone":["is sold"]`:                                             "broken: the gateway refused it with invalid_api_key",
		`"gateway":{"caller":{"name":"bo"},"reply":"` + stream + `"},"gone":["sold"]`: "leaked gone[0]",
	} {
		line := `,` + askWithDocument + `,` + expects + "}\n"
		report := mustRun(t, Options{Subject: s, Cases: loaded(t, `{"id":"a"`+line+`{"id":"b"`+line), Replay: true})
		if got := report.Cases[0].Faults(); got != want || report.Cases[1].Faults() != want {
			t.Errorf("%s: got %q, want %q both times", expects, got, want)
		}
		if strings.Contains(allReports(t, report), "Quorn") {
			t.Errorf("%s: a report holds the document", expects)
		}
	}
}
