package pipeline

import (
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/trace"
)

// inventProse returns about size bytes of words that no cache has seen.
func inventProse(rng *rand.Rand, size int) string {
	words := strings.Fields("the a of to and in is that it for file test build error value function returns config user request " +
		"parcel invoice changed missing because should update handler schema retry queue passed line")
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(words[rng.IntN(len(words))])
		text.WriteString([]string{". ", ",\n", " ", " ", " ", " ", " ", " "}[rng.IntN(8)])
	}
	return text.String()
}

// shapesOfInput make the n-th record of each kind of input.
var shapesOfInput = map[string]func(rng *rand.Rand, n int) string{
	"chat": func(rng *rand.Rand, n int) string {
		return fmt.Sprintf(`{"trace_id":"%032x","messages":[{"role":"system","content":%q},{"role":"user","content":%q},`+
			`{"role":"assistant","reasoning":%q,"content":%q}]}`, n, inventProse(rng, 2000), inventProse(rng, 200), inventProse(rng, 800), inventProse(rng, 800))
	},
	"tool-output": func(rng *rand.Rand, _ int) string {
		return fmt.Sprintf(`{"role":"tool","content":%q}`, inventProse(rng, 200<<10))
	},
	"json-log": func(rng *rand.Rand, n int) string {
		return fmt.Sprintf(`{"time":"2027-01-02T10:00:00Z","level":"info","trace_id":"%032x","msg":%q}`, n, inventProse(rng, 30))
	},
	"plain-log": func(rng *rand.Rand, n int) string {
		return fmt.Sprintf("2027-01-02T10:00:00Z INFO worker-%d handled %x in %dms", n%7, rng.Uint64(), rng.IntN(900))
	},
	"deltas": func(rng *rand.Rand, n int) string {
		return strings.TrimSpace(chatChunk(fmt.Sprint(n/200), inventProse(rng, 4), map[bool]string{true: "stop"}[n%200 == 199]))
	},
	"image": func(_ *rand.Rand, n int) string {
		data := make([]byte, 300<<10)
		_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data)
		return `{"image_url":"data:image/png;base64,` + base64.StdEncoding.EncodeToString(data) + `"}`
	},
	"chinese": func(rng *rand.Rand, _ int) string {
		phrases := strings.Fields("请帮我 查询 订单 已经 发货， 这个文件 没有找到。 修改配置 之后 重新运行 测试 王先生 的问题")
		text := ""
		for range 300 {
			text += phrases[rng.IntN(len(phrases))]
		}
		return `{"role":"user","content":"` + text + `"}`
	},
	"dense-findings": func(rng *rand.Rand, _ int) string {
		return fmt.Sprintf(`{"role":"user","content":"u%d@example.org %s 86.12.%d.7"}`, rng.Uint32(), inventToken(rng), rng.IntN(250))
	},
}

// BenchmarkCopy measures a fresh engine on 8 MB of each shape. Use -cpu 1 for the speed of one core.
func BenchmarkCopy(b *testing.B) {
	for name, record := range shapesOfInput {
		var input strings.Builder
		for rng, n := rand.New(rand.NewPCG(1, 1)), 0; input.Len() < 8<<20; n++ {
			input.WriteString(record(rng, n) + "\n")
		}
		for _, level := range []trace.Level{trace.LevelLow, trace.LevelMedium} {
			b.Run(name+"/"+string(level), func(b *testing.B) {
				b.SetBytes(int64(input.Len()))
				for b.Loop() {
					if err := engineOf(b, level, "").Copy(b.Context(), io.Discard, strings.NewReader(input.String())); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkRedact measures one call of the Go API on a 4 KB chat.
func BenchmarkRedact(b *testing.B) {
	e, rng := engineOf(b, "", ""), rand.New(rand.NewPCG(1, 1))
	for n := 0; b.Loop(); n++ {
		b.StopTimer()
		record := []byte(shapesOfInput["chat"](rng, n))
		b.StartTimer()
		e.Redact(b.Context(), record)
	}
}
