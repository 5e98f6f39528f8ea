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
		number, token, blob, value, url, userinfo, key, table, heading, line, cookie, groups, insert, userID, call, codes, manifest int

		command [2]int // after a program's name, and after a subcommand
	}
	// homeUser is the last name found in a home folder.
	homeUser string
	// owner is that of the last file listed.
	owner         string
	ownerIsPerson bool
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
	for i := range len(text) {
		if !is(text[i], nameByte) {
			return false
		}
	}
	return len(text) < 16 || count(text, upper)*6 < len(text) && !hasKeyPrefix(text)
}

// scan reads the text 64 bytes at a time. It works on masks with a bit for each
// byte, so that ordinary text costs no unpredictable branches.
func (s *scanner) scan() {
	words := s.set.words
	var prev, cur masks
	var numeric, token runs
	var prevStarts, prevLone uint64
	for base := 0; base < len(s.text); base += 64 {
		prev = cur
		cur.fill(s.text[base:])
		starts, ends := wordEdges(&cur, &prev, at(s.text, base+64))
		lone := starts & ends
		if lone != 0 {
			ends &^= lone &^ tellingLetters(&cur, &prev, lone, prevLone)
		}
		for m := words.sift(s.text, base, starts, prevStarts, ends); m != 0; m &= m - 1 {
			last := bits.TrailingZeros64(m)
			end := base + last + 1
			s.onLabel(words.match(s.text, end, tailKey(s.text, end, tailSize(starts, prevStarts, last))))
		}
		prevStarts, prevLone = starts, lone
		for m := cur.lead; m != 0; m &= m - 1 {
			i := base + bits.TrailingZeros64(m)
			if key := headKey(s.text, i); words.mayHave(key) {
				s.onLabel(words.match(s.text, i, key))
			}
		}

		numbers := numeric.reach7(cur.digit | cur.gap&(shift(cur.digit, prev.digit, 1)|shift(cur.digit, prev.digit, 2)))
		tokens := token.reach16(cur.lower | cur.upper | cur.digit | cur.dash)
		codes, colons := rareShapes(&cur, &prev)
		for m := numbers | tokens | codes | colons | cur.at; m != 0; m &= m - 1 {
			bit, i := m&-m, base+bits.TrailingZeros64(m)
			if bit&tokens != 0 {
				s.onToken(i)
			}
			switch {
			case bit&cur.at != 0:
				s.onAt(i)
			case bit&codes != 0:
				s.onCode(i - 3)
			case bit&colons != 0:
				s.onGroups(i)
			}
			if bit&numbers != 0 {
				s.onNumber(i - 6)
			}
		}
	}
}
