package people

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/trace"
)

// Source code is full of words that are given names too: Len, Conn, Rand, sol. The
// model sees a few tokens, but one call or declaration settles such a word for a whole text.

// dropIdentifiers deletes the names of one word that text also uses, in the same spelling, as
// an identifier, or that are on no list of names and stand amid code. One in quotes or after words
// that show a person stays, and can still spread.
func (d *Detector) dropIdentifiers(found []trace.Finding, text string) []trace.Finding {
	found = slices.DeleteFunc(found, func(f trace.Finding) bool {
		word := bareWord(text, f)
		return word != "" && d.isUnlisted(word) && isAmidCode(text, f.Start, f.End) && !showsPerson(text, f.Start, f.End)
	})
	isCode := identifiersAmong(found, text)
	if len(isCode) == 0 {
		return found
	}
	isMistake := func(f trace.Finding) bool { return isCode[bareWord(text, f)] && !showsPerson(text, f.Start, f.End) }
	for _, f := range found { // a variable is often named for the person in it
		if name := text[f.Start:f.End]; !isMistake(f) && ascii.IsUpper(name[0]) {
			delete(isCode, strings.ToLower(name))
		}
	}
	return slices.DeleteFunc(found, isMistake)
}

// isUnlisted reports whether neither the lists of names nor its vector make word a person's.
func (d *Detector) isUnlisted(word string) bool {
	e := d.model.Lexicon.Lookup(tagger.Hash(word))
	return e.Level(tagger.Given)+e.Level(tagger.Surname) == 0 && e.Level(tagger.Personal) < 5
}

var (
	codeMarks = []string{" := ", ") {\n", "struct {\n", ");\n", " != ", "\nfunc ", " def ", "self.", "\treturn ", "  return "}
	// credits name the people in comments.
	credits = []string{"by ", "uthor", "hanks", "opyright", "TODO", "@"}
)

// isAmidCode reports whether text[start:end] has statements close by, and is neither in a string nor a credit.
func isAmidCode(text string, start, end int) bool {
	const reach = 200
	before := text[max(0, start-reach):start]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return len(line) < len(before) && ascii.HasAnyPrefix(line, "\t", "  ", "//", "func ", "type ") && !strings.ContainsAny(line, `"'`) &&
		!ascii.HasAnyPart(line, credits...) && ascii.HasAnyPart(text[start-len(before):min(len(text), end+reach)], codeMarks...)
}

// identifiersAmong returns the bare words of found that text uses as identifiers.
func identifiersAmong(found []trace.Finding, text string) map[string]bool {
	var sieve tagger.Sieve
	unsettled := map[string]bool{}
	for _, f := range found {
		if word := bareWord(text, f); word != "" {
			unsettled[word] = true
			sieve.Add(word)
		}
	}
	if len(unsettled) == 0 {
		return nil
	}
	isCode := map[string]bool{}
	for at := range sieve.Starts(text) {
		end := tagger.Read(text, at).End
		if word := text[at:end]; unsettled[word] && isIdentifier(text[:at], text[end:]) {
			isCode[word] = true
			if delete(unsettled, word); len(unsettled) == 0 {
				break
			}
		}
	}
	return isCode
}

// bareWord returns the word of a name that has only one, unless it is in quotes.
func bareWord(text string, f trace.Finding) string {
	word := strings.TrimPrefix(text[f.Start:f.End], "An ") // as comments introduce a type
	if f.Kind != KindName || len(word) < 3 || !ascii.Only(word, &identifierBytes) || strings.IndexByte(`"'`, ascii.At(text, f.Start-1)) >= 0 {
		return ""
	}
	return word
}

var (
	identifierBytes = ascii.Set("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")

	definers   = wordset.Of(`def func fn function class type struct`)
	declarers  = wordset.Of(`let var const`)
	primitives = wordset.Of(`int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64`)
)

// isIdentifier reports whether only code would put a word between these two texts.
func isIdentifier(before, after string) bool {
	const reach = 48
	before, after = before[max(0, len(before)-reach):], after[:min(len(after), reach)]
	lead := strings.TrimSuffix(before, " ")
	lead = lead[strings.LastIndexAny(lead, " \t\n")+1:]
	assigned, isAssigned := strings.CutPrefix(after, " = ")
	switch {
	case ascii.HasAnyPrefix(after, "()", "{}", " := ", "::new"), lead == "self.", lead == "this.", strings.HasSuffix(lead, "[]") && !strings.HasSuffix(before, " "):
		return true
	case definers[lead] && ascii.HasAnyPrefix(after, "(", " {", " struct", " interface", " func", " []"):
		return true
	case (lead == "var" || lead == "type") && ascii.HasAnyPart(before, "\n"+lead+" ", "\t"+lead+" ") && isQualified(after):
		return true
	case strings.HasSuffix(before, "*") && (lead == "*" || strings.HasSuffix(lead, "(*") || strings.HasSuffix(lead, "]*")) && ascii.HasAnyPrefix(after, ")", " {"):
		return true
	case strings.HasPrefix(after, "{"):
		return identifierEnd(after[1:]) > 0
	case isAssigned:
		return declarers[lead] || startsCall(assigned)
	case strings.HasPrefix(after, "."):
		return startsCall(after[1:])
	case strings.HasSuffix(before, ".") && len(lead) > 1:
		return ascii.HasAnyPrefix(after, "(", ") {", ", error)") && ascii.HasAnyPart(before, "\t", "\n  ", "= ", "func ")
	}
	rest := strings.TrimLeft(after, " \t")
	return len(rest) < len(after) && primitives[rest[:identifierEnd(rest)]]
}

// isQualified reports whether text starts like " pkg.Type".
func isQualified(text string) bool {
	text, spaced := strings.CutPrefix(text, " ")
	end := identifierEnd(text)
	return spaced && end > 0 && ascii.At(text, end) == '.' && identifierBytes[ascii.At(text, end+1)]
}

// startsCall reports whether text starts like "f(" or "a.b.f(".
func startsCall(text string) bool {
	for {
		end := identifierEnd(text)
		if next := ascii.At(text, end); end == 0 || next != '.' {
			return end > 0 && next == '(' && !ascii.IsDigit(text[0]) && !strings.HasPrefix(text[end:], "(at)")
		}
		text = text[end+1:]
	}
}

func identifierEnd(text string) (end int) {
	for end < len(text) && identifierBytes[text[end]] {
		end++
	}
	return end
}
