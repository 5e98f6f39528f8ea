package rules

import "github.com/traceveil/traceveil/internal/swar"

// A topic is what a telling word announces.
type topic uint8

const (
	noTopic topic = iota

	// Credentials, from the word that says least about its value to the one
	// that says most.
	aboutParameter // a secret only as a parameter of a URL
	aboutKey
	aboutToken
	aboutSecret
	aboutPIN
	aboutPassword
	aboutPassphrase
	aboutAuthorization
	aboutCookie

	// Personal data.
	aboutPhone
	aboutCard
	aboutCVV
	aboutIBAN
	aboutBankAccount
	aboutSSN
	aboutNationalID
	aboutPassport
	aboutLicence
	aboutInsurance
	aboutPlate
	aboutVehicle
	aboutDevice
	aboutCoordinates
	aboutBirth
	aboutSalary
	aboutUser

	// Words that are part of a construct, not the name of a value.
	aboutBearer
	aboutKeyBlock
	aboutCommand
	aboutHome
	aboutWebhook
	aboutLogin
	aboutStdin
	aboutMask
	aboutHash
	aboutFileMode
	aboutUserID
	aboutDisguise
	aboutInsert
	aboutAccount
	aboutUserFlag
	aboutCopy
	aboutJar
	aboutManifest
	aboutFirstArgument
	aboutSecondArgument
	aboutThirdArgument
	aboutCall
	aboutRole
	aboutEncodedPair
	aboutPatient
)

func (t topic) hasValue() bool { return t != noTopic && t < aboutBearer }
func (t topic) personal() bool { return t >= aboutPhone && t <= aboutUser }

// A label is what a word or name says about the value that goes with it.
type label struct {
	topic topic
	// weak is set if the word has other meanings, so that the value itself
	// must look the part.
	weak bool
}

func (l label) outranks(other label) bool {
	if l.topic == noTopic || other.topic == noTopic {
		return other.topic == noTopic
	}
	if l.weak != other.weak {
		return other.weak
	}
	return l.topic > other.topic
}

// qualify reads the name around a mention. It extends the mention to the end of
// the name, weakens it in "token_budget", and drops it in "token_count" and
// "public_key". If spaced, the words of the name may be set apart by spaces.
func qualify(text string, m mention, spaced bool) mention {
	if m.topic == aboutKey || m.topic == aboutToken {
		whose := wordBefore(text, m.start)
		if harmlessKeys.has(whose) && !isStorageKey(text, m, whose) || isPublicToken(text, skipBack(text, m.start, m.start-1, joiner)) {
			return mention{}
		}
		m.weak = m.weak || m.topic == aboutKey && (whose == "" || harmlessKeys.has(whose))
	}
	if m.topic == aboutSecret && secretNames.has(wordBefore(text, m.start)) {
		return mention{}
	}
	if m.topic == aboutUser && is(at(text, m.start-1), letter|dash) {
		return mention{} // a program's, as in DB_USERNAME
	}
	for n := 0; n < 6 && (spaced || !is(text[m.end-1], wide)); n++ {
		start := skip(text, m.end, m.end+2, dash|dot)
		if spaced {
			start = skip(text, m.end, m.end+2, joiner)
		}
		end := wordEnd(text, start)
		if end == start {
			end = skip(text, start, start+4, digit)
			isValue := is(at(text, end), digit) || m.topic.personal() && !spaced && !oneOf(at(text, end), `"':=_`)
			if end == start || isValue || !is(at(text, m.end-1), letter) {
				break
			}
			m.end = end
			continue
		}
		switch word := text[start:end]; {
		case fillers.has(word), m.topic >= aboutSSN && m.topic <= aboutInsurance && hasFold(word, 0, "id"):
		case m.topic.personal() && is(at(text, end), digit) && !m.weak: // the value, as in passport-AB123456
			return m
		case properties.has(word), m.topic.personal() && m.weak:
			return mention{}
		default:
			m.weak = true
		}
		m.end = end
	}
	return m
}

// isPublicToken knows the harmless tokens that take two words to name, given where
// those end.
func isPublicToken(text string, end int) bool {
	return hasFold(text, end-len("publickey"), "publickey") || hasFold(text, end-len("clientrequest"), "clientrequest")
}

// isStorageKey tells the primary key of a cloud account from that of a table. A
// field's value is not in sight, and is judged later.
func isStorageKey(text string, m mention, whose string) bool {
	return hasFold(whose, 0, "primary") && (m.end == len(text) || oneOf(text[m.end], `":=`))
}

// onLabel hands a telling word to the matcher for its topic.
func (s *scanner) onLabel(m mention) {
	switch m.topic {
	case noTopic:
	case aboutBearer:
		s.findBearer(m)
	case aboutKeyBlock:
		s.findKeyBlock(m)
	case aboutCommand:
		s.findCommandPasswords(m)
	case aboutHome:
		s.findHomeUser(m)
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
		s.findCallSecrets(m)
	case aboutRole:
		s.findPasswordAfter(m.end - 1)
	case aboutEncodedPair:
		s.findEncodedPair(m)
	case aboutPatient:
		s.findPatient(m)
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
	if m = qualify(s.text, m, false); m.topic == noTopic {
		return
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
	}
}

// insideRandom reports whether the letters at m met by chance, in an id or in base64.
func insideRandom(text string, m mention) bool {
	if m.end-m.start > 4 {
		return false
	}
	run := text[skipBack(text, m.start, m.start-16, alnum):skip(text, m.end, m.end+16, letter)]
	return len(run) >= m.end-m.start+6 && !wordy(run)
}

// readField reports the text as a whole if its field names it as sensitive.
func (s *scanner) readField(l label) {
	if l.topic == aboutBirth && len(s.text) <= len("September") && dateParts.has(s.field[wordStart(s.field, len(s.field)):]) {
		s.report(ruleBirthDate, 0, len(s.text))
	} else if l.topic != noTopic {
		start := skipAll(s.text, 0, space)
		s.readValue(l, start, skipBack(s.text, len(s.text), start, space), literal)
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

// nameBefore returns the word that introduces the value at start: the one before
// it in the text, or else the last of the field. Words such as "number" and "is"
// are passed over.
func (s *scanner) nameBefore(start int) string {
	text := s.text
	if start <= 1 {
		text, start = s.field, len(s.field)
	}
	for range 3 {
		end := start
		for end > max(start-6, 0) && oneOf(text[end-1], " \t:=\"'`#_-.*[(>\\") {
			end--
		}
		start = wordStart(text, end)
		if word := text[start:end]; !numberWords.has(word) {
			return word
		}
	}
	return ""
}

// namedHarmless reports whether the value at start is introduced as an order
// number, a size, a hash or the like.
func (s *scanner) namedHarmless(start int) bool {
	before := window(s.text, start-18, start)
	return references.has(s.nameBefore(start)) || count(before, wide) > 0 && containsAny(before, wideReferences)
}

// namedID is like namedHarmless, and also accepts a plain "id".
func (s *scanner) namedID(start int) bool {
	return idWords.has(s.nameBefore(start)) || s.namedHarmless(start)
}
