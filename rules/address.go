package rules

import (
	"strings"
	"unicode/utf8"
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
	name, password, hasPassword := strings.Cut(text[user:i], ":")
	if port := skipAll(password, 0, digit); strings.ContainsAny(name, "/?#,") || port > 0 && port <= 5 && oneOf(at(password, port), "/?,") {
		return // the '@' is in the path or the query
	}
	end := lastUserinfoAt(text, i)
	s.done.url = end + 1
	if name, password, hasPassword = strings.Cut(text[user:end], ":"); hasPassword || !strings.Contains(name, ".") {
		s.done.userinfo = end
	}
	if hasPassword && !isPlaceholder(password) && !strings.HasPrefix(name, "${") || strings.Contains(name, "}") && hasPassword && !isPlaceholder(password) {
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
	driver := prefixAt(text, i+1, "tcp(", "unix(", "//") > 0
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

var (
	// notDomains end names that have an '@' and are not addresses.
	notDomains = newWordSet(`png jpg jpeg gif svg webp avif ico pdf js mjs ts tsx jsx css scss json yaml yml txt html
		lock tgz gz zip whl patch service socket timer target mount slice shape weight`)
	codeNames = newWordSet(`self np torch this`)
)

func (s *scanner) findEmail(i int) {
	text := s.text
	start := skipMailBack(text, i)
	for start < i && !is(text[start], alnum|wide) && text[start] != '_' {
		start++
	}
	if at(text, start-1) == '\\' && oneOf(text[start], "nrt") {
		start++
	}
	if start >= i {
		return
	}
	end := domainEnd(text, i+1)
	if end == 0 || text[start:i] == "git" || at(text, end) == '(' && i-start <= 2 {
		return
	}
	s.report(ruleEmail, start, end)
}

// alphabetic reports whether b starts a Latin, Greek or Cyrillic letter outside ASCII.
func alphabetic(b byte) bool { return b >= 0xC3 && b <= 0xD3 }

// skipMailBack returns the start of the mailbox name that ends at i.
func skipMailBack(text string, i int) int {
	for limit := i - 128; ; i -= 2 {
		i = skipBack(text, i, limit, mailByte)
		if i <= limit || !alphabetic(at(text, i-2)) || utf8.RuneStart(text[i-1]) {
			break
		}
	}
	// An apostrophe belongs to names such as o'brien, not to b'…' or to='…'.
	local := text[i : i+strings.IndexByte(text[i:], '@')]
	if n := strings.LastIndexByte(local, '\''); n >= 0 && !oneOf(at(local, n-1)|0x20, "odl") {
		return i + n + 1
	}
	return i
}

// domainEnd returns the end of the mail domain at start, or 0 if there is none.
func domainEnd(text string, start int) (end int) {
	for i, limit := start, start+255; ; i++ {
		part := i
		for i = skip(text, i, limit, tokenByte); i < limit && alphabetic(at(text, i)) && i+2 <= len(text); {
			i = skip(text, i+2, limit, tokenByte)
		}
		sentence := end > 0 && is(at(text, part), upper) && is(at(text, part+1), lower) && is(text[end-1], lower) && part-start > 4 && at(text, i) != '.'
		if i == part || sentence && i-part > 3 || part == start && codeNames.has(text[part:i]) {
			return end
		}
		// A last part may run into other text, as in "x@y.com-and".
		if top := skip(text, part, i, letter|wide); part > start && top-part >= 2 && (top == i || end == 0 && (is(text[top], dash) || top-part <= 3)) {
			if !notDomains.has(text[part:top]) {
				end = top
			}
		}
		if at(text, i) != '.' {
			return end
		}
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
	if path := s.text[start:end]; len(path) >= 12 && mixed(path) && !wordy(path) && !isMask(path[strings.LastIndexByte(path, '/')+1:]) {
		s.report(ruleURLSecret, start, end)
	}
}

// sharedAccounts have home folders and belong to nobody in particular.
var sharedAccounts = newWordSet(`user users username name me you runner runneradmin ubuntu debian ec2-user admin
	administrator root node app appuser shared public default guest all vscode codespace jovyan linuxbrew www-data
	git docker vagrant jenkins circleci sandbox agent claude`)

// findHomeUser finds the user's name in /home/x, /Users/x and C:\Users\x, and in
// the folder names that coding agents make of such paths.
func (s *scanner) findHomeUser(m mention) {
	text, sep := s.text, at(s.text, m.start-1)
	if !oneOf(sep, `/\-`) || at(text, m.end) != sep || !isHomeRoot(text, m) {
		return
	}
	start := skipAny(text, m.end, 1+3*btoi(sep == '\\'), text[m.end:m.end+1])
	name := tokenByte | dot | wide
	if sep == '-' {
		name = alnum
	}
	end := skip(text, start, start+64, name)
	if more := skip(text, end, end+32, name|blank); sep == '\\' && at(text, more) == sep {
		end = more // Windows allows spaces
	} else if at(text, end) != sep && is(at(text, start), alnum) {
		end = skip(text, start, end, name&^wide)
	}
	end = skipBack(text, end, start, dot)
	if user := text[start:end]; is(at(text, start), letter|wide) && !sharedAccounts.has(user) && !isPlaceholder(user) {
		s.report(ruleUsername, start, end)
	}
}

// isHomeRoot tells a home folder from /api/users/ and src/home/.
func isHomeRoot(text string, m mention) bool {
	word, sep, before := text[m.start:m.end], text[m.start-1], at(text, m.start-2)
	if word != "home" && word != "Users" && (sep != '\\' || word != "users") {
		return false
	}
	if !is(before, alnum|dot) && !oneOf(before, "}])_") {
		return true
	}
	parent := text[wordStart(text, m.start-1) : m.start-1]
	return sep != '-' && mountPoints.has(parent) || at(text, m.start-3) == '\\' || at(text, m.start-3) == '-' && len(parent) == 1
}

var mountPoints = newWordSet(`a b c d e var usr export mnt data host nfs ubuntu`)
