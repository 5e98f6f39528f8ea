package rules

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

var (
	serviceGroups  = newWordSet(`adm nogroup nobody daemon`)
	serviceFolders = []string{"/var/lib/", "/var/log/", "/var/cache/", "/var/spool/", "/run/", "/etc/", "/opt/", "/srv/"}
	serviceFiles   = []string{".log", ".pid", ".sock", ".conf", ".service", ".db"}
)

// namesProgram reports whether the owner at text[start:end] of a listed file shares
// its name with a program's folder or file nearby.
func namesProgram(text string, start, end int) bool {
	near, name := window(text, start-512, end+512), text[start:end]
	for i := 0; ; {
		n := strings.Index(near[i:], name)
		if n < 0 {
			return false
		}
		i += n + len(name)
		if before := near[:i-len(name)]; prefixAt(near, i, serviceFiles...) > 0 ||
			at(before, len(before)-1) == '/' && slices.ContainsFunc(serviceFolders, func(f string) bool { return strings.HasSuffix(before, f) }) {
			return true
		}
	}
}

// findFileOwner reads a line of ls -l, given the start of its mode. The group goes
// too if it has the owner's name.
func (s *scanner) findFileOwner(m mention) {
	text := s.text
	mode := m.start - swar.Count(text[m.start] == 'r')
	if is(at(text, mode-1), tokenByte) || skipAny(text, mode, 10, "-dlrwxsStT") != mode+10 {
		return
	}
	links := skipAny(text, mode+10, 8, "@+. ")
	start := skipAny(text, skip(text, links, links+6, digit), 8, " ")
	end := accountEnd(text, start)
	if !is(at(text, links), digit) || at(text, end) != ' ' || end == start {
		return
	}
	group := skip(text, end, end+32, blank)
	groupName := text[group:accountEnd(text, group)]
	if name := text[start:end]; name != s.owner {
		s.owner = name
		s.ownerIsPerson = IsPersonalAccount(name) && !serviceGroups.has(groupName) && !namesProgram(text, start, end)
	}
	if !s.ownerIsPerson {
		return
	}
	s.report(ruleUsername, start, end)
	if groupName == text[start:end] {
		s.report(ruleUsername, group, group+end-start)
	}
}

// findPromptUser finds the name in the default prompts of bash and zsh, given the
// '@': "ann@box:~$", "[ann@box src]$" and "ann@box src %".
func (s *scanner) findPromptUser(i int) {
	text := s.text
	start, host := skipBack(text, i, i-32, tokenByte|dot), skip(text, i+1, i+64, tokenByte)
	if host == i+1 || !oneOf(at(text, host), ": ") || !IsPersonalAccount(text[start:i]) {
		return
	}
	end := skip(text, host+1, host+128, visible|wide)
	prompt := at(text, end-1) == '$' || at(text, end-1) == '#'
	if text[host] == ':' {
		prompt = prompt && oneOf(at(text, host+1), "~/")
	} else {
		prompt = prompt && at(text, end-2) == ']' || hasFold(text, end, " %") || hasFold(text, host, " mingw")
	}
	if prompt {
		s.report(ruleUsername, start, i)
	}
}

// findUserID finds the name in "uid=1000(ann) gid=1000(ann) groups=1000(ann)", and in LDAP's "uid=ann,ou=people".
func (s *scanner) findUserID(m mention) {
	if end := accountEnd(s.text, m.end); prefixAt(s.text, end, ",ou=", ",cn=", ",dc=") > 0 {
		s.reportAccount(m.end, end)
	}
	open := skip(s.text, m.end, m.end+10, digit)
	end := accountEnd(s.text, open+1)
	system := open-m.end < 4 && decimal(s.text[m.end:open]) < 500 || hasFold(s.text, m.end, "99") && open-m.end == 3
	if m.start < s.done.userID || system || at(s.text, open) != '(' || at(s.text, end) != ')' || !IsPersonalAccount(s.text[open+1:end]) {
		return
	}
	name, line := s.text[open:end+1], s.text[:lineEnd(s.text, end, end+longestValue)]
	s.done.userID = len(line)
	for n := 0; n >= 0; n = strings.Index(line[open:], name) {
		open += n + len(name)
		s.report(ruleUsername, open-len(name)+1, open-1)
	}
}

// findHomeUserAgain finds the name from a home folder where it stands as USER=ann,
// or alone on a line. Elsewhere it may be an ordinary word.
func (s *scanner) findHomeUserAgain() {
	text, name := s.text, s.homeUser
	for end := 0; ; {
		n := strings.Index(text[end:], name)
		if n < 0 {
			return
		}
		start := end + n
		end = start + len(name)
		introduced := start == 0 || text[start-1] == '\n' || prefixAt(text, start-len("user="), "user=", "name=") > 0
		if introduced && endsLine(text, end) {
			s.report(ruleUsername, start, end)
		}
	}
}

// findHomeUser finds the user's name in /home/x, /Users/x and C:\Users\x, and in
// the folder names that coding agents make of such paths.
func (s *scanner) findHomeUser(m mention) {
	text, sep := s.text, at(s.text, m.start-1)
	if !oneOf(sep, `/\-`) || at(text, m.end) != sep || !isHomeRoot(text, m) {
		return
	}
	start := skipAny(text, m.end, 1+3*swar.Count(sep == '\\'), text[m.end:m.end+1])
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
		s.homeUser = user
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
	parent := lastWord(text[:m.start-1])
	return sep != '-' && mountPoints.has(parent) || at(text, m.start-3) == '\\' || at(text, m.start-3) == '-' && len(parent) == 1
}

var mountPoints = newWordSet(`a b c d e var usr export mnt data host nfs ubuntu`)

// findComputerOwner finds the name in "Ingrids-MacBook-Pro", as Apple's devices call themselves.
func (s *scanner) findComputerOwner(m mention) {
	start := skipBack(s.text, m.start, m.start-24, letter)
	if name := s.text[start:m.start]; len(name) > 3 && is(name[0], upper) && strings.HasSuffix(name, "s") && present(s.text[m.start:m.end])&upper != 0 {
		s.report(ruleUsername, start, m.start)
	}
}
