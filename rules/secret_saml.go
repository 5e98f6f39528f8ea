package rules

import "github.com/traceveil/traceveil/internal/ascii"

// findAssertion finds the base64 soon after the name of a SAML response, or of the signature that makes one
// valid. It is longer than other values may be, and is often wrapped.
func (s *scanner) findAssertion(m mention) {
	const reach, shortest = 48, 60
	for i := m.end; i < min(m.end+reach, len(s.text)); i++ {
		end := skip(s.text, i, i+shortest, alnum)
		for end < i+shortest && oneOf(at(s.text, end), "+/%") {
			end = skip(s.text, end+1, i+shortest, alnum)
		}
		if end == i+shortest && random(s.text[i:end]) {
			s.reportAssertion(i)
			return
		}
		i = end
	}
}

// These are base64 for the start of "<saml" and "<?xml", and for "saml", "Response" and "Assertion" at each of the three offsets.
var (
	xmlOpenings   = []string{"PHNhbW", "PD94bW"}
	samlParts     = []string{"c2Ftb", "NhbW", "zYW1s"}
	responseParts = []string{"UmVzcG9uc2", "Jlc3BvbnNl", "SZXNwb25zZ", "QXNzZXJ0aW9u", "Fzc2VydGlvb", "Bc3NlcnRpb2"}
)

// findBareAssertion knows a SAML response by how its base64 starts.
func (s *scanner) findBareAssertion(start int) {
	head := window(s.text, start, start+32)
	if hasFold(head, 0, "pd") { // a declaration comes first
		head = window(s.text, start, start+112)
	}
	if ascii.HasAnyPrefix(head, xmlOpenings...) && ascii.HasAnyPart(head, samlParts...) && ascii.HasAnyPart(head, responseParts...) {
		s.reportAssertion(start)
	}
}

func (s *scanner) reportAssertion(start int) {
	if start < s.done.value {
		return
	}
	text, end := s.text, start
	for line := start; ; {
		end = skipAll(text, end, base64Byte|percent)
		if n := prefixAt(text, end, "&#x2b;", "&#43;", "&#x3d;", "&#61;", "&#x2f;", `\/`); n > 0 {
			end += n
			continue
		}
		// Only a full line goes on in the next.
		wrap := end + prefixAt(text, end, "&#13;", "&#xd;")
		next := skip(text, wrap, wrap+32, space)
		if width := end - line; width != 64 && width != 76 || text[end-1] == '=' || !is(at(text, wrap), newline) || !is(at(text, next), base64Byte) {
			break
		}
		line, end = next, next
	}
	s.report(ruleNamedSecret, start, end)
	s.done.value = end
}
