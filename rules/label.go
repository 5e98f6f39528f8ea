package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// A topic is what a telling word announces.
type topic uint8

const (
	noTopic topic = iota

	// Credentials, from the word that says least about its value to the one
	// that says most.
	aboutParameter // a secret only as a parameter of a URL
	aboutKey
	aboutToken
	aboutSecretID // a secret only if it is a UUID, as in Vault and Consul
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
	aboutSSNEnd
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
	aboutHexKeys
	aboutCommand
	aboutHome
	aboutProfile
	aboutComputer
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
	aboutWiFi
	aboutKeyPair
	aboutDialUp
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
		m.weak = m.weak || m.topic == aboutKey && (isBareKey(text, m, whose) || harmlessKeys.has(whose))
	}
	m.weak = m.weak || m.topic == aboutSecret && secretNames.has(wordBefore(text, m.start))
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
		case properties.has(word), fileTypes.has(word) && text[start-1] == '.', m.topic.personal() && m.weak:
			return mention{}
		default:
			m.weak = true
		}
		m.end = end
	}
	return m
}

// isBareKey reports whether the "key" at m may as well be that of a cache, a map or a signer. A variable
// that is given a literal is not, nor are the key1 and key2 of a cloud account.
func isBareKey(text string, m mention, whose string) bool {
	if whose != "" {
		before := window(text, m.start-32, m.start)
		return at(text, m.start-1) == ' ' && (lookupLinks.has(whose) && ascii.HasAnyPart(before, lookups...) || signers.has(whose) && strings.Contains(before, "  using "))
	}
	if ascii.HasAnyPart(window(text, m.end, m.end+80), vectors...) {
		return false
	}
	return !hasFold(text, m.start-len("的"), "的") && prefixAt(text, m.end, ` = "`, ` = '`, ` := "`, ` = b"`, ` = b'`, `1"`, `2"`) == 0
}

// vectors follow the key of a cipher.
var vectors = []string{"iv =", "\niv=", " iv=", "\niv:", " iv:", "IV:", "IV=", "IV ="}

var lookups = []string{"ache hit", "ache miss", "ache not found", "ache saved", "ache restored"}

var (
	lookupLinks = newWordSet(`for from with on hit miss found saved restored input`)
	signers     = newWordSet(`rsa dsa ecdsa eddsa ed`) // as GPG names them
)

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
