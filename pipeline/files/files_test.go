package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/tidwall/gjson"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/pipeline/delivery"
)

func TestAnOversizeRecordComesInParts(t *testing.T) {
	const small = `{"n":1}` + "\n"
	line := `{"text":"` + strings.Repeat("x", pipeline.MaxRecord+3*partBytes) + "\"}\n"
	document := "{\n" + strings.Repeat(`  "text": "`+strings.Repeat("x", 1<<10)+"\",\n", 80<<10) + "  \"n\": 1\n}\n"
	for name, test := range map[string]struct {
		text, want string // r is a record, p a run of parts, and ! a refusal
		zipped     bool
	}{
		"a line, and a document": {small + line + document + small, "rp!p!r", false},
		"gzip, to the very end":  {small + line[:pipeline.MaxRecord+1], "rp!", true},
	} {
		t.Run(name, func(t *testing.T) {
			input := bytes.NewBufferString(test.text)
			if test.zipped {
				input.Reset()
				w := testkit.Must(gzip.NewWriterLevel(input, gzip.BestSpeed))
				testkit.Must(io.WriteString(w, "\ufeff"+test.text))
				testkit.Check(t, w.Close())
			}
			got, rest := "", test.text
			for source := newSource("-", input); ; {
				batch, err := source.Next(t.Context())
				if errors.Is(err, io.EOF) {
					break
				}
				testkit.Check(t, err)
				for _, m := range batch.Messages {
					switch {
					case m.Err != nil:
						got += "!"
					case m.Part == 1:
						got += "p"
					case m.Part == 0 && string(m.Data) == small:
						got += "r"
					}
					var ok bool
					if rest, ok = strings.CutPrefix(rest, string(m.Data)); !ok || len(m.Data) > partBytes {
						t.Fatalf("after %q came %d bytes that are not next", got, len(m.Data))
					}
				}
			}
			if got != test.want || rest != "" {
				t.Errorf("got %q, and %d bytes were lost", got, len(rest))
			}
		})
	}
}

func TestTheLedgerSaysWhereEachPolicyBegins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "out.jsonl")
	for _, policies := range [][]string{{"a", "a", "b"}, {"c"}} { // a reload, then a restart
		w := testkit.Must(Append(path))
		for _, policy := range policies {
			headers := []delivery.Header{{Name: delivery.PolicyHeader, Value: []byte(policy)}, {Name: delivery.LevelHeader, Value: []byte("low")}}
			testkit.Must(w.Publish(t.Context(), []delivery.Message{{Data: []byte(policy), Headers: headers}}))
		}
	}
	got := string(testkit.Must(os.ReadFile(path)))
	for line := range bytes.Lines(testkit.Must(os.ReadFile(Ledger(path)))) {
		got += fmt.Sprint(gjson.GetManyBytes(line, "offset", "policy", "level"))
	}
	if got != "a\na\nb\nc\n[0 a low][4 b low][6 c low]" {
		t.Errorf("got %q", got)
	}
}
