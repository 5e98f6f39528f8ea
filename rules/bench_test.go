package rules

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/trace"
)

const ordinaryText = `I'll read the handler first, then run the tests to see which of them fail.
   41	func (s *Server) handleUpload(w http.ResponseWriter, r *http.Request) {
   42		ctx, cancel := context.WithTimeout(r.Context(), s.uploadTimeout)
   43		if err := s.store.Put(ctx, objectKey(r), r.Body); err != nil {
2026-10-06 14:22:09 INFO worker=3 job=7f3c9a12-41be-4c07-9d55-0e6b2f8a1c34 finished in 1284 ms
The retry loop gives up after three attempts, so a slow store loses the upload. 我先看一下日志。
`

func benchmarkText(b *testing.B, cfg Config, unit string) {
	set := newSet(b, cfg)
	seg := trace.Segment{Text: expand(rand.New(rand.NewPCG(1, 2)), strings.Repeat(unit, 1<<20/len(unit)))}
	var found []trace.Finding
	b.SetBytes(int64(len(seg.Text)))
	for b.Loop() {
		found = set.Detect(found[:0], seg)
	}
}

func BenchmarkOrdinary(b *testing.B) { benchmarkText(b, Config{}, ordinaryText) }

// BenchmarkDense repeats what makes a matcher fire, or read far.
func BenchmarkDense(b *testing.B) {
	for _, unit := range []string{
		"@", "a@", "a@b.co ", "7", "7 ", "1.", "123-", "0123 ", "4111 ", "+1 ", "{b4}", "ghp_", "ghp_{a36} ", "sk-{a16} ",
		"token=", "token ", "password:\"", "password is ", "key,", "pw,pw\n", "phone ", "born 1 ", "cookie: a=", "authorization: ",
		"a at b dot ", "a[at]", "net user ", "insert into a(", "uid=1(ab)", "-rw-r--r-- 1 ", "ab@c:", "1a2b.",
		"login(", "jwt.sign({", "connect('", "password: a ", "backup codes 1 ", "kind: Secret\n", "true\t/", "logged in as ", "-rw-r--r-- 1 ab ab ",
		"<tr><th>ssn</th>", "<td>ssn</td>", "<tr>ssn</", "[('ssn',", "[('a','ssn'),(", "a ssn\n", "a,ssn\n\"", "PID|1|^\n", "password is a1 ", "login a ", "password=a b ",
		"<a name='password' ", "'admin',", "client('',", strings.Repeat("login('',", 50) + strings.Repeat(")", 50), "echo a>token", "insert into a(b) values ",
		"{h32} ", "{d4} ", "{d10},", "{l5}={d3} ", "10.0.{d2}.{d2}:80 ", "12:{d2}:{d2} ",
		"admin/", "root:a ", "$ echo token\n", "A_B_TOKEN='a_b' ", "1 geboren ", "phone\n", "a,4155550134,", "mysql -p{a300}=", "secret='a b' ",
		"key:{h32} size ", "t.me/", "telegram @", "' for key '", "key (token,", "name: token\n type: a\n", "/token/", "sqlplus a/",
		"git config a ", "a1 LOGIN a ", "auth login ", "value: a\nname: token\n", "A_TOKEN\ta\n", "SAMLResponse=", "PHNhbWxwOlJlc3BvbnNl", "from 15.2.41.53 to ",
		"curl -u ", "a://b:c@", "/home/", "2a02:", "ab:", "DE89 ", "PRIVATE KEY-----", "-----END PRIVATE KEY-----", "密码",
	} {
		b.Run(unit, func(b *testing.B) { benchmarkText(b, Config{}, unit) })
	}
}

func BenchmarkShort(b *testing.B) {
	set := newSet(b, Config{})
	segs := []trace.Segment{{Text: "stop_reason"}, {Field: "role", Text: "assistant"}, {Field: "file_path", Text: "src/app/main.go"}}
	for i := 0; b.Loop(); i++ {
		set.Detect(nil, segs[i%len(segs)])
	}
}

func BenchmarkCustomRules(b *testing.B) {
	for name, r := range map[string]Rule{"words": {Words: []string{"blue heron", "egret"}}, "pattern": {Pattern: `\b[A-Z]{3}\d{5}\b`}} {
		b.Run(name, func(b *testing.B) {
			r.ID = "own"
			benchmarkText(b, Config{Rules: []Rule{r}}, ordinaryText)
		})
	}
}
