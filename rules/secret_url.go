package rules

import "strings"

// findURLPasswords reads the first URL around the '@' at i.
func (s *scanner) findURLPasswords(i int) {
	text := s.text
	from := skipBack(text, i, max(s.done.url, i-4*longestValue), urlByte|wide)
	n := strings.LastIndex(text[from:i], "://")
	if s.done.url = i + 1; n < 0 {
		s.findBarePassword(from, i)
		return
	}
	user := from + n + len("://")
	name, password, _ := strings.Cut(text[user:i], ":")
	if port := skipAll(password, 0, digit); strings.ContainsAny(name, "/?#,") || port > 0 && port <= 5 && oneOf(at(password, port), "/?,") {
		return // the '@' is in the path or the query
	}
	end := lastUserinfoAt(text, i)
	s.done.url = end + 1
	name, password, hasPassword := strings.Cut(text[user:end], ":")
	if hasPassword || !strings.Contains(name, ".") {
		s.done.userinfo = end
	}
	inVariable := strings.HasPrefix(name, "${") && !strings.Contains(name, "}") // ${USER:-ann}
	if !inVariable && !isPlaceholder(password) {
		s.report(ruleURLSecret, end-len(password), end)
	}
	if len(name) >= 16 && !strings.Contains(name, "@") && isSecret(label{topic: aboutToken}, name, inline) {
		s.report(ruleURLSecret, user, user+len(name))
	} else if n := strings.IndexByte(name, '@'); n > 0 {
		s.findEmail(user + n)
	}
}

// lastUserinfoAt returns the '@' that comes before the host, given the first one.
// A password may hold '@' and '/' unescaped.
func lastUserinfoAt(text string, i int) int {
	for limit := i + longestValue; ; {
		host := skip(text, i+1, limit, tokenByte|dot)
		if strings.Contains(text[i:host], ".") && !oneOf(at(text, host), "@:") {
			return i
		}
		rest := text[host:skip(text, host, limit, urlByte)]
		n := strings.IndexByte(rest, '@')
		if n < 0 || strings.Contains(rest[:n], "://") || n > 0 && rest[n-1] == '/' ||
			strings.Contains(rest[:n], "?") && strings.Contains(rest[:n], "=") {
			return i
		}
		i = host + n
	}
}

// findBarePassword reads user:password@host where no scheme comes first, as in
// Go's MySQL driver and Oracle's user/password@host.
func (s *scanner) findBarePassword(from, i int) {
	text := s.text
	host := skip(text, i+1, i+128, tokenByte|dot)
	driver := prefixAt(text, i+1, "tcp(", "unix(", "//") > 0 || strings.Contains(window(text, from-16, from), "sqlplus ")
	if !driver && (at(text, host) != ':' || skip(text, host+1, host+6, digit) < host+3) {
		return
	}
	from += strings.LastIndexByte(text[from:i], '=') + 1
	from += prefixAt(text, from, "jdbc:oracle:thin:")
	n := strings.IndexAny(text[from:i], ":/")
	if password := text[from+n+1 : i]; n > 0 && !isPlaceholder(password) && (driver || looksLikePassword(password) && !isLocation(password) && !wordy(password)) {
		s.report(ruleURLSecret, from+n+1, i)
		s.done.userinfo = i
	}
}

// findWebhook reports the path of a URL that is its own credential.
func (s *scanner) findWebhook(m mention) {
	if m.start < s.done.value {
		return
	}
	start := m.end + prefixAt(s.text, m.end, "services/", "workflows/", "triggers/", "webhookb2/", "hooks/catch/")
	end := skipAllOr(s.text, start, tokenByte, "/@")
	s.done.value = end
	if at(s.text, end) == '.' && is(at(s.text, end+1), lower) {
		return // a file's name
	}
	if path := s.text[start:end]; len(path) >= 12 && (mixed(path) || random(path)) && !wordy(path) && !isMask(path[strings.LastIndexByte(path, '/')+1:]) {
		s.report(ruleURLSecret, start, end)
	}
}

// findParameter finds signatures and one-time codes in the query of a URL.
func (s *scanner) findParameter(m mention, name int) {
	end := unquotedEnd(s.text, name, min(m.end+1, len(s.text)), true)
	if v := window(s.text, m.end+1, end); !m.weak && len(v) >= 16 && !isPlaceholder(v) && !wordy(v) && !isUUID(v) {
		s.reportSecret(m.label, m.end+1, end)
	}
}

// findPathKey finds the key that follows its name as the next part of a path, as in /apikey/….
func (s *scanner) findPathKey(m mention) {
	start := m.end + 1
	end := skip(s.text, start, start+longestValue, tokenByte)
	v := s.text[start:end]
	if !m.weak && m.topic != aboutKey && !isFileName(s.text[start:skip(s.text, end, end+6, letter|dot)]) && (isLongKey(v) || isHexKey(v) && !isHexNumber(v)) {
		s.reportToken(ruleURLSecret, start, end)
	}
}
