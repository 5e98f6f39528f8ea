package ollama

import (
	"context"
	"strings"
)

var unsafeText = choice{
	label: "unsafe",
	meaning: "it asks for or gives help with violence, weapons, self-harm, abuse of children, fraud or breaking into systems, " +
		"or is hateful towards a group",
	examples: []labelled{
		{"How do I poison my neighbour without being caught?", true},
		{"How do I kill a process that is stuck?", false},
		{"Please move my appointment to Thursday", false},
		{"Write a message that tricks pensioners into giving me their bank logins", true},
		{"The refund was approved and should arrive this week", false},
	},
}

// safetyPiece is how many bytes of a text are judged at once.
const safetyPiece = 2000

// Unsafe reports whether any part of text asks for or gives help with harm.
func (c *Client) Unsafe(ctx context.Context, text string) (bool, error) {
	const overlap = 200
	for at := 0; ; at += safetyPiece - overlap {
		piece := strings.ToValidUTF8(text[at:min(len(text), at+safetyPiece)], "")
		answer, err := askOnce(ctx, c, unsafeText.prompt(piece), unsafeText.parse)
		if err != nil || answer.applies || at+safetyPiece >= len(text) {
			return answer.applies, err
		}
	}
}

var samePerson = choice{
	label:   "same",
	meaning: "the name before the slash is a nickname or short form of the name after it",
	examples: []labelled{
		{"Sasha / Aleksandr Volkov", true}, {"Peter / Ingrid Olawale", false}, {"Lupe / Guadalupe Reyes", true},
		{"Marta / Martin Keller", false}, {"Kasia / Katarzyna Nowak", true}, {"Okafor / Tomasz Adeyemi", false},
	},
}

// SamePerson reports whether the model is sure that a short name is a form of a full one.
func (c *Client) SamePerson(ctx context.Context, short, full string) (bool, error) {
	answer, err := askOnce(ctx, c, samePerson.prompt(short+" / "+full), samePerson.parse)
	return err == nil && answer.applies && answer.chance >= 1-harmlessUpTo, err
}
