package particulars

import (
	"strings"

	"github.com/traceveil/traceveil/internal/lazy"
	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// Badge is the kind of a number plate, and of the code on a staff or member's card. It has no surrogate.
const Badge = "badge"

var badgeCode = lazy.Pattern(`^(?i:(?: number| no\.| id| is|:| ?#){0,3}) ?([A-Z0-9]{1,12}(?:[ -][A-Z0-9]{1,12}){0,2})\b`)

// findBadges appends the codes that follow a label such as "licence plate" or "ID card".
func findBadges(dst []trace.Finding, text string) []trace.Finding {
	for _, noun := range []string{"plate", "card", "badge"} {
		for at := 0; ; {
			found := strings.Index(text[at:], noun)
			if found < 0 {
				break
			}
			label := wordBefore(text, at+found)
			if at += found + len(noun); !prose.Lists().BadgeLabels[prose.Fold(label)+" "+noun] {
				continue
			}
			const longest = 64
			m := badgeCode().FindStringSubmatchIndex(text[at:min(len(text), at+longest)])
			if m != nil && m[3]-m[2] >= 4 && (m[3]-m[2] >= 8 || swar.HasDigit(text[at+m[2]:at+m[3]])) {
				dst = append(dst, finding(Badge, "badge", at+m[2], at+m[3]))
			}
		}
	}
	return dst
}
