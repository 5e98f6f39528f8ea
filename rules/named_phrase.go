package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

var (
	// describingWords show that words after a name are about a password, or are code.
	describingWords = newWordSet(`password passwords passwd passphrase pwd user users username login account character
		characters chars letters digits length string str bytes bool none null nil true false empty blank optional required
		default if else or await new lambda return value field file error invalid incorrect denied missing unknown
		updated changed expired stored provided specified authentication encrypted hashed hash env variable min max
		minimum access key token files compat database passe passwort zeichen caracteres caractères caratteri`)
	// remarkWords show the same after a colon, which prose uses too.
	remarkWords = newWordSet(`must should cannot can will not no too see same ask enter leave use used using set wrong failed
		found given sent please forgot forgotten least ok`)
	// openingWords start a remark.
	openingWords = newWordSet(`the a an your for to as in from via only it is`)
	// functionWords hold a sentence together, and are rare in a password.
	functionWords = newWordSet(`a an the this that these those it its is was are were be been has have had does do did can could will would
		may might must should not no never neither nor and or but if then than so as at by for from in into of on to with without we you they he she
		our your their his her when which who what where why how also just still only very too more most now again enough`)
	// actions come before "password" in the name of a step or a test.
	actions = newWordSet(`reset forgot change test enter confirm check update verify show`)
	// programs follow a variable that is set for one command.
	programs = newWordSet(`psql pg_dump pg_restore pg_dumpall createdb mysql mysqldump npm npx yarn pnpm node bun deno python python3
		pytest uv poetry make go cargo java mvn gradle docker bash sh sudo ssh sshpass restic borg bundle rails rake php
		terraform ansible helm kubectl git curl exec`)
)

// phraseEnd returns the end of the words at start if they could be a password with spaces
// in it, or else 0. They must reach the end of the line, one of the closers or the next name.
func phraseEnd(text string, start int, closers string) int {
	const mostWords = 24
	prose := at(text, skipBack(text, start, start-40, blank)-1) != '='
	for i, words := start, 1; words <= mostWords; words++ {
		end := i
		for limit := wordRunEnd(text, i, i+32); end < limit && !oneOf(text[end], closers) && !startsNextName(text, end); {
			end++
		}
		word := text[i:end]
		if !is(at(word, 0), alnum) && (words == 1 || word != "&") || describingWords.has(word) ||
			prose && (remarkWords.has(word) || words == 1 && openingWords.has(word)) || strings.ContainsAny(word, "\"`(){}[]<>=:;,./\\|_?") {
			return 0
		}
		if endsLine(text, end) || oneOf(text[end], closers) || startsNextName(text, end) || hasFold(text, skip(text, end, end+16, blank)-1, " # ") {
			return end * swar.Count(words > 1)
		}
		if i = end + 1; text[end] != ' ' {
			return 0
		}
	}
	return 0
}

// startsNextName reports whether a line of names and values goes on to its next name at i.
func startsNextName(text string, i int) bool {
	if !oneOf(text[i], " ,;&") {
		return false
	}
	name := skipAny(text, i, 3, " ,;&|")
	end := skip(text, name, name+32, tokenByte|dot)
	return end > name && (at(text, end) == '=' && at(text, end+1) != '=' || (name > i+1 || is(text[name], upper)) && hasFold(text, end, ": ")) || hasFold(text, i, " | ")
}

// spacedPasswordEnd returns the end of the unquoted value v of the name at m if it
// goes on after a space, or else 0.
func spacedPasswordEnd(text string, m mention, name int, v value) int {
	if m.weak || m.topic < aboutSecret || at(text, v.end) != ' ' || at(text, name) == '-' {
		return 0
	}
	if at(text, name-1) == ';' { // a connection string
		return phraseEnd(text, v.start, `;"'`)
	}
	next := text[v.end+1 : skip(text, v.end+1, v.end+32, tokenByte)]
	if v.start == m.end+1 && (programs.has(next) || count(next, dash) > 0) || (linkWords.has(next) || functionWords.has(next)) && looksLikePassword(text[v.start:v.end]) {
		return 0
	}
	end := phraseEnd(text, v.start, `.,;)}"'`)
	if end == 0 || v.start == m.end+1 && is(at(text, name-1), quote) && at(text, end) == text[name-1] && isEnvName(text[name:m.end]) {
		return end
	}
	lead := text[min(skipLineNumber(text, lineStart(text, name, name-80)), name):name]
	phrase, short := text[v.start:end], count(text[v.start:end], blank) < 2
	switch {
	case actions.has(wordBefore(text, m.start)):
		return 0
	case m.topic < aboutPassword: // the word has other senses, so it takes a setting's name or a seed in groups
		return end * swar.Count(!short && endsLine(text, end) && (is(at(text, m.start-1), dash|dot) && m.topic == aboutSecret || all(phrase, upper|digit|blank) && mixed(phrase)))
	case !endsLine(text, end) && !startsComment(text, end), short && (count(lead, blank) > 2 || !all(lead, alnum|wide|dash|blank)):
		return end * swar.Count(isWordSalad(phrase) && !isAmbiguous(text[m.start:m.end]))
	}
	remark := is(phrase[0], upper) && all(phrase[1:], lower|blank) && count(phrase, blank) < 3
	return end * swar.Count(!remark)
}

// isWordSalad reports whether words with nothing to set them off from a sentence are a
// password all the same: no grammar joins them, and they are three or have a number.
func isWordSalad(phrase string) bool {
	words, common := 0, 0
	for word := range strings.SplitSeq(phrase, " ") {
		if common += swar.Count(commonValues.has(word)); functionWords.has(word) || words == 0 && (isPredicate(word) || isAdverb(word) || all(word, digit)) {
			return false
		}
		words++
	}
	return common*3 < words && (words >= 3 && words <= 8 || words == 2 && mixed(phrase))
}

// statedPhraseEnd returns the end of the password of several words in "my password is …", or 0.
func statedPhraseEnd(text string, m mention, start int) int {
	if m.topic == aboutPassword {
		clause := window(text, start, start+64)
		if and := strings.Index(clause, " and "); and >= 0 {
			text = text[:start+and]
		} else if len(clause) == 64 && !strings.ContainsAny(clause, ".,;)\n") {
			return 0
		}
	}
	end := phraseEnd(text, start, ".,;)")
	phrase := window(text, start, end)
	if first, _, _ := strings.Cut(phrase, " "); end == 0 || looksLikePassword(first) || hasFoldBefore(text, m.end, " by") {
		return 0
	}
	return end * swar.Count(isWordSalad(phrase) || m.topic == aboutPassphrase && (count(phrase, blank) >= 11 || isOwn(text, m)))
}

// isSecretPhrase reports whether v, found in quotes, is a few made-up words and no caption or remark.
func isSecretPhrase(v string) bool {
	if n := count(window(v, 0, judged), blank); n == 0 || n > 5 || len(v) > 48 || !all(v, lower|digit|blank) || isMessage(v) {
		return false
	}
	own := false
	for word := range strings.SplitSeq(v, " ") {
		if functionWords.has(word) || remarkWords.has(word) || isState(word) {
			return false
		}
		own = own || !commonValues.has(word) && !describingWords.has(word) && !serviceWords.has(word)
	}
	return own
}
