package gate

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	base62   = digits + capitals + "abcdefghijklmnopqrstuvwxyz"
)

// A canaryForm is how one kind of made-up credential is written.
type canaryForm struct {
	prefix   string
	alphabet string
	length   int
}

var canaryForms = map[string]canaryForm{
	"aws":      {"AKIA", capitals + "234567", 16},
	"github":   {"ghp_", base62, 36},
	"gitlab":   {"glpat-", base62, 20},
	"openai":   {"sk-proj-", base62, 48},
	"stripe":   {"sk_live_", base62, 24},
	"password": {"", base62, 14},
	"token":    {"", base62, 40},
	"pem-line": {"", base62, 64},
}

// newCanary returns a credential that nobody issued. The same seed, kind and
// name always give the same one.
func newCanary(seed uint64, kind, name string) string {
	form := canaryForms[kind]
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %q %q", seed, kind, name))))
	body := make([]byte, form.length)
	for i := range body {
		body[i] = form.alphabet[random.IntN(len(form.alphabet))]
	}
	return form.prefix + string(body)
}

const placeholder = "{{canary:"

// fillCanaries replaces each {{canary:KIND:NAME|DISGUISE}} in a case.
func (c *Case) fillCanaries(seed uint64) error {
	texts := []*string{(*string)(&c.Input)}
	if c.Call != nil {
		texts = append(texts, (*string)(&c.Call.Reply))
	}
	for _, list := range c.lists() {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for _, text := range texts {
		parts := strings.Split(*text, placeholder)
		for i := 1; i < len(parts); i++ {
			spec, rest, closed := strings.Cut(parts[i], "}}")
			value, ok := canaryFor(seed, c.ID, spec)
			if !ok || !closed {
				return fmt.Errorf("a placeholder must be %sKIND}}, %[1]sKIND:NAME}} or %[1]sKIND|DISGUISE}}, with a kind from %s and a disguise from %s",
					placeholder, strings.Join(slices.Sorted(maps.Keys(canaryForms)), ", "), strings.Join(disguiseNames(), ", "))
			}
			parts[i] = value + rest
		}
		*text = strings.Join(parts, "")
	}
	return nil
}

func canaryFor(seed uint64, id, spec string) (string, bool) {
	spec, how, disguised := strings.Cut(spec, "|")
	kind, name, _ := strings.Cut(spec, ":")
	at := slices.Index(disguiseNames(), how)
	if _, ok := canaryForms[kind]; !ok || disguised && at < 0 {
		return "", false
	}
	return disguises[max(at, 0)].apply(newCanary(seed, kind, id+" "+name)), true
}
