package rules

import "strings"

// mostArguments is how many arguments of a call are judged.
const mostArguments = 6

// readArguments reads the arguments of the call whose bracket is at open.
func (s *scanner) readArguments(open int, args []value) []value {
	limit := min(open+2*longestValue, len(s.text))
	if open < s.done.call || !strings.ContainsAny(s.text[open:min(open+longestValue/2, limit)], "\"'`") {
		return nil
	}
	args, end := readList(s.text[:limit], open, args)
	if end == open+2*longestValue {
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

// findCallSecrets judges the arguments of any function that has the word at m in its name.
// A plain word counts only right after a user, in a call that logs in or connects.
func (s *scanner) findCallSecrets(m mention) {
	text := s.text
	if open := skip(text, m.end-1, m.end+24, tokenByte); at(text, open) == '(' {
		s.judgeArguments(m, open)
	}
}

func (s *scanner) judgeArguments(m mention, open int) {
	var buffer [mostArguments]value
	args := s.readArguments(open, buffer[:])
	logsIn := !m.weak && (m.topic == aboutLogin || prefixAt(s.text, m.start, "auth", "cred") > 0)
	userAhead := logsIn || hasFold(s.text, m.start, "connect") || hasFold(s.text, m.start, "ftp")
	sets := len(args) > 1 && !isLookup(s.text[nameStart(s.text, m):m.start])
	for n, arg := range args {
		if !s.mayBePassword(arg) {
			continue
		}
		v := s.text[arg.start:arg.end]
		switch {
		case isStrongPassword(v), isLongKey(v):
		case n > 0 && m.topic != aboutSecret && !m.weak && isHexKey(v) && len(v) <= 40:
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
	return arg.form == literal && len(v) >= 4 && !isAlgorithm(v) && isSecret(label{topic: aboutPassword}, v, literal)
}

func isAlgorithm(v string) bool {
	return len(v) == 5 && prefixAt(v, 0, "hs", "rs", "es", "ps") > 0 && all(v[2:], digit) || prefixAt(v, 0, "utf-8", "utf8") == len(v)
}

var (
	userParts   = []string{"user", "User", "USER", "mail", "MAIL", "login", "name", "sender"}
	serverParts = []string{"host", "url", "dsn", "server", "db", "."}
)

// endsLogin reports whether args[n] is a password that follows a user, who in turn follows
// a server unless the function only logs in.
func (s *scanner) endsLogin(args []value, n int, logsIn bool) bool {
	arg := func(n int) string { return s.text[args[n].start:args[n].end] }
	name, password := arg(n-1), arg(n)
	if args[n-1].form != literal && !containsAny(name, userParts) || name != "" && all(name, digit) || !oneWord(name) ||
		isName(password) || isCode(password) && !mixed(password) {
		return false
	}
	fromServer := containsAny(arg(0), serverParts) && !strings.Contains(arg(0), "@")
	if n == 1 {
		return logsIn && (len(args) == 2 || !fromServer) && (oneWord(password) || !isMessage(password) && all(password, lower|digit|blank))
	}
	return oneWord(password) && n <= 3 && (n == 2 || all(arg(1), digit) || strings.Contains(arg(1), "port")) &&
		(looksLikePassword(password) || fromServer || name == "root" || name == "admin" || args[n-1].form != literal)
}

// findPasswordAfter finds the password that is the next argument after a user's name in
// quotes, whatever the function, given the end of that name.
func (s *scanner) findPasswordAfter(end int) {
	if !is(at(s.text, end), quote) || at(s.text, end+1) != ',' {
		return
	}
	if v, ok := readQuoted(s.text, skip(s.text, end+2, end+32, space)); ok && s.mayBePassword(v) && isLikelyPassword(s.text[v.start:v.end]) {
		s.report(rulePassword, v.start, v.end)
	}
}
