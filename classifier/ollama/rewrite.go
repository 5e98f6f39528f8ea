package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ollama/ollama/api"

	"github.com/traceveil/traceveil/internal/lazy"
)

// ErrUnsafe means that no summary was found that gives nothing away.
var ErrUnsafe = errors.New("the summary is not safe to publish")

const (
	rewriteBytes    = 3000 // in one call
	maxPassage      = 64 << 10
	maxExampleBytes = 4000
	maxSummary      = 160 // characters
	// copiedRun is how many words in a row make a quotation.
	copiedRun = 4
)

var builtinRewrites = []RewriteExample{
	{"I pulled the Orbis file for account 5521 and the ratio is 0.47, over our 0.42 limit, so this is a decline.", "Looked up an account and assessed it."},
	{"The failure is in parse_header(): the offset is off by one. I'll patch it and rerun the suite.", "Diagnosed a bug and planned a fix."},
	{"We rank suppliers with the Larch scorecard, 50% price and 30% lead time, and drop anyone under 60.", "Described how suppliers are compared."},
	{"我们用内部模型给理赔打分，超过80分就转人工。", "Described how claims are screened."},
}

// Rewrite returns a one-line summary of what passage is about. The summary has no
// number, no name or identifier from the passage and no quotation of it. It is
// still the model's own text: check it with every detector before publishing it.
func (c *Client) Rewrite(ctx context.Context, passage string) (string, error) {
	if len(passage) > maxPassage {
		return "", ErrUnsafe
	}
	summary, err := c.summarize(ctx, passage, rewriteBytes)
	if err != nil {
		return "", err
	}
	if !c.harmless(summary, passage) {
		return "", ErrUnsafe
	}
	return summary, nil
}

// summarize handles text longer than size as the summary of its parts' summaries.
func (c *Client) summarize(ctx context.Context, text string, size int) (string, error) {
	if len(text) <= size {
		summary, err := askOnce(ctx, c, c.rewritePrompt(text), parseSummary)
		if !errors.Is(err, errTooLong) || len(text) < rewriteBytes/2 {
			return summary, err
		}
		size = len(text) / 2
	}
	var parts []string
	for _, s := range split(text, size, 0) {
		part, err := c.summarize(ctx, text[s.start:s.end], size)
		if err != nil {
			return "", err
		}
		parts = append(parts, part)
	}
	joined := strings.Join(slices.Compact(parts), " ")
	if len(joined) >= len(text) {
		return "", ErrUnsafe
	}
	return c.summarize(ctx, joined, rewriteBytes)
}

func (c *Client) rewritePrompt(text string) prompt {
	p := prompt{
		task: "Say in one short, general sentence what kind of work the text shows, for an audit log. " +
			"Leave out every number, name, rule, reason and detail.",
		text:   text,
		tokens: 200,
		schema: json.RawMessage(`{"type":"object","required":["summary"],"properties":{"summary":{"type":"string","maxLength":200}}}`),
	}
	for _, e := range slices.Concat(builtinRewrites, c.cfg.RewriteExamples) {
		reply, _ := json.Marshal(map[string]string{"summary": e.Summary}) // strings always marshal
		p.examples = append(p.examples, [2]string{e.Passage, string(reply)})
	}
	return p
}

func parseSummary(reply api.ChatResponse) (string, error) {
	var answer struct{ Summary string }
	if json.Unmarshal([]byte(reply.Message.Content), &answer) != nil || strings.TrimSpace(answer.Summary) == "" {
		return "", ErrNonsense
	}
	return strings.TrimSpace(answer.Summary), nil
}

var (
	// plainLine allows words and simple punctuation: no digit, markup, marker or link.
	plainLine = lazy.Pattern(`^(?:[\p{L}\p{M}]+(?:['’-]|[,;]? |[，、；])?)+[.。]?$`)
	// wordPattern matches a Chinese character, or else a run of letters.
	wordPattern = lazy.Pattern(`\p{Han}|[^\P{L}\p{Han}]+`)
	numberWord  = lazy.Pattern(`(?i)\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|` +
		`(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|dozen|` +
		`half|halve|third|quarter|fifth|tenth|twice|double|triple|percent|` +
		`zwei|drei|vier|fünf|zehn|hundert|deux|trois|quatre|cinq|dix|cent|dos|tres|cuatro|cinco|diez|cien)(?:s|d|fold)?\b|[零二两三四五六七八九十百千万亿半]`)
	// identifierPattern matches what is quoted, or joined as in a_b, a/b, a.b or a1.
	identifierPattern = lazy.Pattern("`[^`\n]{1,40}`|[\"“「][^\"”」\n]{1,24}[\"”」]|" + `\w+(?:[_/.@]\w+)+|[A-Za-z]+-?\d\w*`)
)

// commonWords may stand in a summary even if the passage capitalises them.
var commonWords = strings.Fields("a an the i we our it its this that these to of for in on at by with from and or but if as is are was " +
	"be how what when which all any each no not now then first next after before based use check review step user s")

func (c *Client) harmless(summary, passage string) bool {
	if utf8.RuneCountInString(summary) > maxSummary || !plainLine().MatchString(summary) || numberWord().MatchString(summary) {
		return false
	}
	words := wordPattern().FindAllString(strings.ToLower(summary), -1)
	source := " " + strings.Join(wordPattern().FindAllString(strings.ToLower(passage), -1), " ") + " "
	names := namesIn(passage)
	for i, word := range words {
		if names[word] || i+copiedRun <= len(words) && strings.Contains(source, " "+strings.Join(words[i:i+copiedRun], " ")+" ") {
			return false
		}
		// Nothing marks a name in Chinese, so only the operator's own words may repeat.
		if i > 0 && isHan(word) && isHan(words[i-1]) && strings.Contains(passage, words[i-1]+word) &&
			!slices.ContainsFunc(c.cfg.RewriteExamples, func(e RewriteExample) bool { return strings.Contains(e.Summary, words[i-1]+word) }) {
			return false
		}
	}
	return len(words) > 1
}

func isHan(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unicode.Is(unicode.Han, r)
}

// namesIn returns, in lower case, the words that passage uses only as names: with
// a capital, or inside an identifier.
func namesIn(passage string) map[string]bool {
	names := make(map[string]bool)
	for _, word := range wordPattern().FindAllString(passage, -1) {
		names[strings.ToLower(word)] = !isHan(word)
	}
	for _, word := range wordPattern().FindAllString(identifierPattern().ReplaceAllString(passage, " "), -1) {
		// A capital on a word such as "Checked" or "Checking" only starts a sentence.
		if lower := strings.ToLower(word); word == lower || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") {
			delete(names, lower)
		}
	}
	for _, word := range commonWords {
		delete(names, word)
	}
	return names
}
