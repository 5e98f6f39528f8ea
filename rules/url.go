package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// onAt looks at an '@' as part of a URL with a password, or of an email address.
func (s *scanner) onAt(i int) {
	if i >= s.done.url {
		s.findURLPasswords(i)
	}
	if i > s.done.userinfo {
		s.findEmail(i)
	}
}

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

// findURLs reports whole web addresses.
func (s *scanner) findURLs() {
	for i := 0; ; {
		n := strings.Index(s.text[i:], "://")
		if n < 0 {
			return
		}
		start, rest := skipBack(s.text, i+n, max(i, i+n-16), letter), i+n+len("://")
		end := skipAll(s.text, rest, urlByte)
		end = rest + len(strings.TrimRight(s.text[rest:end], ".,;:!?)]}*"))
		if start < i+n && end > rest {
			s.report(ruleURL, start, end)
		}
		i = end
	}
}

// findWebhook reports the path of a URL that is its own credential.
func (s *scanner) findWebhook(m mention) {
	if m.start < s.done.value {
		return
	}
	start := m.end + prefixAt(s.text, m.end, "services/", "workflows/", "triggers/", "webhookb2/", "hooks/catch/")
	end := start
	for is(at(s.text, end), tokenByte) || oneOf(at(s.text, end), "/@") {
		end++
	}
	s.done.value = end
	if at(s.text, end) == '.' && is(at(s.text, end+1), lower) {
		return // a file's name
	}
	if path := s.text[start:end]; len(path) >= 12 && (mixed(path) || random(path)) && !wordy(path) && !isMask(path[strings.LastIndexByte(path, '/')+1:]) {
		s.report(ruleURLSecret, start, end)
	}
}

// findWiFiPassword reads the text of a network's QR code, as in WIFI:T:WPA;S:name;P:password;;
func (s *scanner) findWiFiPassword(m mention) {
	text, start := s.text, m.end
	if toLower(text[m.end-2]) != 'p' {
		n := strings.Index(window(text, m.end, m.end+96), ";P:")
		if n < 0 {
			return
		}
		start += n + len(";P:")
	}
	end := start
	for limit := min(len(text), start+2*longestWiFiPassword); end < limit && text[end] != ';' && !is(text[end], newline); {
		end += 1 + swar.Count(text[end] == '\\')
	}
	if at(text, end) == ';' && !isPlaceholder(text[start:end]) {
		s.report(rulePassword, start, end)
	}
}

const longestWiFiPassword = 64
