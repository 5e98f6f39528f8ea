package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// linkWords lead from a telling word to its value in a sentence.
var linkWords = newWordSet(`is was are be to as now it's c'est its use using try reads equals ist lautet war adalah là est es era
	sería é è jest är er`)

// findSpoken looks for a credential in the next few words of a sentence.
func (s *scanner) findSpoken(m mention) {
	text, limit := s.text, min(m.end+72, len(s.text))
	if m.topic >= aboutPassword && !m.weak {
		s.findStrongPassword(m.end)
	}
	words := 7
	owned := prefixAt(text, m.end, ownerLinks...) > 0 && !hasFold(text, m.start, "clave ") // which is also the key to success
	if m.weak || m.topic == aboutKey && !hasFold(text, m.end, " for ") {
		words = 2
	}
	// direct is set when only a link such as "is" comes before the word, and
	// linked when at least the last thing was one.
	i, direct, linked := skipAny(text, m.end, 3, "\"'`*"), true, false
	if n := prefixAt(text, m.end, "'s ", " will be "); n > 0 {
		i, linked = m.end+n-1, true
	} else if is(at(text, i), visible) && !is(text[m.end-1], wide) && (i > m.end || prefixAt(text, i, ", ", "- ") == 0) {
		return
	}
	for n := 0; n < words; n++ {
		if i = skip(text, i, limit, blank); i >= limit || !is(text[i], visible|wide) {
			return
		}
		if is(text[i], wide) && !accented(text[i]) {
			end := skip(text, i, limit, wide)
			if strings.Contains(text[i:end], "。") {
				return
			}
			i, linked = end, linked || ascii.HasAnyPart(window(text, end-6, end), wideLinks...) || n == 1 && prefixAt(text, m.end, " от ", " для ") > 0 // Russian has no "is"
			direct = direct && n == 0 && linked && end-m.end <= 6
			continue
		}
		if name := text[m.start:m.end]; strings.HasPrefix(text[i:], name) && at(text, i+len(name)) == ' ' {
			return // it gets its own turn
		}
		v := s.spokenWord(i)
		if m.topic == aboutPIN {
			v.end = withSecondHalf(text, v.start, v.end)
		}
		word := text[v.start:v.end]
		if n == 0 && (properties.has(word) || properties.has(strings.TrimSuffix(word, "s"))) && !asides.has(word) {
			return // "password policy" is another thing
		}
		if n > 0 && at(text, v.start-3) == ':' && !direct {
			v.form = spoken // quotes after another name's colon say nothing of this one
		}
		if m.topic >= aboutPassword && !m.weak && v.form != literal && (direct || isOwn(text, m)) && linkWords.has(wordBefore(text, skipBack(text, i, i-2, blank)-swar.Count(at(text, i-2) == ':'))) {
			if end := statedPhraseEnd(text, m, v.start); end > 0 {
				s.reportSecret(m.label, v.start, end)
				return
			}
		}
		stated := direct && linked && (v.form == literal || !describes(text, m, word, n))
		// Only a key in both cases goes after a vague name, and the ids in a log have one.
		hopeless := m.weak && m.topic < aboutPIN && v.form == spoken && present(word)&upper == 0
		if !hopeless && ((n == 0 || linked) && s.isSpokenSecret(m, v, stated || isLabelled(text, m, v, n)) || len(word) >= 20 && m.topic != aboutPIN && isKey(word, spoken) && !s.namedID(v.start)) {
			s.reportSecret(m.label, v.start, v.end)
			if m.topic == aboutPassword {
				s.findOtherPassword(m, v.next)
			}
			return
		}
		if i = max(v.next, i+1); oneOf(text[i-1], ".?!;") {
			return
		}
		linked = linkWords.has(word) || word == "still" && linked || word == "from" && hasFoldBefore(text, v.start, "changed ") || text[i-1] == ':' || word == "=" || word == "-" || word == "->" || word == "/"
		direct = direct && linked && (word != "to" || isOwn(text, m) || isBeingSet(text, m)) ||
			owned && n > 0 && n <= 4 && copulas.has(word) && !strings.ContainsAny(text[m.end:i], ",(\n")
		if text[i-1] == ':' && endsLine(text, i) {
			i = skip(text, i, limit, space)
		}
	}
}

var (
	// ownerLinks lead from a telling word to what it opens, as in "the password for the router is …".
	ownerLinks = []string{" for ", " of ", " to the ", " to my ", " on ", " für ", " vom ", " du ", " de ", " del ", " do ", " da ", " para ", " voor ", " van "}
	copulas    = newWordSet(`is ist lautet est es é è`)
	// clauseWords can follow a stated password, and seldom an adjective.
	clauseWords  = newWordSet(`and but btw please thanks yesterday und aber et mais y pero e mas`)
	settingVerbs = []string{"I set the ", "i set the ", "We set the ", "we set the ", "'ve set the ", "hanged the "}
)

// describes reports whether a plain word, n words after m, only says something about the password.
// The further it stands from "my password is", the likelier that is.
func describes(text string, m mention, word string, n int) bool {
	if n > 2 || n > 0 && isBeingSet(text, m) {
		return isQuality(word)
	}
	return qualities.has(word) && !isOwn(text, m)
}

// isBeingSet reports whether the words at m are the object of "I set the", "we set the" or "changed the".
func isBeingSet(text string, m mention) bool {
	return ascii.HasAnyPart(window(text, m.start-len("changed the "), m.start), settingVerbs...)
}

// findStrongPassword reports the first word soon after i, and on its line, that is a password
// by its build.
func (s *scanner) findStrongPassword(i int) {
	text, limit := s.text, lineEnd(s.text, i, i+72)
	if !is(at(text, i), blank) && !oneOf(at(text, i), ",?)") || i < s.done.strong {
		return
	}
	if at(text, limit-1) == ':' {
		limit = lineEnd(text, skip(text, limit, limit+16, space), limit+48)
	}
	for ; i < limit; i = max(skip(text, i, limit, visible), i+1) {
		if s.done.strong = i; !is(text[i], space) && is(text[i-1], space) {
			v := s.spokenWord(i)
			if word := text[v.start:v.end]; isStrongPassword(word) && !isAlgorithm(word) || isCountedPassword(word) && is(word[0], upper) && is(word[1], lower) {
				s.report(rulePassword, v.start, v.end)
				return
			}
		}
	}
}

// isLabelled reports whether v, which stands n words after m, is as plainly named as in
// "Password for staging: x" and "username ann, password x".
func isLabelled(text string, m mention, v value, n int) bool {
	if n == 0 {
		return v.start == m.end && endsLine(text, v.end) || followsUser(text, m.start) ||
			hasFoldBefore(text, m.start, ", ") && strings.Contains(window(text, m.start-32, m.start), "sername ")
	}
	return n <= 4 && at(text, v.start-2) == ':' && prefixAt(text, m.end, " for ", " (") > 0 && endsLine(text, v.end)
}

// followsUser reports whether "user ann, " or "as ann with " comes before i.
func followsUser(text string, i int) bool {
	for _, link := range [...]string{", ", " and ", " with ", " with the ", " and the "} {
		if end := i - len(link); hasFold(text, end, link) {
			start := skipBack(text, end, end-longestAccount, mailByte|atSign)
			name := text[start:end]
			return at(text, start-1) == ' ' && leadsToUser(text, start) && !notAccounts.has(name) && !properties.has(name) && !isPredicate(name)
		}
	}
	return false
}

// leadsToUser reports whether the words before i bring in an account, and not a topic
// as "add user signup", "the login form" and "such as tokens" do.
func leadsToUser(text string, i int) bool {
	lead := wordBefore(text, i)
	before := wordBefore(text, i-len(lead)-1)
	if strings.EqualFold(lead, "as") {
		return !strings.EqualFold(before, "such") && !strings.EqualFold(before, "well")
	}
	return userNouns.has(lead) && (before == "" || beforeUser.has(before))
}

var (
	userNouns  = newWordSet(`user username login`)
	beforeUser = newWordSet(`with as use using try is are for`)
)

// isOwn reports whether "my", "his" or "her" comes before the words at m.
func isOwn(text string, m mention) bool {
	return hasFoldBefore(text, m.start, "my ") || prefixAt(text, m.start-len(" his "), " his ", " her ") > 0
}

var wideLinks = []string{"是", "为", "為", "成", "：", "は", "는", "은", "를", "هي", "هو", "—", "–", "→", "」", "「", "“"}

// findSpokenBefore finds the value in "… is my password" and "… is your Acme login code".
func (s *scanner) findSpokenBefore(m mention) {
	before := window(s.text, m.start-24, m.start)
	if !strings.Contains(before, "s my ") && !strings.Contains(before, " is ") && !strings.Contains(before, " as ") {
		return
	}
	for _, link := range [...]string{" is my ", " that's my ", " is the ", " is your ", " as the ", " as my ", " as "} {
		n := strings.LastIndex(before, link)
		if n < 0 || count(before[n+len(link):], blank) > swar.Count(m.topic == aboutPIN || m.topic == aboutPassword && wordAfter(s.text, m.end) == "") {
			continue
		}
		end := m.start - len(before) + n
		v := s.spokenWord(skipBack(s.text, end, end-judged, visible))
		v.form = spoken
		if link == " as the " && m.topic == aboutPassword && isChosen(s.text, v) {
			v.form = alone
		}
		if !s.namedID(v.start) {
			s.readValue(m.label, v.start, v.end, v.form)
		}
	}
}

// isChosen reports whether v follows "use", and is not a sort of thing as in "never use birthdays".
func isChosen(text string, v value) bool {
	word := text[v.start:v.end]
	return hasFoldBefore(text, v.start, "use ") && len(word) >= 6 && !isQuality(word) && !strings.HasSuffix(word, "s") &&
		!ascii.HasAnyPart(window(text, v.start-len("never use "), v.start), negations...)
}

var negations = []string{"not ", "n't ", "ever "}

// findOtherPassword finds a second password after the one that ends at i.
func (s *scanner) findOtherPassword(m mention, i int) {
	n := prefixAt(s.text, i, " and the new one is ", " the new one is ", " and then ", " and ", " or ", " to ", " now it's ", " now it is ")
	if v := s.spokenWord(i + n); n > 0 && !strings.ContainsAny(s.text[v.start:v.end], ".:=/") && present(s.text[v.start:v.end])&upper != 0 {
		s.readValue(m.label, v.start, v.end, spoken)
	}
}

// spokenWord reads a quoted string, or a word without the punctuation around it.
func (s *scanner) spokenWord(i int) value {
	i = skipAny(s.text, i, 2, "*(")
	i += swar.Count(at(s.text, i) == '[' && is(at(s.text, i+1), digit))
	if v, ok := readQuoted(s.text, i); ok {
		return v
	}
	end := wordRunEnd(s.text, i, i+longestValue)
	v := value{start: i, end: end, next: end, form: spoken}
	for v.end > i && oneOf(s.text[v.end-1], ".,;:?)]}\"'`*") {
		v.end--
	}
	return v
}

// isSpokenSecret judges a word that follows a telling word or a link. If stated,
// as in "my password is …", even a plain word can be the password.
func (s *scanner) isSpokenSecret(m mention, v value, stated bool) bool {
	word := s.text[v.start:v.end]
	if len(word) < shortestSecret(m.label) || hasFold(word, 0, "--") {
		return false
	}
	if n := strings.IndexAny(word, "=:"); n >= 0 && (is(at(word, n+1), quote) || trace.MarkerLength(s.text[v.start+n+1:]) > 0 || word[n] == '=' && (commonValues.has(word[:n]) || references.has(word[:n]))) {
		return false // another name and its value
	}
	if _, rest, _ := strings.Cut(word, "="); m.topic < aboutPassword && startsPair(word, 0) && rest != "" && rest[0] != '=' && !isSecret(label{topic: aboutToken}, rest, spoken) {
		return false // a field of a log line, as in "token refresh failed: status=401"
	}
	if v.form == literal && (m.topic >= aboutSecret && oneWord(word) && !isCode(word) && (stated || !isName(word) && m.topic >= aboutPassword) ||
		stated && m.topic >= aboutPassword && !oneWord(word)) {
		return isSecret(m.label, word, literal)
	}
	if m.topic == aboutPassword && is(s.text[v.start-1], wide) && v.start-m.end <= len("是") && present(word)&digit != 0 && prefixAt(s.text, v.next, "，", "。", "；") > 0 {
		return isSecret(m.label, strings.TrimSuffix(word, "#"), alone) // Chinese needs no link
	}
	if stated && m.topic == aboutPassword && !m.weak && len(word) >= 6 && (v.next > v.end || endsLine(s.text, v.end) || clauseWords.has(wordAfter(s.text, v.end)) || prefixAt(s.text, v.end, " if you ", " for now", "입니다", "이에요", "예요") > 0) {
		return isSecret(m.label, strings.TrimSuffix(word, "!"), alone) && (isOwn(s.text, m) || !isPredicate(word) || !all(word, lower|dash) && looksLikePassword(word))
	}
	return isSecret(m.label, word, spoken)
}
