package rules

import "strings"

// serviceAccounts own files and run shells on behalf of a program or a role.
var serviceAccounts = newWordSet(`mysql redis mongodb nginx apache httpd www web nobody daemon bin sys adm syslog
	deploy deployer dev developer devops ops ci build builder buildkite test tester service svc worker
	operator system staff wheel owner group pi kali centos fedora alpine azureuser core spark hadoop kafka
	elasticsearch grafana prometheus tomcat oracle backup bot nonroot python coder codex gitpod workspace`)

func isPersonalAccount(name string) bool {
	return len(name) >= 2 && is(name[0], letter) && !sharedAccounts.has(name) && !serviceAccounts.has(name) && !isPlaceholder(name)
}

func accountEnd(text string, start int) int { return skip(text, start, start+32, tokenByte|dot) }

// findFileOwner reads a line of ls -l, given the start of its mode. The group goes
// too if it has the owner's name.
func (s *scanner) findFileOwner(m mention) {
	text := s.text
	mode := m.start - btoi(text[m.start] == 'r')
	if is(at(text, mode-1), tokenByte) || skipAny(text, mode, 10, "-dlrwxsStT") != mode+10 {
		return
	}
	links := skipAny(text, mode+10, 8, "@+. ")
	start := skipAny(text, skip(text, links, links+6, digit), 8, " ")
	end := accountEnd(text, start)
	if !is(at(text, links), digit) || at(text, end) != ' ' || !isPersonalAccount(text[start:end]) {
		return
	}
	s.report(ruleUsername, start, end)
	if group := skip(text, end, end+32, blank); text[group:accountEnd(text, group)] == text[start:end] {
		s.report(ruleUsername, group, group+end-start)
	}
}

// findPromptUser finds the name in the default prompts of bash and zsh, given the
// '@': "ann@box:~$", "[ann@box src]$" and "ann@box src %".
func (s *scanner) findPromptUser(i int) {
	text := s.text
	start, host := skipBack(text, i, i-32, tokenByte|dot), skip(text, i+1, i+64, tokenByte)
	if host == i+1 || !oneOf(at(text, host), ": ") || !isPersonalAccount(text[start:i]) {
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

// findUserID finds the name in "uid=1000(ann) gid=1000(ann) groups=1000(ann)".
func (s *scanner) findUserID(m mention) {
	open := skip(s.text, m.end, m.end+10, digit)
	end := accountEnd(s.text, open+1)
	if m.start < s.done.userID || open == m.end || at(s.text, open) != '(' || at(s.text, end) != ')' || !isPersonalAccount(s.text[open+1:end]) {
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
