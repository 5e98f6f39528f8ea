//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/pipeline/service"
)

// modelOutage replaces w with a worker that uses a real model, and stops the model.
// Records must go on, flagged, and the review topic must hear of the outage once.
//
// A model on a CPU cannot keep up with the load, so until then the load repeats one
// sentence, whose embedding is cached.
func (c *chaos) modelOutage(w *worker, reviews *tail) *worker {
	text := fmt.Sprintf("ollama: {url: %q, embedding_model: %q, timeout: 2m, time_share: 1}\n",
		os.Getenv("TEST_OLLAMA_URL"), os.Getenv("TEST_OLLAMA_EMBED_MODEL"))
	dir := c.t.TempDir()
	c.flags = append(c.flags, "--config", writeFile(c.t, dir, "traceveil.yaml", text), "--protect", writeFile(c.t, dir, "SKILL.md", skillRule))
	w.stop()
	w = c.start()
	c.progress()
	flags := func() float64 { return w.metric(`traceveil_flags_total{reason="model-unavailable"}`) }
	if flags() > 0 {
		c.t.Error("records were flagged while the model was up")
	}

	script(c.t, "ollama", "stop")
	defer script(c.t, "ollama", "start")
	c.varied.Store(true)
	eventually(c.t, "many records are flagged", func() bool { return flags() > 200 })
	c.varied.Store(false)
	announced := 0
	for _, record := range reviews.all() {
		var review service.Review
		if testkit.Check(c.t, json.Unmarshal(record.Value, &review)); strings.HasPrefix(review.Group, "model-unavailable") {
			announced++
		}
	}
	if announced != 1 {
		c.t.Errorf("the outage was announced %d times", announced)
	}
	return w
}
