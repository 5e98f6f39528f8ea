package rules

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// Four numbers with dots between them are a version as often as an address. These are the signs of a version.

var (
	versionWords = newWordSet(`version versions ver v build release revision rev section chapter clause oid firmware
		linux kernel driver cuda cudnn chrome chromium chromedriver versione versie wersja`)
	versionLabels  = []string{"版本", "バージョン", "버전", "ерсия", "ersión", "ersão"}
	versionChanges = []string{"ump ", "umps ", "umped ", "pgrad", "owngrad", "ersion "}
)

// isCalledVersion reports whether the words around text[start:end], of which name is the last before it, say that it is a version.
func (s *scanner) isCalledVersion(name string, start, end int) bool {
	text := s.text
	major := text[start : skipAll(text, start, digit)+1]
	if last := s.version; last.end > 0 && last.end+prefixAt(text, last.end, ", ", " and ", " or ", " to ", " -> ", " → ") == start {
		return strings.HasPrefix(text[last.start:], major) || versionWords.has(name)
	}
	if versionWords.has(name) || prefixAt(text, end, "-alpha", "-beta", "-rc", "-preview", "-snapshot", ".release") > 0 && !addressWords.has(name) {
		return true
	}
	switch at(text, start-1) {
	case '\\':
		return at(text, end) == '\\' && strings.Contains(window(text, start-64, start), `\Program Files`) && is(at(text, start-2), letter)
	case '(':
		return prefixAt(text, skipAny(text, lineStart(text, start, start-judged), 8, " -"), "installing ", "unpacking ", "setting up ") > 0
	}
	switch {
	case name == "from":
		return hasFold(text, end, " to ") && strings.HasPrefix(text[end+len(" to "):], major) && isAboutVersions(text, start, versionChanges...)
	case hasFoldBefore(text, start, " is "):
		return isAboutVersions(text, start, "ersion of ")
	}
	label := window(text, start-24, start)
	if present(label)&wide == 0 {
		return false
	}
	label = strings.TrimRight(label, " :：号为是は은")
	return slices.ContainsFunc(versionLabels, func(word string) bool { return strings.HasSuffix(label, word) })
}

// isAboutVersions reports whether the clause before i has one of parts, and no word for an address.
func isAboutVersions(text string, i int, parts ...string) bool {
	clause := text[lineStart(text, i, i-64):i]
	clause = clause[strings.LastIndexAny(clause, ",;")+1:]
	return ascii.HasAnyPart(clause, parts...) && !ascii.HasAnyPart(clause, " IP", " ip ", "ddress", " host", " record", ". ")
}

// isPackageVersion reports whether text[start:end] has the epoch or the revision of a Linux package, as in (2:3.68.2.1-0ubuntu1).
func isPackageVersion(text string, start, end int) bool {
	revision := skip(text, end+1, end+4, digit)
	return at(text, start-1) == ':' && is(at(text, start-2), digit) && at(text, start-3) == '(' ||
		oneOf(at(text, end), "-+~") && prefixAt(text, revision, "ubuntu", "build", "deb", "+deb", "~deb", "dfsg", ".el", ".fc", ".amzn") > 0
}

// isArtifactVersion reports whether the number at i ends the name of an artifact: repo/image:1.2.3.4,
// org.shop:client:1.2.3.4 or Shop.Core.1.2.3.4.
func isArtifactVersion(text string, i int) bool {
	name := skipBack(text, i-1, i-64, tokenByte)
	if at(text, i-1) == '.' {
		return is(at(text, name), upper) && is(at(text, name+1), lower) && at(text, name-1) == '.'
	}
	if at(text, i-1) != ':' || !is(at(text, name), lower) || addressWords.has(lastWord(text[:i-1])) {
		return false
	}
	whole := skipBack(text, name, name-64, tokenByte|dot|colon)
	return at(text, name-1) == ':' && prefixAt(text, whole, "com.", "org.", "io.", "net.") > 0 ||
		at(text, name-1) == '/' && ascii.HasAnyPart(text[lineStart(text, name, name-judged):name], "image", "Image", "docker pull ", "FROM ", ".io/")
}

// isInVersionColumn reports whether the cell of aligned text at i starts right under the heading "Version".
func isInVersionColumn(text string, i int) bool {
	const reach = 1024
	if !hasFoldBefore(text, i, "  ") {
		return false
	}
	line := lineStart(text, i, i-longestValue)
	for column := i - line; line > max(i-reach, 1) && is(text[line-2], visible|blank) || line > max(i-reach, 2) && text[line-2] == '\r'; {
		line = lineStart(text, line-1, line-longestValue)
		if cell := line + column; hasFoldBefore(text, cell, "  ") && !is(at(text, cell), digit|dash|blank) {
			return hasFold(text, cell, "version")
		}
	}
	return false
}
