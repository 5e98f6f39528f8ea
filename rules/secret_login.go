package rules

import "strings"

// findLoginPair finds the password in "log in as ann / x", auth=("ann", "x") and login("ann", "x").
func (s *scanner) findLoginPair(m mention) {
	text := s.text
	i := skipAny(text, m.end, 4, " =:")
	if i == m.end {
		s.findCallSecrets(m)
		return
	}
	if oneOf(at(text, i), "([") {
		s.judgeArguments(m, i)
		return
	}
	if at(text, m.start-1) == '/' {
		return // a path
	}
	if m.topic == aboutSecret && isResourceName(text[i:skip(text, i, i+judged, keyByte)]) {
		return
	}
	if m.topic == aboutLogin || hasFold(text, m.start, "cred") || text[m.start:m.end] == "AUTH" {
		s.findStrongPassword(m.end)
	}
	i += prefixAt(text, i, "attempt: ", "details: ", "info: ", "with ", "as ", "are ", "is ", "using ")
	end := skip(text, i, i+64, tokenByte|dot)
	if at(text, end) == '@' {
		end = skip(text, end+1, end+64, tokenByte|dot)
	}
	if n := prefixAt(text, end, " / ", "/", ":"); n > 0 && end > i && is(text[i], letter) && !hasFold(text, i, "sha256:") && !is(at(text, end+n), blank) {
		if v := s.spokenWord(end + n); !strings.Contains(text[v.start:v.end], "/") && present(text[v.start:v.end])&letter != 0 {
			if v.form = spoken; endsLine(text, v.next) && (prefixAt(text, i, "admin / ", "root / ") > 0 ||
				at(text, m.end) == ':' && (m.topic == aboutLogin || hasFold(text, m.start, "cred")) && n > 1 && v.end-v.start >= 8 && all(text[v.start:v.end], lower) && isPlainAccount(text[i:end])) {
				v.form = alone
			}
			s.readValue(label{topic: aboutPassword}, v.start, v.end, v.form)
		}
	}
}

// findMailLogin finds the password in IMAP's "a1 LOGIN ann x", and after SMTP's "AUTH LOGIN".
func (s *scanner) findMailLogin(m mention) {
	text := s.text
	if hasFoldBefore(text, m.end, "auth login") {
		s.findPromptedPassword(m.end)
	}
	if m.end-m.start != len("login") || at(text, m.start-1) != ' ' || at(text, m.end) != ' ' {
		return
	}
	start := skipBack(text, m.start-1, m.start-12, alnum|dot)
	tag, user := text[start:m.start-1], readArgument(text, m.end+1)
	if at(text, user.next) != ' ' || tag == "" || len(tag) > 1 && present(tag)&digit == 0 && tag != "tag" {
		return
	}
	v := readArgument(text, user.next+1)
	if n := strings.Index(text[v.start:v.end], `\r\n`); n >= 0 && v.next == v.end {
		v.end, v.next = v.start+n, v.start+n
	}
	if !endsLine(text, v.next) && !oneOf(text[v.next], `"'\`) {
		return
	}
	// A log line or a title can look the same, unless the server answers or the password shows itself.
	reply := window(text, v.next, v.next+2*longestValue)
	n := strings.Index(reply, tag+" ")
	password := text[v.start:v.end]
	if v.next > v.end || n > 0 && prefixAt(reply, n+len(tag), " ok ", " no ") > 0 && !is(reply[n-1], alnum) && reply[n+len(tag)+1] <= 'Z' ||
		text[m.start:m.end] == "LOGIN" && (tag == "." || is(tag[0], letter) || len(tag) <= 3) && !isState(text[user.start:user.end]) && !strings.Contains(password, "=") &&
			!all(password, digit|dot|colon) && isSecret(label{topic: aboutPassword}, password, inline) {
		s.reportArgument(v)
	}
}

// findPromptedPassword finds the base64 on the line after a mail server's prompt, which comes soon after i.
func (s *scanner) findPromptedPassword(i int) {
	const prompt = "334 UGFzc3dvcmQ6" // "Password:"
	text := s.text
	n := strings.Index(window(text, i, i+longestValue), prompt)
	if n < 0 {
		return
	}
	line := nextLine(text, lineEnd(text, i+n, i+n+judged))
	end := lineEnd(text, line, line+longestValue)
	if start := skipBack(text, end, line, base64Byte); (end-start)%4 == 0 && present(text[start:end])&upper != 0 {
		s.report(ruleCommand, start, end)
	}
}

// loginMethods are listed with a slash between them, as a user and a password are.
var loginMethods = newWordSet(`email phone sso oauth ldap saml env environment file keychain`)

func isPlainAccount(name string) bool {
	return !notAccounts.has(name) && !commonValues.has(name) && !loginMethods.has(name)
}

// findPasswordAfter finds the password that follows the user's name at text[start:end] where nothing
// speaks of logging in: as the next argument of any function, as its value in a map, or as in ann/x.
func (s *scanner) findPasswordAfter(start, end int) {
	text := s.text
	var v value
	switch gap := prefixAt(text, end, " / ", "/", ":"); {
	case is(at(text, end), quote) && oneOf(at(text, end+1), ",:"):
		v, _ = readQuoted(text, skip(text, end+2, end+32, space))
	case gap > 0 && (!is(at(text, start-1), keyByte) || text[start-1] == '='):
		if v = s.spokenWord(end + gap); gap == 1 && strings.Contains(text[v.start:v.end], "@") && !isCountedPassword(text[v.start:v.end]) {
			return // a host or a version follows
		}
		v.form = literal
	}
	argument := at(text, end+1) == ',' && at(text, v.next) != ']' // in a list, the next name is as likely
	if password := text[v.start:v.end]; (isStrongPassword(password) || isCountedPassword(password) || argument && isLikelyPassword(password)) && s.mayBePassword(v) {
		s.report(rulePassword, v.start, v.end)
	}
}

// findEncodedPair finds the password in the "ann:x" that base64 is about to make a Basic credential of.
func (s *scanner) findEncodedPair(m mention) {
	text := s.text
	v, ok := readQuoted(text, m.end)
	if text[m.start] == '|' {
		v, ok = echoed(text, m.start)
	}
	if pair := text[v.start:v.end]; ok && isLoginPair(pair) {
		s.report(rulePassword, v.start+strings.IndexByte(pair, ':')+1, v.end)
	}
}

// isResourceName reports whether v is a namespace and a name of several words, as Kubernetes logs a Secret.
func isResourceName(v string) bool {
	namespace, name, _ := strings.Cut(v, "/")
	return all(namespace, lower|digit|dash) && all(name, lower|digit|dash) && strings.Contains(name, "-") && wordy(v)
}
