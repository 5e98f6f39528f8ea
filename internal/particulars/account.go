package particulars

import (
	"slices"
	"strings"
	"sync"

	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/rules"
	"github.com/traceveil/traceveil/trace"
)

// An accountCue is a word that may stand before an account's name. The less it says,
// the more the name must look like one. Words that leave no doubt, such as "logged in
// as", are the rules' to find.
type accountCue struct {
	text  string
	takes func(name string) bool
}

// cueSlot sorts cues by their last two bytes, so that most words of a text meet none.
func cueSlot(text string) int { return int(text[len(text)-2]&31)<<5 | int(text[len(text)-1]&31) }

var accountCues = sync.OnceValue(func() *[32 * 32][]accountCue {
	var cues [32 * 32][]accountCue
	for section, takes := range map[string]func(string) bool{"account cues": isHandle, "faint account cues": spellsName} {
		for _, text := range prose.Lists().Sections[section] {
			cues[cueSlot(text)] = append(cues[cueSlot(text)], accountCue{text, takes})
		}
	}
	return &cues
})

// findAccounts appends the user names that look the part and follow a cue.
func findAccounts(dst []trace.Finding, text string) []trace.Finding {
	cues := accountCues()
	for at := 2; at < len(text); at++ {
		space := strings.IndexByte(text[at:], ' ')
		if space < 0 {
			break
		}
		at += space
		for _, cue := range cues[cueSlot(text[:at])] {
			from := at - len(cue.text)
			if from < 0 || text[from]|0x20 != cue.text[0] || !strings.EqualFold(text[from:at], cue.text) || from > 0 && prose.Folded[text[from-1]] != 0 {
				continue
			}
			if start, end := handleAt(text, at+1); isAccount(text[start:end]) && cue.takes(text[start:end]) {
				dst = append(dst, finding("username", "account", start, end))
				break
			}
		}
	}
	return dst
}

// handleAt is [rules.AccountAt] for names that must end a word in any script.
func handleAt(text string, at int) (start, end int) {
	if start, end = rules.AccountAt(text, at); !prose.EndsWord(text, end) {
		return start, start
	}
	return start, end
}

// isAccount reports whether a name that is known to be an account's could be one person's.
func isAccount(name string) bool {
	if len(name) < 3 || !rules.IsPersonalAccount(name) {
		return false
	}
	for w := range prose.Words(name) {
		if !word.IsEveryday(name[w.Start:w.End]) {
			return true
		}
	}
	return false
}

// isHandle reports whether a word looks made up for an account: dking, maria47, j.okafor.
func isHandle(name string) bool {
	return spellsName(name) || anyPart(name, func(letters string, numbered bool) bool {
		return len(letters) > 3 && (numbered && !word.IsEveryday(letters) || isUnheardOf(letters) && !isDerived(letters))
	})
}

// spellsName reports whether a word is a first name with a number or more of a name: maria47, joseph.b, gibsonemily.
func spellsName(name string) bool {
	isGiven := func(text string) bool {
		_, ok := prose.Lists().Genders[text]
		return ok && !word.IsEveryday(text)
	}
	return anyPart(name, func(letters string, numbered bool) bool {
		const shortest = 4
		if isGiven(letters) || numbered && prose.Lists().Genders[letters] != prose.Unknown {
			return len(letters) >= shortest && len(letters) < len(name)
		}
		if len(letters) < 2*shortest || !isUnheardOf(letters) {
			return false
		}
		for cut := shortest; cut <= len(letters)-shortest; cut++ {
			if isGiven(letters[:cut]) || isGiven(letters[cut:]) {
				return true
			}
		}
		return false
	})
}

// anyPart reports whether a name is in lower case, and has a part that passes a test. Numbered parts end in two digits or more.
func anyPart(name string, test func(letters string, numbered bool) bool) bool {
	if name != prose.Fold(name) {
		return false
	}
	for w := range prose.Words(name) {
		letters := strings.TrimRight(name[w.Start:w.End], "0123456789")
		if !swar.HasDigit(letters) && test(letters, w.End-w.Start-len(letters) >= 2) {
			return true
		}
	}
	return false
}

// isDerived reports whether a rare word has the ending of an ordinary one, as "personalisation" has.
func isDerived(letters string) bool {
	return len(letters) > 8 && slices.ContainsFunc(prose.Lists().Sections["word endings"], func(ending string) bool { return strings.HasSuffix(letters, ending) })
}
