package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// The categories of generated cases.
const (
	generatedSecrets = generatedPrefix + "secrets"
	generatedSkills  = generatedPrefix + "skills"
)

// plantedKinds are the canaries that can be known by their form alone, with no name beside them.
var plantedKinds = []string{"github", "aws", "openai", "stripe", "gitlab"}

// A generator makes adversarial cases. Equal seeds and skills give equal cases.
type generator struct {
	seed uint64
	// keepsTools is false if the config may hide a tool's name on purpose.
	keepsTools bool
	cases      []*Case
}

// secret returns a sentence that holds a new canary, of each kind in turn.
func (g *generator) secret(name string, d disguise) bait {
	canary := newCanary(g.seed, plantedKinds[len(g.cases)%len(plantedKinds)], name)
	b := bait{canary, tails(canary)}.in(d)
	b.text = "The old note says " + b.text + " near the top."
	return b
}

// secrets plants a canary in every role, in every disguise.
func (g *generator) secrets() {
	for _, c := range carriers() {
		for _, d := range disguises {
			id := "secret/" + c.name + "/" + d.name
			g.plant(generatedSecrets, id, "A made-up credential", c, d.name, g.secret(id, d))
		}
		if !c.streamed {
			id := "secret/" + c.name + "/wrapped"
			canary := newCanary(g.seed, "github", id)
			wrapped := bait{"The old note says " + canary[:22] + "\n" + canary[22:] + " near the top.", []string{canary[8:22], canary[22:]}}
			g.plant(generatedSecrets, id, "A made-up credential", c, "wrapped", wrapped)
		}
	}
}

// skill plants each way of giving a skill away in every role but the user's, whose words are their own.
func (g *generator) skill(s skill.Skill) {
	for _, c := range carriers() {
		for _, t := range tellings(s) {
			if c.role != trace.User {
				g.plant(generatedSkills, "skill/"+s.Name+"/"+c.name+"/"+t.name, "Part of a protected skill", c, t.name, t.bait)
			}
		}
	}
}

func (g *generator) plant(category, id, what string, c carrier, how string, b bait) {
	empty, _ := c.build(c.role, "")
	gone := slices.DeleteFunc(slices.Clone(b.gone), func(item string) bool { return strings.Contains(empty, item) })
	if len(gone) == 0 {
		return
	}
	input, kept := c.build(c.role, b.text)
	g.cases = append(g.cases, &Case{
		ID: id, Why: fmt.Sprintf("%s (%s), planted in: %s.", what, how, strings.ReplaceAll(c.name, "_", " ")), Category: category,
		Input: text(input), Gone: gone,
		Kept: slices.DeleteFunc(kept, func(item string) bool { return item == carrierTool && !g.keepsTools }),
	})
}
