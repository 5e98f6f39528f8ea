package rules

import (
	"math/bits"

	"github.com/traceveil/traceveil/trace"
)

// A scanner holds the state of one call to Detect.
type scanner struct {
	set         *Set
	text, field string
	role        trace.Role
	found       []trace.Finding
	first       int // where this text's findings start in found

	// Each matcher that can read far notes where it stopped, and does not go
	// over that text again. This keeps the scan linear.
	done struct {
		number, token, blob, value, url, userinfo, key, table, heading, line, cookie, groups, insert, userID, call, codes, manifest, patient, strong, seed, dialUp int

		command [2]int // after a program's name, and after a subcommand
	}
	// long is the rest of the last value that was too long to judge whole.
	long struct{ start, end int }
	// homeUser is the last name found in a home folder.
	homeUser string
	// owner is that of the last file listed.
	owner         string
	ownerIsPerson bool
	// version is the last row of four numbers that was called a version.
	version value
	// address is the end of the last IPv4 address.
	address int
	// awsID is the end of the last AWS key id, whose secret may follow unnamed.
	awsID int
	// blobStart is the start of the run of base64 that ends at done.blob.
	blobStart int
	// wasted counts the bytes that the slowest checks have read in vain.
	wasted int
}

// overBudget reports whether the text seems made to keep the slowest checks busy.
// From then on, what they would have checked is taken for a secret.
func (s *scanner) overBudget() bool { return s.wasted > len(s.text)/16+64*longestValue }

// isPlainName reports whether text is too short to hold a finding, or is just a
// name such as input_tokens. Most keys and many values are.
func isPlainName(text string) bool {
	if len(text) < len("a@b.co") {
		return true
	}
	if len(text) > 64 {
		return false
	}
	end, some := skipLong(text, 0, nameByte)
	return end == len(text) && (len(text) < 16 || (some&upper == 0 || count(text, upper)*6 < len(text)) && (some&dash == 0 || !hasKeyPrefix(text)))
}

// scan reads the text block by block. It works on masks with a bit for each byte, so
// that ordinary text costs few unpredictable branches.
func (s *scanner) scan() {
	var m masks
	var edge block // a copy, where the text does not fill the block
	var sevens, eights, sixteens run
	for base := -margin; base+margin < len(s.text); base += stride {
		in := &edge
		if base >= 0 && base+len(edge) <= len(s.text) {
			in = (*block)([]byte(s.text[base : base+len(edge)]))
		} else {
			edge = block{}
			copy(edge[max(-base, 0):], s.text[max(base, 0):])
		}
		m.fill(in)
		starts, ends := m.words()
		for hits := s.set.words.sift(in, starts, ends&body); hits != 0; hits &= hits - 1 {
			last := bits.TrailingZeros64(hits)
			end := base + last + 1
			if found := s.set.words.match(s.text, end-1-bits.LeadingZeros64(starts<<(63-last)), end, false); found.topic != noTopic {
				s.onLabel(found)
			}
		}

		// A run of digits and gaps counts at its seventh byte, and a token at its sixteenth.
		numbers := first(sevens.carry(longer(longer(longer(m.digit|m.gap&(m.digit<<1|m.digit<<2), 1), 2), 3)))
		tokens := eights.carry(longer(longer(longer(m.lower|m.upper|m.digit|m.dash, 1), 2), 4))
		tokens = first(sixteens.carry(longer(tokens, 8)))
		codes, groups := m.rareShapes()
		if m.lead != 0 {
			s.onLeads(base, m.lead&body)
		}
		for stops := (numbers | tokens | codes | groups | m.at) & body; stops != 0; stops &= stops - 1 {
			bit, i := stops&-stops, base+bits.TrailingZeros64(stops)
			if bit&tokens != 0 {
				s.onToken(i)
			}
			switch {
			case bit&m.at != 0:
				s.onAt(i)
			case bit&codes != 0:
				s.onCode(i - 3)
			case bit&groups != 0:
				s.onGroups(i)
			}
			if bit&numbers != 0 {
				s.onNumber(i - 6)
			}
		}
	}
}

// onLeads looks for a phrase at each marked letter of the scripts that ASCII lacks.
func (s *scanner) onLeads(base int, leads uint64) {
	for words := s.set.words; leads != 0; leads &= leads - 1 {
		if i := base + bits.TrailingZeros64(leads); words.mayHave(keyOf(s.text, i, i)) {
			s.onLabel(words.match(s.text, i, i, false))
		}
	}
}
