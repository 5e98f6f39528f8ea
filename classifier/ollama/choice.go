package ollama

import (
	"encoding/json"
	"math"
	"strings"

	"github.com/ollama/ollama/api"
)

// other is the label for whatever a choice is not looking for.
const other = "other"

// A choice has the model label a text as something or as "other". Small models do
// this far better than they answer yes or no.
type choice struct {
	label    string // does not start like "other"
	meaning  string // completes "Label the text LABEL if"
	examples []labelled
}

type labelled struct {
	text    string
	applies bool
}

// An opinion is the model's answer to a choice.
type opinion struct {
	applies bool
	// chance is the probability that the label applies, or NaN if it is not known.
	chance float64
}

func (c choice) prompt(text string) prompt {
	p := prompt{
		task:   "Label the text " + c.label + " if " + c.meaning + ". Otherwise label it " + other + ".",
		text:   text,
		schema: json.RawMessage(`{"enum":["` + c.label + `","` + other + `"]}`),
		tokens: 12,
		odds:   true,
	}
	for _, e := range c.examples {
		label := other
		if e.applies {
			label = c.label
		}
		p.examples = append(p.examples, [2]string{e.text, `"` + label + `"`})
	}
	return p
}

func (c choice) parse(reply api.ChatResponse) (opinion, error) {
	var answer string
	if json.Unmarshal([]byte(reply.Message.Content), &answer) != nil || answer != c.label && answer != other {
		return opinion{}, ErrNonsense
	}
	return opinion{answer == c.label, c.chance(reply.Logprobs)}, nil
}

// chance reads the token that starts the answer. The server reports values from
// before the schema was applied, so they are renormalised over the two labels.
func (c choice) chance(tokens []api.Logprob) float64 {
	starts := func(token, label string) bool {
		token = strings.ToLower(strings.Trim(token, "\" \n"))
		return token != "" && strings.HasPrefix(label, token)
	}
	var yes, no float64
	for _, token := range tokens {
		if !starts(token.Token, c.label) && !starts(token.Token, other) {
			continue
		}
		for _, candidate := range token.TopLogprobs {
			if starts(candidate.Token, c.label) {
				yes += math.Exp(candidate.Logprob)
			} else if starts(candidate.Token, other) {
				no += math.Exp(candidate.Logprob)
			}
		}
		break
	}
	return yes / (yes + no)
}
