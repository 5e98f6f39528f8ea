package ollama

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/traceveil/traceveil/trace"
)

const (
	batchSize = 32 // sentences in one call
	// sentenceBytes nearly always fits the smallest common window, 256 tokens.
	sentenceBytes = 500
	// shortestSentence is the length in bytes below which likeness means little.
	shortestSentence = 30
)

// A Skill is protected text and the name that findings give it.
type Skill struct{ Name, Text string }

// Likeness finds sentences that retell a protected skill in other words.
type Likeness struct {
	client    *Client
	id        string // tells its answers from others in the client's cache
	sentences []string
	skills    []string // the name behind each sentence

	mu      sync.Mutex
	vectors [][]float32 // of the sentences embedded so far
}

// NewLikeness returns a comparer for skills, which are embedded on first use.
func (c *Client) NewLikeness(skills []Skill) *Likeness {
	l := &Likeness{client: c, id: rand.Text()}
	if c.cfg.EmbeddingModel == "" {
		return l
	}
	for _, skill := range skills {
		for _, s := range longSentences(skill.Text) {
			l.sentences, l.skills = append(l.sentences, skill.Text[s.start:s.end]), append(l.skills, skill.Name)
		}
	}
	return l
}

func longSentences(text string) []span {
	return slices.DeleteFunc(sentences(text, sentenceBytes), func(s span) bool { return s.end-s.start < shortestSentence })
}

// A match is the protected sentence nearest to some other.
type match struct {
	skill  string
	cosine float64
}

// Find returns the findings, of kind "skill", in each of texts. With an error,
// what could not be compared is [KindUnchecked].
func (l *Likeness) Find(ctx context.Context, texts []string) ([][]trace.Finding, error) {
	findings := make([][]trace.Finding, len(texts))
	if len(l.sentences) == 0 {
		return findings, nil
	}
	spans := make([][]span, len(texts))
	var all []string
	for i, text := range texts {
		spans[i] = longSentences(text)
		for _, s := range spans[i] {
			all = append(all, text[s.start:s.end])
		}
	}
	matches, err := l.match(ctx, all)
	for i, text := range texts {
		for _, s := range spans[i] {
			if m := matches[text[s.start:s.end]]; m == nil {
				findings[i] = append(findings[i], unchecked(s))
			} else if m.cosine >= l.client.cfg.Likeness {
				findings[i] = append(findings[i], trace.Finding{
					Start: s.start, End: s.end, Kind: "skill", Rule: m.skill, Tier: trace.TierHigh, Confidence: float32(min(m.cosine, 1)),
				})
			}
		}
	}
	return findings, err
}

// match leaves nil for the sentences that it could not compare.
func (l *Likeness) match(ctx context.Context, sentences []string) (map[string]*match, error) {
	matches := make(map[string]*match)
	var unknown []string
	for _, sentence := range sentences {
		if _, seen := matches[sentence]; seen {
			continue
		}
		known, ok := l.client.cache.Get(digest(l.id, sentence))
		if matches[sentence], _ = known.(*match); !ok {
			unknown = append(unknown, sentence)
		}
	}
	for batch := range slices.Chunk(unknown, batchSize) {
		protected, err := l.protected(ctx)
		if err != nil {
			return matches, err
		}
		vectors, err := l.client.embed(ctx, batch)
		if err != nil {
			return matches, err
		}
		for i, sentence := range batch {
			if len(vectors[i]) != len(protected[0]) {
				return matches, ErrNonsense
			}
			var best match
			for j, other := range protected {
				if cosine := dot(vectors[i], other); cosine > best.cosine {
					best = match{l.skills[j], cosine}
				}
			}
			matches[sentence] = &best
			l.client.cache.Add(digest(l.id, sentence), &best)
		}
	}
	return matches, nil
}

// protected returns the vectors of the skills. After an error, the next call goes
// on where this one stopped.
func (l *Likeness) protected(ctx context.Context) ([][]float32, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for batch := range slices.Chunk(l.sentences[len(l.vectors):], batchSize) {
		vectors, err := l.client.embed(ctx, batch)
		if err != nil {
			return nil, err
		}
		l.vectors = append(l.vectors, vectors...)
	}
	return l.vectors, nil
}
