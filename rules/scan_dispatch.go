package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// onLabel hands a telling word to the matcher for its topic. A table of functions in place of
// the switch would move the scanner to the heap.
func (s *scanner) onLabel(m mention) {
	switch m.topic {
	case noTopic:
	case aboutBearer:
		s.findBearer(m)
	case aboutAssertion:
		s.findAssertion(m)
	case aboutKeyBlock:
		s.findKeyBlock(m)
	case aboutHexKeys:
		s.findHexKeys(m)
	case aboutCommand:
		s.findCommandPasswords(m)
	case aboutSetting:
		s.findSetting(m)
	case aboutBundler:
		s.findBundlerLogin(m)
	case aboutHome:
		s.findHomeUser(m)
	case aboutProfile:
		s.findProfile(m)
	case aboutComputer:
		s.findComputerOwner(m)
	case aboutWebhook:
		s.findWebhook(m)
	case aboutLogin:
		s.findLoginPair(m)
		s.findLoginCode(m)
		s.findMailLogin(m)
		s.findAnnouncedUser(m)
	case aboutAccount:
		s.findAnnouncedUser(m)
	case aboutUserFlag:
		s.findUserFlag(m)
	case aboutCopy:
		s.findCopied(m)
	case aboutJar:
		s.findJarCookie(m)
	case aboutManifest:
		s.findManifestData(m)
	case aboutFirstArgument, aboutSecondArgument, aboutThirdArgument:
		s.findPlacedSecret(m)
		s.findKeyBytes(m.weakened())
	case aboutCall:
		s.findCallSecrets(m)
		if hasFold(s.text, m.start, "cipher") {
			s.findKeyBytes(m.weakened())
		}
		s.onLabel(s.set.words.match(s.text, m.start, m.end, true)) // the word may also name a value
	case aboutRole:
		s.findPasswordAfter(m.start, skipBack(s.text, m.end-1, m.start, blank))
	case aboutEncodedPair:
		s.findEncodedPair(m)
	case aboutPatient:
		s.findPatient(m)
	case aboutWiFi:
		s.findWiFiPassword(m)
	case aboutKeyBytes:
		s.findKeyBytes(m)
	case aboutDialUp:
		s.findDialUpSecrets(m)
	case aboutStdin:
		s.findEchoedPassword(m)
	case aboutHash:
		s.findEncodedHash(m)
	case aboutMask:
		s.findMaskedValue(m)
	case aboutFileMode:
		s.findFileOwner(m)
	case aboutUserID:
		s.findUserID(m)
	case aboutDisguise:
		s.findDisguisedEmail(m)
	case aboutInsert:
		s.findInserted(m)
	case aboutDuplicate:
		s.findDuplicateEntry(m)
	default:
		s.findValue(m)
	}
}

// onToken looks at a run of at least 16 letters, digits, '_' and '-', given its
// sixteenth byte.
func (s *scanner) onToken(i int) {
	text, start := s.text, i-15
	if i < s.done.token {
		return
	}
	end, has := skipLong(text, start, tokenByte)
	s.done.token = end
	token := text[start:end]
	if has&digit == 0 && (has&upper == 0 || has&dash != 0 && has&lower == 0 || count(token, upper)*6 < len(token)) && (has&dash == 0 || !hasKeyPrefix(token)) {
		return // a name
	}
	if len(token) == 36 && token[8] == '-' && token[13] == '-' && token[18] == '-' {
		return // a UUID
	}
	if has&letter == letter && s.inBlob(start, end) {
		return
	}
	if !s.findHexHash(start, end) && !s.findVendorKey(start, end) && !s.findPrefixedKey(start, end) && has&upper != 0 {
		s.findUnprefixed(start, end)
	}
}

// inBlob reports whether the token is a piece of a long run of base64, where any
// prefix turns up by chance. It gives each run to the rule for private keys.
func (s *scanner) inBlob(start, end int) bool {
	text := s.text
	if start >= s.done.blob {
		from := skipBack(text, start, s.done.blob, base64Byte)
		from += strings.LastIndexByte(text[from:start], '=') + 1
		s.blobStart = from
		s.done.blob, _ = skipLong(text, start, base64Byte)
		if s.done.blob-from >= 40 {
			s.findBareKey(from, s.done.blob)
			s.findBareAssertion(from)
		}
	}
	if end > s.done.blob {
		return false
	}
	if start-s.blobStart > 64 && random(text[start-64:start]) {
		s.done.token = max(end, skipBack(text, s.done.blob, start, alnum)) // its last piece may start a key
		return true
	}
	return end <= s.done.key
}

// onAt looks at an '@' as part of a URL with a password, or of an email address.
func (s *scanner) onAt(i int) {
	if i >= s.done.url {
		s.findURLPasswords(i)
	}
	if i > s.done.userinfo {
		s.findEmail(i)
	}
}

// onCode looks at two capitals and a digit at i: an IBAN, or a British national
// insurance number.
func (s *scanner) onCode(i int) {
	if end := ibanEnd(s.text, i, false); end > 0 {
		s.report(ruleIBAN, i, end)
		s.done.number = max(s.done.number, end)
		return
	}
	end := i + 2
	for range 3 {
		start := skipAny(s.text, end, 1, " ")
		if end = skip(s.text, start, start+2, digit); end != start+2 {
			return
		}
	}
	end = skipAny(s.text, end, 1, " ") + 1
	if oneOf(at(s.text, end-1), "ABCD") && endsNumber(s.text, i, end) && !oneOf(s.text[i], "DFIUV") && !all(s.text[i:end], hexDigit) && !s.namedID(i) {
		s.report(ruleNationalID, i, end)
	}
}

// onGroups looks at a mark that follows short groups: an IPv6 address, a
// MAC address or the port in a line of .pgpass.
func (s *scanner) onGroups(i int) {
	if i < s.done.groups {
		return
	}
	switch mark := s.text[i]; {
	case mark == '.':
		s.findDottedMAC(i - 9)
	case at(s.text, i-3) == mark:
		s.findMAC(i - 8)
	case mark == ':' && !s.findIPv6(i-4):
		s.findPgpass(i)
	}
}

// onNumber looks at each number in the run of digits and gaps that starts at i.
func (s *scanner) onNumber(i int) {
	text := s.text
	for i = max(i, s.done.number); ; {
		gap := i
		if i = skip(text, i, i+2, numberGap); !is(at(text, i), digit) {
			return
		}
		// Among other numbers, only the surest shapes count.
		among := i > gap || at(text, i-1) == ' ' && is(at(text, i-2), digit)
		if i = s.findNumber(i, among); i < s.done.number {
			return
		}
		s.done.number = i
	}
}

// findNumber reports the number whose first digit is at i, if it has a telling
// shape. It returns where to go on.
func (s *scanner) findNumber(i int, among bool) int {
	text, start := s.text, i
	first := skipAll(text, i, digit)
	if at(text, start-1) == ' ' && at(text, start-2) == '+' && first-i == 2 && !is(at(text, start-4), alnum) {
		start--
	}
	start -= swar.Count(at(text, start-1) == '(' && at(text, first) == ')')
	start -= swar.Count(at(text, start-1) == '+' && !is(at(text, start-2), digit) && at(text, start-2)|0x20 != 'e')
	start -= swar.Count(at(text, start) == '+' && at(text, start-1) == '(' && at(text, first) == ')')
	var n number
	small := first-i <= 2 && at(text, first) == ' ' && start == i && (among || text[i] != '0')
	if among && start == i && first-i < 8 && at(text, first) == ' ' && (first-i != 4 || text[i] < '2' || text[i] > '6') {
		// In a row of numbers, only a card is written with nothing but spaces.
		second := skip(text, first+1, first+9, digit)
		small = small || second > first+1 && at(text, second) == ' ' && is(at(text, second+1), digit)
	}
	if !small && first-i < 20 && (start < i || startsNumber(text, i)) && n.read(text, start) {
		n.cutAtSpace()
		if r, end := s.shapeOf(&n, among); r != nil && (n.groups > 1 || n.plus || !isMeasure(text, end)) {
			s.report(r, n.start, end)
			return end
		}
	}
	for i = first; oneOf(at(text, i), ".-") && is(at(text, i+1), digit); {
		i = skipAll(text, i+1, digit)
	}
	return i
}

// shapeOf returns the rule that knows n by its shape alone, and where it ends.
func (s *scanner) shapeOf(n *number, among bool) (*rule, int) {
	if n.groups >= 4 && n.gaps[1] == '.' && !n.plus {
		s.findLoggedUser(n.ends[3])
		if s.isPublicIPv4(n) {
			s.address = n.ends[3]
			s.findRangeEnd(n.ends[3])
			return ruleIP, n.ends[3]
		}
	}
	if n.total < 8 {
		return nil, 0
	}
	if n.is(6, 6, 6, 6, 6, 6, 6, 6) && n.joinedBy('-') { // BitLocker's recovery password
		return rulePassword, n.end()
	}
	if end := s.cardEnd(n); end > 0 {
		s.findCodeAfterCard(end)
		return ruleCard, end
	}
	if isDate(s.text, n) {
		return nil, 0
	}
	if r, end := s.nationalID(n, among); r != nil {
		return r, end
	}
	if s.isPhone(n, among) {
		return rulePhone, withExtension(s.text, n.end())
	}
	if n.groups > 1 && n.gaps[1] == ' ' && n.sizes[0] >= 8 { // a whole number, and others after it
		n.cut(1)
		return s.shapeOf(n, among)
	}
	return nil, 0
}
