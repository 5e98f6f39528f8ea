package rules

import "github.com/traceveil/traceveil/internal/swar"

// onLabel hands a telling word to the matcher for its topic.
func (s *scanner) onLabel(m mention) {
	switch m.topic {
	case noTopic:
	case aboutBearer:
		s.findBearer(m)
	case aboutKeyBlock:
		s.findKeyBlock(m)
	case aboutHexKeys:
		s.findHexKeys(m)
	case aboutCommand:
		s.findCommandPasswords(m)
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
	case aboutCall:
		if s.findCallSecrets(m); hasFold(s.text, m.start, "encrypt") && oneOf(at(s.text, m.end), `"=: `) { // as Consul and Nomad name their key
			s.findValue(mention{label{aboutKey, true}, m.start, m.end})
		}
	case aboutRole:
		s.findPasswordAfter(m.start, skipBack(s.text, m.end-1, m.start, blank))
	case aboutEncodedPair:
		s.findEncodedPair(m)
	case aboutPatient:
		s.findPatient(m)
	case aboutWiFi:
		s.findWiFiPassword(m)
	case aboutKeyPair:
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
	default:
		s.findValue(m)
	}
}

// findValue looks for the value that a name or phrase announces.
func (s *scanner) findValue(m mention) {
	m.end -= swar.Count(m.topic == aboutParameter) // its '='
	if m.start < s.done.value || insideRandom(s.text, m) {
		return
	}
	if m.topic >= aboutToken && m.topic <= aboutPassphrase && !m.weak {
		s.findWrittenSecret(m)
	}
	if (m.topic == aboutKey || m.topic == aboutSecret) && !m.weak {
		s.findKeyBytes(m)
	}
	if m = qualify(s.text, m, false); m.topic == noTopic {
		return
	}
	if s.findAnswer(m); m.topic == aboutPassphrase {
		s.findSeed(m)
	}
	switch {
	case s.findColumns(m):
	case m.topic == aboutUser:
		s.findNamedUser(m)
	case !m.topic.personal():
		s.findCredential(m)
	case !s.meansOther(m) && !s.findDistant(m, nameStart(s.text, m)):
		s.findPersonal(m.label, m.end, len(s.text))
		s.findPersonalBefore(m)
		s.findPersonalBelow(m)
	}
}

// readValue judges a value whose bounds are known.
func (s *scanner) readValue(l label, start, end int, f form) {
	switch {
	case l.topic == aboutUser:
		if from, to := AccountAt(s.text[:end], start); to == end && !l.weak && (f != spoken || present(s.text[from:to])&lower != 0) {
			s.reportAccount(from, to)
		}
	case l.topic.personal():
		s.findPersonal(l, start, end)
	case l.topic == aboutAuthorization:
		s.findAuthorization(l, start, end)
	case l.topic == aboutCookie:
		s.findCookies(start, end)
	case isSecret(l, s.text[start:end], f):
		s.reportSecret(l, start, end)
	}
}

// insideRandom reports whether the letters at m met by chance, in an id or in base64.
func insideRandom(text string, m mention) bool {
	if m.end-m.start > 4 || at(text, m.end) == '(' {
		return false
	}
	run := text[skipBack(text, m.start, m.start-16, alnum):skip(text, m.end, m.end+16, letter)]
	return len(run) >= m.end-m.start+6 && !wordy(run)
}
