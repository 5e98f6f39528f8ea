package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// sitePages stand where a person's name does in the addresses of social networks.
var sitePages = newWordSet(`about ads api blog business developers dialog docs embed events explore groups hashtag help home
	intent iv joinchat legal login marketplace oauth pages photo plugins policies policy privacy proxy reel reels search settings
	share sharer signup stories terms tos tr watch widgets addstickers accounts`)

// findProfile finds the name or number in the address of a person's page, given the address up to there.
// Under a weak label the page may be a product's, so its name is a handle: a user's name would go
// wherever else the record has it.
func (s *scanner) findProfile(m mention) {
	text := s.text
	if m.start < s.done.value || !isMainSite(text, m.start) {
		return
	}
	start := m.end + prefixAt(text, m.end, "profile.php?id=", "people/", "@")
	end := skipBack(text, skip(text, start, start+longestValue, tokenByte|dot|wide|percent), start, dot)
	if is(at(text, start), alnum) { // Chinese may follow with no space
		end = min(end, skipSpelled(text, start, end, tokenByte|dot|percent))
	}
	name := text[start:end]
	switch {
	case len(name) < 3, sitePages.has(name), isPlaceholder(name), isVersion(name), isFileName(name), hasSuffixFold(name, ".php"), isBot(name):
	case !m.weak:
		s.report(ruleUsername, start, end)
	default:
		s.report(ruleHandle, start, end)
		if sign := strings.LastIndexByte(window(text, m.start-96, m.start), '@'); sign >= 0 { // the text of the link
			if from := max(m.start-96, 0) + sign + 1; strings.EqualFold(window(text, from, from+len(name)), name) && !is(at(text, from+len(name)), tokenByte) {
				s.report(ruleHandle, from, from+len(name))
			}
		}
	}
}

// isMainSite reports whether the host at i has no more before it than "www", "m" or a language.
// Others, such as developers.facebook.com, have no profiles.
func isMainSite(text string, i int) bool {
	sub := text[skipBack(text, i, i-16, tokenByte|dot):i]
	return sub == "" || hasSuffixFold(sub, ".") && (len(sub) <= len("de.") || at(sub, 2) == '-' || prefixAt(sub, 0, "www.", "web.", "old.", "mobile.") > 0)
}

func isBot(name string) bool { return strings.EqualFold(lastWord(name), "bot") }

var (
	// handleWords can follow a network's name in the name of an account on it.
	handleWords = newWordSet(`handle id user username name account profile nick tag`)
	// notHandles are parts of the names that code gives to a network's settings, and calls to a whole group.
	notHandles = newWordSet(`telegram instagram facebook twitter skype discord snapchat tiktok handle icon logo image link share
		client channel everyone people com org net io`)
)

// handleEnd returns the end of the account on a social network at i, or 0. Without an '@' in
// front, it must be all that the network's name is given, and be built like a handle.
func handleEnd(text string, i int, weak, linked, distant bool) int {
	start := i + prefixAt(text, i, "live:.", "live:") // Skype's
	end := skipBack(text, skip(text, start, start+longestAccount, tokenByte|dot), start, dot)
	name, before := text[start:end], at(text, i-1)
	if at(text, end) == '#' && skip(text, end+1, end+6, digit) == end+5 { // Discord's
		return end + 5
	}
	if len(name) < 3 || oneOf(at(text, end), `/(@=[`) || at(text, end) == ':' && is(at(text, end+1), visible) || isVersion(name) || isFileName(name) || isBot(name) {
		return 0
	}
	for n := 0; n < len(name); n++ {
		part := name[n:wordEnd(name, n)]
		if notHandles.has(part) || commonValues.has(part) || properties.has(part) {
			return 0
		}
		n += max(len(part)-1, 0)
	}
	if before == '@' {
		decorator := is(at(text, skipBack(text, i-1, i-32, blank)-1), newline)
		announced := linked || !distant && at(text, i-3) != '.' || handleWords.has(wordBefore(text, i-1)) // and not just mentioned
		return end * swar.Count(announced && !is(at(text, i-2), alnum) && !decorator)
	}
	given := linked && (i == 0 || is(before, quote) || before == ' ' && at(text, i-2) != '=' || !weak) || end == len(text) && oneOf(before, ",;\t")
	if all(name, digit) {
		return end * swar.Count(given && !weak && len(name) >= 6)
	}
	return end * swar.Count(given && is(name[0], letter) && !isConstant(name) && (start > i || len(name) >= 6 && isHandle(name) && (!weak || wordAfter(text, end) == "") || !weak && (i == 0 || is(before, quote))))
}

// findHandleBefore finds "@ann on Telegram", given the network's name.
func (s *scanner) findHandleBefore(m mention) {
	if end := m.start - len(" on "); hasFold(s.text, end, " on ") {
		if start := skipBack(s.text, end, end-longestAccount, tokenByte|dot); at(s.text, start-1) == '@' {
			s.report(ruleHandle, start, handleEnd(s.text, start, true, true, false))
		}
	}
}
