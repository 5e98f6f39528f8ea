package rules

import "github.com/traceveil/traceveil/internal/swar"

// wrappers stand before a string literal, and do not change its sense.
var wrappers = []string{
	`""`, `''`, "buffer.from(", "new string(", "secretstr(", "string::from(", "[]byte(", "some(", "field(default=",
	"encoding.utf8.getbytes(", "encoding.ascii.getbytes(",
}

// unwrap returns the start of the literal that is wrapped at i, or else i.
func unwrap(text string, i int) int {
	if n := prefixAt(text, i, wrappers...); is(at(text, i+n), quote) && !is(at(text, i+n+1), quote) {
		return i + n
	}
	return i
}

// readArguments fills args from the call whose bracket ends at i. String literals
// get the form literal. It reports false if the call has too few arguments.
func (s *scanner) readArguments(i int, args []value) bool {
	text := s.text[:min(i+2*longestValue, len(s.text))]
	for n := range args {
		start := skipAll(text, i, space)
		v, quoted := readQuoted(text, unwrap(text, start+prefixAt(text, start, "key=")))
		if quoted && n == len(args)-1 {
			args[n] = v
			return !oneOf(at(text, skipAny(text, v.next, 1, " ")), "+%:")
		}
		depth := 0
		for i = start; i < len(text) && depth >= 0 && (depth > 0 || text[i] != ','); i++ {
			if is(text[i], quote) || text[i] == '\\' {
				inner, _ := readQuoted(text, i)
				i = max(i, inner.next-1)
			}
			depth += swar.Count(oneOf(text[i], "([{")) - swar.Count(oneOf(text[i], ")]}"))
		}
		if !quoted {
			v = value{start: start, end: i, form: inline}
		}
		if args[n] = v; i == len(text) {
			s.done.call = i
		}
		if depth < 0 || i == len(text) {
			return false
		}
		i++
	}
	return false
}

// findCallSecret finds the literal that a well-known function takes as its key or
// password, given the function's name and opening bracket.
func (s *scanner) findCallSecret(m mention) {
	var buffer [3]value
	args := buffer[:m.topic-aboutFirstArgument+1]
	if m.topic == aboutFirstArgument && prefixAt(s.text, m.end, "sha256.new,", "sha512.new,", "sha1.new,") > 0 {
		args = buffer[:2] // Go's hmac.New
	}
	if m.end < s.done.call || !s.readArguments(m.end, args) {
		return
	}
	last := args[len(args)-1]
	v := s.text[last.start:last.end]
	if len(v) < 4 || isAlgorithm(v) || m.weak && (isName(v) || isCode(v) && !mixed(v)) {
		return
	}
	if (!m.weak || s.isLogin(args)) && isSecret(label{topic: aboutPassword}, v, literal) {
		s.report(rulePassword, last.start, last.end)
	}
}

func isAlgorithm(v string) bool {
	return len(v) == 5 && prefixAt(v, 0, "hs", "rs", "es", "ps") > 0 && all(v[2:], digit) || prefixAt(v, 0, "utf-8", "utf8") == len(v)
}

var (
	userParts  = []string{"user", "User", "USER", "mail", "MAIL", "login", "name", "sender"}
	loginParts = []string{"host", "url", "dsn", "server", "user", "root", "admin", "db", "."}
)

// isLogin reports whether args read as a user and a password, perhaps after a server.
func (s *scanner) isLogin(args []value) bool {
	user, last := args[len(args)-2], args[len(args)-1]
	name, password := s.text[user.start:user.end], s.text[last.start:last.end]
	if user.form != literal && !containsAny(name, userParts) || name != "" && all(name, digit) || !oneWord(name) ||
		!oneWord(password) && (len(args) > 2 || isMessage(password) || !all(password, lower|digit|blank)) {
		return false
	}
	return len(args) == 2 || looksLikePassword(password) || containsAny(s.text[args[0].start:user.end], loginParts)
}
