// Package trace holds the words that every part of Traceveil shares.
//
// A record is split into segments, each with a role. Detectors turn a segment
// into findings. A policy gives each role and finding an action, and each record
// a route.
package trace

// A Segment is one piece of text from a record, with all escaping undone.
type Segment struct {
	Text string
	Role Role
	// Field is the name that the text is stored under: a JSON key, an attribute
	// key or a header name. Items of a list share the list's name. It is empty
	// for free text.
	Field string
}

// A Finding marks Text[Start:End] of a segment as sensitive. It never holds the
// text itself, so it is safe to log.
type Finding struct {
	Start, End int
	// Kind says what the text is, such as "email" or "secret". It appears in
	// markers, so it consists of lower-case letters, '_' and '-'.
	Kind string
	// Rule names the rule, model or skill behind the finding.
	Rule string
	Tier Tier
	// Confidence runs from 0 to 1. See [Sure].
	Confidence float32
	// Action is what the author of a custom rule asked for. The policy has the
	// last word, and chooses alone when this is empty.
	Action Action
}

// Sure is the confidence from which a finding needs no second opinion. A finding
// below it is still acted on, and also flags its record for review.
const Sure = 0.6

// A Detector finds sensitive text.
//
// Detect appends the findings in s to dst, in any order; they may overlap, and
// they start and end on rune boundaries. It is safe for concurrent use, and its
// result depends on s alone, so that callers may cache it.
type Detector interface {
	Detect(dst []Finding, s Segment) []Finding
}
