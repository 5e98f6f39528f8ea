package people

import (
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/trace"
)

// The model takes words that are joined by "_", "." or "-" for code. In the path of a document, and
// in a login such as ann.kim, the lexicon alone says whether they are a name.

var (
	documentTypes = wordset.Of(`pdf doc docx odt rtf txt md xls xlsx ods csv ppt pptx jpg jpeg png heic tif tiff dcm vcf eml msg
		mp3 mp4 m4a wav zip PDF DOC DOCX JPG JPEG PNG`)
	// papers are about one person, so a word beside them needs less to be a name.
	papers = wordset.Of(`cv resume curriculum lebenslauf passport payslip paystub headshot offer contract discharge referral prescription
		patient patients employee employees candidate candidates applicant applicants`)
	// namesakes are made of two names, and are no one.
	namesakes = wordset.Of(`montecarlo santaclara santamaria`)
	// domains end the names of hosts. Those that are common surnames too, such as li, are left out.
	domains = wordset.Of(`edu com org net gov mil int io ai co app dev me tv de fr uk us ca eu in cn jp ch at be se no es it nl`)

	inPath = ascii.Set("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-./\\")
)

// isDocument reports whether text ends as the name of a document, a picture or a recording does.
func isDocument(text string) bool {
	for n := len(".md"); n <= min(len(text), len(".docx")); n++ {
		if text[len(text)-n] == '.' {
			return documentTypes[text[len(text)-n+1:]]
		}
	}
	return false
}

// joinedNames appends the names in the paths and logins that have a word at one of these positions.
func (d *Detector) joinedNames(dst []trace.Finding, text string, words []int) []trace.Finding {
	if loneConfidence < d.thresholds[tagger.Name] {
		return dst
	}
	isPart := func(c byte) bool { return inPath[c] || c >= utf8.RuneSelf && c < 0xE0 && c != 0xC2 }
	done := 0
	for _, at := range words {
		if at < done {
			continue
		}
		start, end := at, at
		for start > done && isPart(text[start-1]) {
			start--
		}
		for end < len(text) && isPart(text[end]) {
			end++
		}
		done, end = end, start+len(strings.TrimRight(text[start:end], "."))
		for start < at && !utf8.RuneStart(text[start]) { // the rest of a mark or a Han character
			start++
		}
		if run := text[start:end]; isDocument(run) {
			dst = d.namesInPath(dst, text[:start+strings.LastIndexByte(run, '.')], start)
		} else if standsAlone(text, start, end) && d.isLogin(run, false) {
			dst = arena.Push(dst, finding(tagger.Name, start, end, loneConfidence, ruleBuild))
		}
	}
	return dst
}

// standsAlone reports whether text[start:end] is no call, setting or email address, and no
// public handle such as @ann_kim, which is for the rules to judge.
func standsAlone(text string, start, end int) bool {
	return strings.IndexByte("(@=", ascii.At(text, end)) < 0 && (ascii.At(text, start-1) != '@' || !strings.Contains(text[start:end], "_"))
}

// A part is one word of a path or a login.
type part struct {
	start, end int
	entry      tagger.Entry
}

// readPart returns the first word at or after from. A capital after a small letter starts another.
func (d *Detector) readPart(text string, from int) part {
	const reach = 48 // or a long token would be read again for each of its parts
	t := tagger.Read(text[:min(len(text), from+reach)], from)
	for i := t.Start + 1; i < t.End; i++ {
		if c := text[i]; ascii.IsDigit(c) && !ascii.IsDigit(text[i-1]) || i > t.Start+len("Mc") && ascii.IsUpper(c) && text[i-1] >= 'a' {
			t.End = i
		}
	}
	return part{t.Start, t.End, d.model.Lexicon.Lookup(tagger.Hash(text[t.Start:t.End]))}
}

// namesInPath appends the names in text[start:], which is a path without its type.
func (d *Detector) namesInPath(dst []trace.Finding, text string, start int) []trace.Finding {
	isPaper := func(p part) bool { return papers[strings.ToLower(text[p.start:p.end])] }
	vouched := false
	for p := d.readPart(text, start); p.start < p.end && !vouched; p = d.readPart(text, p.end) {
		vouched = isPaper(p)
	}
	touch := func(a, b part) bool {
		return b.start < b.end && (b.start == a.end || b.start == a.end+1 && isSeparator(text[a.end]))
	}
	var before part
	for p := d.readPart(text, start); p.start < p.end; {
		next, end := d.readPart(text, p.end), 0
		switch {
		case touch(p, next) && (isFullName(text, p, next, vouched) || (vouched || p.entry.Level(tagger.Given)+p.entry.Level(tagger.Common) == 0) && isFullName(text, next, p, false)):
			end, next = next.end, d.readPart(text, next.end)
			for touch(part{end: end}, next) && next.isSurname() && next.entry.Level(tagger.Common) == 0 {
				end, next = next.end, d.readPart(text, next.end)
			}
		case p.entry.Level(tagger.Lone) > 0 && (touch(p, next) && isPaper(next) || touch(before, p) && isPaper(before)):
			end = p.end
		}
		if end > 0 {
			dst = arena.Push(dst, finding(tagger.Name, p.start, end, loneConfidence, ruleBuild))
		}
		before, p = p, next
	}
	return dst
}

// isLogin reports whether text is a given name and a surname in lower case, with one mark between them.
func (d *Detector) isLogin(text string, vouched bool) bool {
	mark := strings.IndexAny(text, "._-")
	if mark < 0 || strings.ToLower(text) != text || text[mark] == '.' && domains[text[mark+1:]] {
		return false
	}
	given, surname := d.readPart(text, 0), d.readPart(text, mark)
	return given.start == 0 && given.end == mark && surname.start == mark+1 && ascii.Span(text[surname.end:], ascii.Digit) == len(text)-surname.end &&
		isFullName(text, given, surname, vouched)
}

// isFullName judges two words of text. If vouched, something else says that a person is meant,
// and one of the two may be rare.
func isFullName(text string, given, surname part, vouched bool) bool {
	if !given.isGiven() && !vouched || namesakes[strings.ToLower(text[given.start:given.end]+text[surname.start:surname.end])] {
		return false
	}
	everyday := func(p part) bool { return p.entry.Level(tagger.Common) > 1 }
	if given.isGiven() && surname.isSurname() {
		eponym := given.entry.Level(tagger.Given) == 1 && given.entry.Level(tagger.Surname) > 1 // jensen_shannon
		return vouched || !eponym && (!everyday(given) || !everyday(surname))
	}
	return vouched && (given.isGiven() && !everyday(given) && surname.isRare(text) || given.isRare(text) && surname.isSurname() && !everyday(surname))
}

func (p part) isGiven() bool {
	return p.entry.Level(tagger.Given) > 0 && (p.entry.Level(tagger.Personal) >= 5 || p.entry.Level(tagger.Lone) > 0) && p.entry.Level(tagger.Quiet) == 0
}

func (p part) isSurname() bool {
	return p.entry.Level(tagger.Surname) > 0 && p.entry.Level(tagger.Personal) >= 4 && p.entry.Level(tagger.Quiet) == 0
}

// isRare reports whether nothing speaks against the word being a name.
func (p part) isRare(text string) bool {
	e, personal := p.entry, p.entry.Level(tagger.Personal)
	return p.end-p.start >= 4 && !ascii.IsDigit(text[p.start]) && !papers[strings.ToLower(text[p.start:p.end])] &&
		e.Level(tagger.Common)+e.Level(tagger.Quiet) == 0 && (personal >= 4 || personal == 0 && e.Level(tagger.Foreign) == 0)
}
