package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// mostArguments is how many arguments of a call are judged.
const mostArguments = 6

// readArguments reads the arguments of the call whose bracket is at open.
func (s *scanner) readArguments(open int, args []value) []value {
	if open < s.done.call {
		return nil
	}
	text := window(s.text, 0, open+2*longestValue)
	args, end := readList(text, open, args)
	if end == len(text) && text[end-1] != ')' {
		s.done.call = end
	}
	return args
}

// findPlacedSecret finds the literal that a well-known function takes as its key or
// password, given the function's name and opening bracket.
func (s *scanner) findPlacedSecret(m mention) {
	var buffer [3]value
	n := int(m.topic - aboutFirstArgument)
	if prefixAt(s.text, m.end, "sha256.new,", "sha512.new,", "sha1.new,") > 0 {
		n = 1 // Go's hmac.New
	}
	if args := s.readArguments(m.end-1, buffer[:n+1]); n < len(args) && s.mayBePassword(args[n]) {
		s.report(rulePassword, args[n].start, args[n].end)
	}
}

// findCallSecrets finds the secrets passed to any function that has the word at m in its name.
func (s *scanner) findCallSecrets(m mention) {
	text := s.text
	if open := skip(text, m.end-1, m.end+24, tokenByte); at(text, open) == '(' {
		s.judgeArguments(m, open)
	}
}

// judgeArguments takes a literal for a secret by its build. A plain word counts only as the
// last argument of a setter, or right after a user in a call that logs in or connects.
func (s *scanner) judgeArguments(m mention, open int) {
	var buffer [mostArguments]value
	args := s.readArguments(open, buffer[:])
	rest := strings.Trim(window(s.text, m.end, open), "_ =:")
	logsIn := !m.weak && (m.topic == aboutLogin || prefixAt(s.text, m.start, "auth", "cred") > 0) && (rest == "" || prefixAt(rest, 0, "user", "with", "as", "to") > 0)
	userAhead := logsIn || hasFold(s.text, m.start, "connect") || hasFold(s.text, m.start, "ftp")
	sets := len(args) > 1 && setters.has(wordBefore(s.text, m.start))
	for n, arg := range args {
		if !s.mayBePassword(arg) {
			continue
		}
		v := s.text[arg.start:arg.end]
		switch {
		case isStrongPassword(v), isLongKey(v):
		case !m.weak && isHexKey(v) && (len(v) == 32 && (n > 0 || m.topic == aboutSecret) || v[1] == 'x' && len(v) == 66):
		case m.topic == aboutPassword && !m.weak && (isLikelyPassword(v) || sets && n == len(args)-1 && oneWord(v) && !isName(v)):
		case userAhead && n > 0 && s.endsLogin(args, n, logsIn):
		default:
			continue
		}
		s.report(rulePassword, arg.start, arg.end)
		userAhead = false
	}
}

func (s *scanner) mayBePassword(arg value) bool {
	v := s.text[arg.start:arg.end]
	return arg.form == literal && len(v) >= 4 && isSecret(label{topic: aboutPassword}, v, literal)
}

var (
	userParts   = []string{"user", "User", "USER", "mail", "MAIL", "login", "name", "sender"}
	serverParts = []string{"host", "url", "dsn", "server", "db"}
)

// endsLogin reports whether args[n] is a password that follows a user, who in turn follows
// a server unless the function only logs in.
func (s *scanner) endsLogin(args []value, n int, logsIn bool) bool {
	arg := func(n int) string { return s.text[args[n].start:args[n].end] }
	name, password := arg(n-1), arg(n)
	if args[n-1].form != literal && !ascii.HasAnyPart(name, userParts...) || name != "" && all(name, digit) || !oneWord(name) ||
		isName(password) || isCode(password) && !mixed(password) {
		return false
	}
	fromServer := (ascii.HasAnyPart(arg(0), serverParts...) || args[0].form == literal && strings.Contains(arg(0), ".")) && !strings.Contains(arg(0), "@")
	if n == 1 {
		return logsIn && (len(args) == 2 || !fromServer) && (oneWord(password) || !isMessage(password) && all(password, lower|digit|blank))
	}
	return oneWord(password) && n <= 3 && (n == 2 || all(arg(1), digit) || strings.Contains(arg(1), "port")) &&
		(looksLikePassword(password) || fromServer || name == "root" || name == "admin" || strings.Contains(name, "@") || args[n-1].form != literal)
}
