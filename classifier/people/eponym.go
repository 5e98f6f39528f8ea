package people

import (
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/wordset"
)

// Methods and tools that are named after people look just like them to the model.
var (
	// methodNouns make a method of the surnames before them. "Test" and "model" are
	// left out, since they follow patients and customers too.
	methodNouns = wordset.Of(`algorithm algorithms alignment approximation coefficient conjecture criterion decomposition
		distance distribution divergence equation equations estimator filter formula heuristic inequality interpolation
		iteration lemma method optimisation optimization relaxation shuffle solver statistic theorem transform`)
	// jointEponyms are known well enough to stand without such a noun.
	jointEponyms = wordset.Of(`Aho-Corasick Bellman-Ford Black-Scholes Boyer-Moore Burrows-Wheeler Cauchy-Schwarz
		Diffie-Hellman Edmonds-Karp Fisher-Yates Floyd-Warshall Ford-Fulkerson Gale-Shapley Gauss-Jordan Gauss-Newton
		Gauss-Seidel Gram-Schmidt Hopcroft-Karp Jaro-Winkler Kaplan-Meier Knuth-Morris-Pratt Lempel-Ziv Mann-Whitney
		Metropolis-Hastings Miller-Rabin Navier-Stokes Needleman-Wunsch Newton-Raphson Rabin-Karp Reed-Solomon
		Runge-Kutta Smith-Waterman`)

	tools     = wordset.Of(`Travis Jenkins Hudson Jasmine Cassandra Hugo Gatsby Jekyll Jackson Cody Devin Sentry`)
	toolNouns = wordset.Of(`CI CLI API SDK YAML badge build builds cache cluster config configuration job jobs log logs
		matrix pipeline pipelines plugin plugins runner runners server workflow`)
	// runVerbs come before "on Travis".
	runVerbs = wordset.Of(`built deployed failed failing fails green passed passes passing ran run running runs`)
)

// namesAThing reports whether text[start:end], which the model took for a name, is
// part of "the Bellman-Ford algorithm" or of "Travis CI". A title or a given name
// before it makes it a person again.
func namesAThing(text string, start, end int) bool {
	if strings.Contains(text[start:end], " ") {
		return false
	}
	if tools[text[start:end]] && (toolNouns[wordAfter(text, end)] || runsOn(text[:start])) {
		return true
	}
	const reach = 32
	for floor := max(0, start-reach); start > floor && inCompound(text[start-1]); {
		start--
	}
	for limit := min(len(text), end+reach); end < limit && inCompound(text[end]); {
		end++
	}
	compound := text[start:end]
	return strings.Contains(compound, "-") && (jointEponyms[compound] || methodNouns[wordAfter(text, end)])
}

func inCompound(c byte) bool { return c == '-' || ascii.IsUpper(c&^0x20) }

// wordAfter returns the word that follows this position after one space.
func wordAfter(text string, at int) string {
	if !strings.HasPrefix(text[at:], " ") {
		return ""
	}
	const longest = 16
	return text[at+1 : max(at+1, tagger.Read(text[:min(len(text), at+longest)], at).End)]
}

// runsOn reports whether text ends like "it passes on ".
func runsOn(text string) bool {
	const longest = 12
	text, ok := strings.CutSuffix(text, " on ")
	text = text[max(0, len(text)-longest):]
	return ok && runVerbs[text[strings.LastIndexByte(text, ' ')+1:]]
}
