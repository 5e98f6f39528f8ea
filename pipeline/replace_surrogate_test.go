package pipeline_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/pipeline"
)

func TestSurrogateAndBlurActions(t *testing.T) {
	policy := filepath.Join(t.TempDir(), "mine.rego")
	if err := os.WriteFile(policy, []byte(`package traceveil.custom
action := "surrogate" if input.finding.kind in {"name", "email", "ssn"}
action := "blur" if input.finding.kind == "salary"`), 0o600); err != nil {
		t.Fatal(err)
	}
	redact := func(key, traceID, text string) string {
		engine, err := pipeline.New(pipeline.Config{Policies: []string{policy}, Key: []byte(key)})
		if err != nil {
			t.Fatal(err)
		}
		record := `{"trace_id":"` + traceID + `","role":"user","content":"` + text + `"}`
		_, content, _ := strings.Cut(string(engine.Redact(t.Context(), []byte(record)).Data), `"content":"`)
		return strings.TrimSuffix(content, `"}`)
	}
	const key, text = "sixteen bytes or more", "I am Margaret Thompson, mt@firm.org, SSN 219-09-9999, and my salary is $87,431."
	got := redact(key, "one", text)
	match := regexp.MustCompile(`^I am \w+ (\w+), \w+@\w+\.example, SSN \[REDACTED:ssn\], and my salary is \$87,000\.$`).FindStringSubmatch(got)
	if match == nil || strings.Contains(got, "Thompson") || strings.Contains(got, "Margaret") {
		t.Fatal(got)
	}
	if later := redact(key, "one", "Thank Mrs. Thompson for me."); later != "Thank Mrs. "+match[1]+" for me." {
		t.Errorf("a later record of the trace: %s", later)
	}
	if redact(key, "two", text) == got {
		t.Error("another trace got the same surrogates")
	}
	if keyless := redact("", "one", text); !strings.HasPrefix(keyless, "I am [REDACTED:name], [REDACTED:email]") {
		t.Errorf("without a key: %s", keyless)
	}
}
