package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

var (
	// notAccounts stand in sentences where a user's name could.
	notAccounts = newWordSet(`a an the this that these those it he she they we him her them us his their its my our your
		is was are were be been has have had gets got get can could will would may must should does did not never and or
		who which when while if once then also just still already now first last ever always again soon well long usual such
		before after with without to from in on at by for of as any some each every another other someone somebody anyone
		everyone yourself myself itself one two both same different normal regular local remote current new second
		customer customers client member employee manager staff editor viewer owner superuser nonroot non-root part
		account accounts session sessions id ids input access request requests identity role roles token login
		successful success failure x foo bar whose expected described shown specified required needed intended follows
		below above becomes needs being getting stays remains recently actually`)
	// afterAccount may follow a user's name in a sentence.
	afterAccount = newWordSet(`from on at in with via using by and but to port since now successfully`)
)

// findAnnouncedUser finds the name in "logged in as ann", "Accepted publickey for ann"
// and "user ann authenticated", given the words that speak of logging in.
func (s *scanner) findAnnouncedUser(m mention) {
	text := s.text
	past := strings.Contains(text[m.start:m.end], "ed")
	if past {
		s.findUserBefore(m.start)
	}
	i := m.end
	if hasFold(text, i, " to ") { // a host
		i = skip(text, i+len(" to "), i+64, visible)
	}
	i += prefixAt(text, i, " successfully", " successful", " succeeded", " failed")
	link := prefixAt(text, i, " as: ", " as ", " account ", " for user ", " for ", " by user ")
	switch {
	case m.topic == aboutAccount && at(text, i) == ' ':
		link = max(link, 1)
	case link == 0, is(at(text, m.start-1), letter), i == m.end && link != len(" for user ") && hasFold(text, i, " for "), i == m.end && hasFold(text, i, " account "):
		return
	}
	i += link
	i += prefixAt(text, i, "invalid user ", "the user ", "user ", "user: ")
	if domain := skip(text, i, i+16, upper|digit); at(text, domain) == '\\' && domain > i {
		i = skipAny(text, domain, 2, `\`)
	}
	start, end := AccountAt(text, i)
	name, next := text[start:end], wordAfter(text, end)
	if hasFoldBefore(text, m.end, " is") && !isOwn(text, m) && !hasFold(text, m.start, "my ") && (isPredicate(name) || is(at(name, 0), upper) && !isHandle(name)) {
		return // "the username is ignored", "the username is Ann"
	}
	if hasFold(text, m.start, "invalid") && next != "from" {
		return // not sshd's
	}
	// In "logged in as domain admin", the first word is no name.
	plain := past && m.topic == aboutLogin && !isPredicate(name) && !is(at(next, 0), upper) && IsPersonalAccount(next) && !hasFold(next, 0, "account")
	if plain || start > i || at(text, end) != ' ' || next == "" || afterAccount.has(next) || isHandle(name) {
		s.reportAccount(start, end)
	}
}

// findUserBefore finds "user ann" before the verb at i.
func (s *scanner) findUserBefore(i int) {
	text := s.text
	for _, word := range [...]string{" successfully ", " has ", " was ", " is "} {
		if hasFoldBefore(text, i, word) {
			i -= len(word) - 1
		}
	}
	end := skipBack(text, i-1, i-2, quote)
	start := skipBack(text, end, end-longestAccount, tokenByte|dot)
	before := skipBack(text, start, start-1, quote)
	if at(text, i-1) == ' ' && (hasFoldBefore(text, before, "user ") || hasFoldBefore(text, before, "user=") || hasFoldBefore(text, before, "user: ")) && start < end {
		s.reportAccount(start, end)
	}
}

// connectionParts stand near the user name that a program connects with.
var connectionParts = []string{"host", "Host", "port", "database", "url", "server", "registry"}

// findNamedUser finds the value of "Username:" and LOGNAME=.
func (s *scanner) findNamedUser(m mention) {
	text := s.text
	if v, ok := violatingValue(text, m.start, m.end); ok {
		s.readValue(m.label, v.start, v.end, v.form)
		return
	}
	i, assigned := afterSeparator(text, m.start, m.end)
	if n := prefixAt(text, m.end, "是", "为", " "); (n > 0 || is(at(text, m.end), letter)) && !assigned && is(text[m.start], wide) {
		i, assigned = skipAny(text, m.end+n, 1, " "), true
	}
	if !assigned || m.weak {
		return
	}
	if at(text, i) == '[' && is(at(text, i+1), quote) {
		i++
	}
	start, end := AccountAt(text, i)
	// In code, a word without quotes is a variable.
	bare := start == i && endsLine(text, end) && (text[m.end] != '=' || isEnvName(text[m.start:m.end])) && text[m.end] != ' ' &&
		!isName(text[start:end]) && (!is(text[m.start], lower) || count(text[start:end], upper) == 0)
	if bare = bare || is(text[m.start], wide) && isHandle(text[start:end]); (bare || start > i && at(text, end) == text[i]) && !ascii.HasAnyPart(window(text, m.start-96, end+96), connectionParts...) {
		s.reportAccount(start, end)
		if hasFold(text, m.start, "logname=") && IsPersonalAccount(text[start:end]) {
			s.homeUser = text[start:end]
		}
	}
}

// findLoggedUser finds the name in a web server's log, given the end of the address.
func (s *scanner) findLoggedUser(i int) {
	if hasFold(s.text, i, " - ") {
		if start, end := AccountAt(s.text, i+len(" - ")); hasFold(s.text, end, " [") && at(s.text, end+4) == '/' {
			s.reportAccount(start, end)
		}
	}
}

func (s *scanner) reportAccount(start, end int) {
	name := s.text[start:end]
	if IsPersonalAccount(name) && !notAccounts.has(name) && !isUUID(name) && !hasIDPrefix(name) && !isConstant(name) && !isAdverb(name) {
		s.report(ruleUsername, start, end)
	}
}

func isAdverb(word string) bool {
	return len(word) >= 9 && strings.HasSuffix(word, "ly") && all(word, lower)
}
