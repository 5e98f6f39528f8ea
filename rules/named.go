package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// findValue looks for the value that a name or phrase announces.
func (s *scanner) findValue(m mention) {
	m.end -= swar.Count(m.topic == aboutParameter) // its '='
	if m.start < s.done.value || insideRandom(s.text, m) || at(s.text, m.start-1) == ':' && trace.InMarker(s.text, m.start, m.end) {
		return
	}
	if m.topic >= aboutToken && m.topic <= aboutPassphrase && !m.weak {
		s.findWrittenSecret(m)
	}
	if (m.topic == aboutKey || m.topic == aboutSecret || m.topic == aboutPassword) && !m.weak {
		s.findKeyBytes(m)
	}
	if m = qualify(s.text, m, false); m.topic == noTopic {
		return
	}
	m.label = inContext(s.text, m)
	if s.findAnswer(m); m.topic == aboutPassphrase {
		s.findSeed(m)
	}
	switch {
	case s.findListed(m), s.findColumns(m):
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

var (
	wirelessParts = []string{"ssid", "SSID", "wireless.", "wifi-iface"}
	routingParts  = []string{"outing", "ort code"}
)

// inContext returns the label that the text around m gives to a vague word: a network's key is
// a password, and an account beside a routing number is a bank's.
func inContext(text string, m mention) label {
	switch {
	case m.topic == aboutKey && hasFoldBefore(text, m.end, "key") && oneOf(at(text, m.end-4), " .\t\n"):
		start := m.end + prefixAt(text, m.end, "=", ": ", " '")
		if start > m.end && (is(at(text, start), quote) || is(text[start-1], quote) || skip(text, start, start+8, visible) == start+8) && ascii.HasAnyPart(window(text, m.start-160, m.start), wirelessParts...) {
			return label{topic: aboutPassword}
		}
	case m.topic == aboutBankAccount && m.weak && is(at(text, m.end+3), digit) && ascii.HasAnyPart(window(text, m.start-48, m.end+48), routingParts...) &&
		hasFold(text, m.start, "acc") && at(text, m.end) != '-':
		return label{topic: aboutBankAccount}
	}
	return m.label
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

var (
	// fillers can follow a telling word in a name without changing its sense.
	fillers = newWordSet(`value values val str string text plain plaintext raw b base hex enc encoded encrypted
		number numbers no num nr code key token secret data hash header prod production dev staging stage test live
		old new current confirm confirmation again primary secondary backup v amount usd eur gbp annual monthly
		date home work mobile e equals`)

	// properties follow a telling word in the name of something else.
	properties = newWordSet(`id ids name names file filename path dir url uri endpoint host type kind count counts
		length len limit size expiry expires expiration expired ttl at env var ref arn prefix suffix field policy
		usage used fingerprint version source mode method provider format label placeholder prompt error status
		enabled required index idx pattern regex last stdin helper scope scopes cost budget brand country
		encode decode details digest alias address marker manager strength algorithm alg kid issuer audience`)
	// asides are those of them that can come before the value in a sentence.
	asides = newWordSet(`at last used field prompt required details`)

	// harmlessKeys come before a "key" or "token" that is no credential.
	harmlessKeys = newWordSet(`public pub publishable cache primary foreign sort partition idempotency object row
		routing lookup group dedup dedupe unique hash index map message span trace storage host ssh project
		issue page next prev previous continuation pagination cursor sync resume progress max min num eos bos pad
		unk stop start end first last cancellation design file blob bucket content entity doc item record run
		thread state lock node edge event job task metric crew agent socket recv gpg site asset shard
		forward backward sequence starting change dkim`)

	// secretNames come before a "secret" that is the name of one.
	secretNames = newWordSet(`existing pull`)
)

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
	if m.topic == aboutPIN && isCircuitPin(text, m) {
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
		case m.topic == aboutHandle:
			if m.weak = false; !handleWords.has(word) {
				return mention{}
			}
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
// that is given a literal is not, nor are the key1 and key2 of a cloud account, nor is the label of long hex.
func isBareKey(text string, m mention, whose string) bool {
	if whose != "" {
		before := window(text, m.start-32, m.start)
		return at(text, m.start-1) == ' ' && (lookupLinks.has(whose) && ascii.HasAnyPart(before, lookups...) || signers.has(whose) && strings.Contains(before, "  using "))
	}
	if ascii.HasAnyPart(window(text, m.end, m.end+80), vectors...) || labelsHexKey(text, m) || isDecodedKey(text, m.end) {
		return false
	}
	return !hasFoldBefore(text, m.start, "的") && prefixAt(text, m.end, ` = "`, ` = '`, ` := "`, ` = b"`, ` = b'`, `1"`, `2"`) == 0
}

// labelsHexKey reports whether the word at m is the label of hex that is as long as keys are, with no
// sign of a cache, a store or a hash around it. Forty digits are a commit, or a signer's fingerprint.
func labelsHexKey(text string, m mention) bool {
	start := skipAny(text, m.end, 24, "\"'`*:= \t")
	end := skip(text, start, start+longestValue, hexDigit)
	if size := end - start; !isKeySize(size) || size == 40 || is(at(text, end), tokenByte) || !strings.ContainsAny(text[m.end:start], ":=") {
		return false
	}
	for i, limit := max(m.start-96, 0), min(end+64, len(text)); i < limit; {
		next := wordEnd(text, i)
		if entryWords.has(text[i:next]) {
			return false
		}
		i = max(next, i+1)
	}
	return true
}

// isDecodedKey reports whether the name that ends at i is given a literal that is decoded, as in key = bytes.fromhex("…").
func isDecodedKey(text string, i int) bool {
	n := prefixAt(text, i, " = ", " := ")
	if n == 0 {
		return false
	}
	v, ok := readConverted(text, i+n)
	return ok && ascii.HasAnyPart(text[i:v.start], "hex", "Hex", "Buffer.from", "ecode")
}

// entryWords stand near the key that something is filed under.
var entryWords = newWordSet(`cache cached caching hit miss ttl evict evicted size etag bucket object blob shard partition offset
	modified storage queue job limit lock dedup hash sha digest checksum fingerprint public pub idempotency`)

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
	return hasFoldBefore(text, end, "publickey") || hasFoldBefore(text, end, "clientrequest")
}

// isStorageKey tells the primary key of a cloud account from that of a table. A
// field's value is not in sight, and is judged later.
func isStorageKey(text string, m mention, whose string) bool {
	return hasFold(whose, 0, "primary") && (m.end == len(text) || oneOf(text[m.end], `":=`))
}

// circuitParts have pins that are contacts.
var circuitParts = newWordSet(`gpio gpiochip pinctrl pinmux bcm led pwm adc dac irq interrupt spi uart sda scl analog relay servo`)

// isCircuitPin reports whether the word at m follows such a part, or its number as in "gpiochip0: pin".
func isCircuitPin(text string, m mention) bool {
	return hasFold(text, m.start, "pin") && circuitParts.has(lastWord(text[:skipBack(text, m.start, m.start-6, digit|joiner|colon)])) && !hasFoldBefore(text, m.start, ". ")
}
