package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// valuedFlags take the next argument, which is then neither a setting's name nor its value.
var valuedFlags = newWordSet(`-s --stack -c --cwd --config-file -f --file -p --project --id --context --scope --type -d --directory`)

// A settingCommand stores a value under a name, as "git config" does.
type settingCommand struct {
	operands [4]value
	n        int
	secret   bool // it says that the value is one
}

func readSettingCommand(text string, m mention) (c settingCommand) {
	c.secret = hasFold(text, m.start, "user-secrets")
	for i, n, flag := m.end, 0, ""; at(text, i) == ' ' && n < 12 && c.n < len(c.operands); n++ {
		v := readArgument(text, skip(text, i, i+8, blank))
		arg := text[v.start:v.end]
		switch i = v.next; {
		case arg == "" || v.next == v.end && (oneOf(arg[0], "|;&<>#") || hasFold(arg, 0, "2>")):
			return c
		case arg[0] == '-':
			c.secret, flag = c.secret || arg == "--secret", arg
		case valuedFlags.has(flag), arg == "set" && c.n == 0:
			flag = ""
		default:
			c.operands[c.n] = v
			c.n++
		}
	}
	return c
}

// findSetting finds the secret that the command at m stores.
func (s *scanner) findSetting(m mention) {
	c := readSettingCommand(s.text, m)
	name := s.text[c.operands[0].start:c.operands[0].end]
	place := 1 + swar.Count(hasFold(name, 0, "http-basic.")) // a user comes first
	if c.n <= place {
		return
	}
	v := c.operands[place]
	if v.form = setting; c.n > place+1 {
		v.form = spoken // more words follow, as in prose about the command
	}
	l := s.set.words.labelOf(name)
	switch {
	case c.secret, place == 2:
		l = label{topic: aboutPassword}
		s.done.value = max(s.done.value, v.start) // the name is not the value of --secret
	case prefixAt(name, 0, "pypi-token.", "gitlab-token.", "github-oauth.", "gitlab-oauth.", "bearer.") > 0:
		l = label{topic: aboutToken}
	case hasFold(s.text, m.start, "bundle") && strings.Contains(name, ".") && prefixAt(name, 0, "build.", "local.", "mirror.", "gem.") == 0:
		s.findHostLogin(v)
		return
	}
	if l.topic != noTopic && !l.topic.personal() {
		s.readValue(l, v.start, v.end, v.form)
	}
}

// findBundlerLogin reads a variable such as BUNDLE_GEMS__SHOP__COM, whose name spells a host.
func (s *scanner) findBundlerLogin(m mention) {
	end := skip(s.text, m.end, m.end+judged, upper|digit|dash)
	if n := prefixAt(s.text, end, "=", ": "); n > 0 && strings.Contains(s.text[m.end:end], "__") && prefixAt(s.text, m.end, "build__", "local__", "mirror__", "gem__") == 0 {
		s.findHostLogin(readArgument(s.text, end+n))
	}
}

// findHostLogin judges what Bundler keeps for a host: a user and a password, or a token with or without a word after it.
func (s *scanner) findHostLogin(v value) {
	user, password, _ := strings.Cut(s.text[v.start:v.end], ":")
	if isSecret(label{topic: aboutToken}, user, spoken) {
		s.report(ruleCommand, v.start, v.end)
	} else if isSecret(label{topic: aboutPassword}, password, v.form) && password[0] != '/' && password != "x-oauth-basic" {
		s.report(ruleCommand, v.end-len(password), v.end)
	}
}
