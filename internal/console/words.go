package console

import (
	"fmt"
	"strings"

	"github.com/traceveil/traceveil/internal/access"
)

var (
	errNoPage     = fmt.Errorf("%w: there is no such page", access.ErrNotFound)
	errBadRequest = fmt.Errorf("%w: the request is malformed, or larger than 4 MiB", access.ErrInvalid)
)

// explain makes a sentence of an error, without the class that a page's title gives.
func explain(err error) string {
	text := err.Error()
	for _, class := range []error{access.ErrRefused, access.ErrNotFound, access.ErrInvalid} {
		text = strings.TrimPrefix(text, class.Error()+": ")
	}
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

// doneText says what a form did. A link can only pick among these, never add its own words.
func doneText(done string) string {
	return map[string]string{
		access.Confirmed:  "The last record was confirmed.",
		access.FalseAlarm: "The last record was marked as a false alarm.",
		access.Released:   "The last record was released, and published under its original id.",
		access.KeptBack:   "The last record was kept back.",
		"approved":        "The token is approved, and its time has begun.",
		"call-approved":   "The tool call is approved, and goes on.",
		"call-rejected":   "The tool call is rejected.",
		"revoked":         "The token is revoked.",
		"registered":      "The skill is registered. It is protected within a few seconds.",
	}[done]
}

// tone picks the colour of a status, a verdict or an event.
func tone(word any) string {
	switch fmt.Sprint(word) {
	case "active", "approve", access.Confirmed, access.Released:
		return "good"
	case "pending", "flag", "reveal", "export":
		return "warn"
	case "revoked", "hold", "refusal", "erase", access.KeptBack, access.Withheld:
		return "bad"
	case "issue", "review", "publish", "replay", access.FalseAlarm:
		return "info"
	}
	return ""
}
