// Package shapes generates the inputs of the benchmarks. The same call gives the same bytes.
package shapes

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/traceveil/traceveil/internal/testkit"
)

// A Shape is a kind of input.
type Shape struct {
	Name   string
	record func(rng *rand.Rand, n int) string
}

// Records returns at least one record, and size bytes or a little more. Each ends in a newline.
func (s Shape) Records(size int) (records [][]byte) {
	for rng, total := rand.New(rand.NewPCG(1, 1)), 0; total == 0 || total < size; {
		record := []byte(s.record(rng, len(records)) + "\n")
		records, total = append(records, record), total+len(record)
	}
	return records
}

// Text returns the records as one file.
func (s Shape) Text(size int) []byte { return bytes.Join(s.Records(size), nil) }

// Chat is a request of 4 KB with its answer.
var Chat = Shape{"chat", func(rng *rand.Rand, n int) string {
	return fmt.Sprintf(`{"trace_id":"%032x","messages":[{"role":"system","content":%q},{"role":"user","content":%q},`+
		`{"role":"assistant","reasoning":%q,"content":%q}]}`, n, prose(rng, 2000), prose(rng, 200), prose(rng, 800), prose(rng, 800))
}}

// Source is 4 KB of Go's own source code as a tool's result: real text that does not repeat.
var Source = Shape{"source-code", func(_ *rand.Rand, n int) string {
	return fmt.Sprintf(`{"trace_id":"%032x","role":"tool","content":%s}`, 1+n/20, source(n))
}}

// Document is one indented conversation of 50 MB.
var Document = Shape{"50MB-document", func(rng *rand.Rand, _ int) string {
	var text strings.Builder
	for n := 0; text.Len() < 50e6; n++ {
		fmt.Fprintf(&text, "  {\"role\": \"assistant\", \"content\": %q},\n  {\"role\": \"tool\", \"content\": %s},\n", prose(rng, 300), source(n))
	}
	return "{\"messages\": [\n" + text.String() + "  {\"role\": \"assistant\", \"content\": \"Done.\"}\n]}"
}}

// All lists every shape.
var All = []Shape{
	Chat,
	Source,
	{"resent-history", func(_ *rand.Rand, n int) string { // conversations of 40 turns
		rng := rand.New(rand.NewPCG(uint64(n/40), 2))
		var text strings.Builder
		fmt.Fprintf(&text, `{"trace_id":"%032x","messages":[{"role":"system","content":%q}`, 1+n/40, prose(rng, 8000))
		for turn := range 1 + n%40 {
			fmt.Fprintf(&text, `,{"role":"assistant","content":%q},{"role":"tool","content":%s}`, prose(rng, 300), source(n/40*40+turn))
		}
		return text.String() + "]}"
	}},
	{"tool-output", func(rng *rand.Rand, _ int) string {
		return fmt.Sprintf(`{"role":"tool","content":%q}`, prose(rng, 200<<10))
	}},
	Document,
	{"json-log", func(rng *rand.Rand, n int) string {
		return fmt.Sprintf(`{"time":"2027-01-02T10:00:00Z","level":"info","trace_id":"%032x","msg":%q}`, n, prose(rng, 30))
	}},
	{"plain-log", func(rng *rand.Rand, n int) string {
		return fmt.Sprintf("2027-01-02T10:00:00Z INFO worker-%d handled %x in %dms", n%7, rng.Uint64(), rng.IntN(900))
	}},
	{"deltas", func(rng *rand.Rand, n int) string {
		finish := map[bool]string{true: `"stop"`, false: "null"}[n%200 == 199]
		return fmt.Sprintf(`{"id":"%d","choices":[{"index":0,"delta":{"content":%q},"finish_reason":%s}]}`, n/200, prose(rng, 4), finish)
	}},
	{"image", func(_ *rand.Rand, n int) string {
		data := make([]byte, 300<<10)
		_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data)
		return `{"image_url":"data:image/png;base64,` + base64.StdEncoding.EncodeToString(data) + `"}`
	}},
	{"base64-text", func(rng *rand.Rand, _ int) string {
		return fmt.Sprintf(`{"role":"tool","content":%q}`, base64.StdEncoding.EncodeToString([]byte(prose(rng, 3000))))
	}},
	{"chinese", func(rng *rand.Rand, _ int) string {
		phrases := strings.Fields("请帮我 查询 订单 已经 发货， 这个文件 没有找到。 修改配置 之后 重新运行 测试 王先生 的问题")
		text := ""
		for range 300 {
			text += phrases[rng.IntN(len(phrases))]
		}
		return `{"role":"user","content":"` + text + `"}`
	}},
	{"dense-findings", func(rng *rand.Rand, _ int) string {
		return fmt.Sprintf(`{"role":"user","content":"u%d@example.org %s 86.12.%d.7"}`, rng.Uint32(), Token(rng), rng.IntN(250))
	}},
	// The slowest for their size that are known.
	{"tiny-mixed-lines", func(_ *rand.Rand, n int) string { return [...]string{`0:"a"`, "x"}[n%2] }},
	{"list-of-names", func(rng *rand.Rand, _ int) string {
		var text strings.Builder
		for text.Len() < 2<<20 {
			text.WriteString([]string{"Ann ", "Eva ", "Li ", "Tom "}[rng.IntN(4)] + []string{"Lee, ", "Wu, ", "Kim, ", "Fox, "}[rng.IntN(4)])
		}
		return `{"role":"user","content":"` + text.String() + `"}`
	}},
	{"emails-as-keys", func(rng *rand.Rand, _ int) string {
		var text strings.Builder
		for text.Len() < 2<<20 {
			fmt.Fprintf(&text, `,"a%d@b.org":1`, rng.Uint32N(1e6))
		}
		return "{" + text.String()[1:] + "}"
	}},
}

var words = strings.Fields("the a of to and in is that it for file test build error value function returns config user request " +
	"parcel invoice changed missing because should update handler schema retry queue passed line")

// prose returns about size bytes of common words, in an order that no cache has seen.
func prose(rng *rand.Rand, size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(words[rng.IntN(len(words))])
		text.WriteString([]string{". ", ",\n", " ", " ", " ", " ", " ", " "}[rng.IntN(8)])
	}
	return text.String()
}

// Token returns a made-up GitHub token.
func Token(rng *rand.Rand) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	token := []byte("gh" + "p_")
	for i := range 36 {
		token = append(token, alphabet[(i%3)*26+rng.IntN(10)])
	}
	return string(token)
}

// GoSource returns the source code of the Go release in use, of about 100 MB.
var GoSource = sync.OnceValue(func() (text []byte) {
	root := strings.TrimSpace(string(testkit.Must(exec.Command("go", "env", "GOROOT").Output())))
	err := filepath.WalkDir(root+"/src/", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".go") {
			text = append(text, testkit.Must(os.ReadFile(path))...)
		}
		return err
	})
	return testkit.Must(text, err)
})

// source returns the n-th piece of [GoSource] as a JSON string.
func source(n int) []byte {
	const size = 3600
	at := n * size % (len(GoSource()) - size)
	return testkit.Must(json.Marshal(string(GoSource()[at : at+size])))
}
