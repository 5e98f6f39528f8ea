package pipeline

import (
	"github.com/traceveil/traceveil/internal/surrogate"
	"github.com/traceveil/traceveil/trace"
)

// A Substitute returns the surrogate of a value, or false if it has none.
type Substitute func(kind, value string) (string, bool)

// standIn carries out the actions surrogate and blur. Where it cannot, for want
// of a key or because the text is of the wrong kind, it redacts.
func (w *worker) standIn(j *job, c *cut, text string) string {
	fake, ok := "", false
	switch keyed := len(w.config.Key) > 0; {
	case c.Action == trace.Blur && (keyed || w.config.Blur.Jitter == 0):
		fake, ok = w.config.Blur.Apply(w.config.Key, text)
	case c.Action == trace.Surrogate && (keyed || j.view.substitute != nil):
		if j.view.substitute == nil { // the seed gives all the records of a trace the same choices
			j.view.substitute = surrogate.New(append([]byte("surrogate\x00"+j.view.id+"\x00"), w.config.Key...)).Surrogate
		}
		fake, ok = j.view.substitute(c.Kind, text)
	}
	if !ok {
		return trace.Marker(trace.Redact, c.Kind)
	}
	return fake
}
