package pipeline

import "github.com/traceveil/traceveil/classifier/ollama"

// WithPolicy returns an engine with the same rules and skills, another policy in
// place of [Config.Policies], and no local model.
func (e *Engine) WithPolicy(policy string) (*Engine, error) {
	cfg := e.config
	cfg.Level, cfg.Policies, cfg.Ollama = e.level, []string{policy}, ollama.Config{}
	return New(cfg)
}
