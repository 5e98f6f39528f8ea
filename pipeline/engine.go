package pipeline

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/traceveil/traceveil/classifier/ollama"
	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/classifier/procedure"
	"github.com/traceveil/traceveil/internal/blur"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/rules"
	"github.com/traceveil/traceveil/trace"
)

// Config describes an [Engine]. The zero value gives the defaults.
type Config struct {
	// Level is how much to remove. The default is medium.
	Level trace.Level `yaml:"-"`
	// Policies are Rego files or folders to layer on the default policy, or "answer-only".
	Policies []string `yaml:"-"`
	// Protect lists skill folders, prompt files and index files.
	Protect []string `yaml:"-"`
	// Key is the secret behind keyed hashes and tool aliases, at least 16 bytes.
	Key []byte `yaml:"-"`

	// PublicSkills names skills that need no protection. A * matches anything.
	PublicSkills []string `yaml:"public_skills"`
	// PrivateTools names tools that appear only under an alias. A * matches anything.
	PrivateTools []string `yaml:"private_tools"`
	// Fields gives roles to your own keys: "notes", or "audit.notes" for a key under another.
	Fields map[string]trace.Role `yaml:"fields"`

	Rules     rules.Config     `yaml:",inline"`
	People    people.Config    `yaml:"people"`
	Procedure procedure.Config `yaml:"procedure"`
	Ollama    ollama.Config    `yaml:"ollama"`
	Blur      blur.Config      `yaml:"blur"`
}

// An Engine sanitizes records at one level. It is safe for concurrent use.
type Engine struct {
	*parts
	level   trace.Level
	workers sync.Pool

	inspects bool
}

// parts is what the engines of all levels share.
type parts struct {
	config    Config
	policy    *policies.Policy
	rules     *rules.Set
	people    *people.Detector
	procedure *procedure.Detector
	model     *localModel // nil unless one is configured
	skills    []skill.Skill
	index     *skill.Index
	public    *patterns
	private   *patterns
	parsers   *format.Family
	cache     findingCache
	levels    map[trace.Level]*Engine
	version   func() string
	warnings  []string
}

// ErrNoKey is returned by [New] for a config that needs [Config.Key] and lacks it.
var ErrNoKey = errors.New("hashes, surrogates, jitter and tool aliases need a secret key of at least 16 bytes")

// New compiles the rules, policy and skills that cfg names.
func New(cfg Config) (*Engine, error) {
	var level trace.Level
	if err := level.UnmarshalText([]byte(cmp.Or(cfg.Level, trace.LevelMedium))); err != nil {
		return nil, err
	}
	hashes := slices.ContainsFunc(cfg.Rules.Rules, func(r rules.Rule) bool { return r.Action == trace.Hash || r.Action == trace.Surrogate })
	if len(cfg.Key) < 16 && (hashes || cfg.Blur.Jitter > 0 || len(cfg.PrivateTools) > 0 || len(cfg.Key) > 0) {
		return nil, ErrNoKey
	}
	if err := cfg.Blur.Check(); err != nil {
		return nil, err
	}
	p := &parts{
		config: cfg, people: people.New(cfg.People), levels: map[trace.Level]*Engine{},
		public: newPatterns(cfg.PublicSkills), private: newPatterns(cfg.PrivateTools),
	}
	var err error
	if p.rules, err = rules.New(cfg.Rules); err != nil {
		return nil, err
	}
	if p.procedure, err = procedure.New(cfg.Procedure); err != nil {
		return nil, err
	}
	if p.policy, err = policies.Load(cfg.Policies...); err != nil {
		return nil, err
	}
	for _, path := range cfg.Protect {
		skills, err := skill.Read(path)
		if err != nil {
			return nil, fmt.Errorf("protect: %w", err)
		}
		p.skills = append(p.skills, slices.DeleteFunc(skills, func(s skill.Skill) bool { return p.isPublic(s.Name) })...)
	}
	if p.model, err = newLocalModel(cfg.Ollama, p.skills); err != nil {
		return nil, err
	}
	p.index, p.version = skill.NewIndex(p.skills), sync.OnceValue(p.digest)
	p.parsers = format.NewFamily(format.Options{Fields: cfg.Fields, Harmless: p.harmless, Steps: p.policy.Custom()})
	for _, level := range trace.Levels {
		e := &Engine{parts: p, level: level}
		e.workers.New = func() any { return newWorker(e) }
		p.levels[level] = e
	}
	e := p.levels[level]
	if p.warnings, err = p.policy.CheckKinds(e.OwnKinds()); err != nil {
		return nil, err
	}
	return e, nil
}

// Warnings describes what in the config has no effect, but may not be a mistake.
func (e *Engine) Warnings() []string { return e.warnings }

// At returns the same engine at another level, or at high if there is no such level.
func (e *Engine) At(level trace.Level) *Engine {
	return cmp.Or(e.levels[level], e.levels[trace.LevelHigh])
}

// WithPolicy returns an engine with the same rules and skills, another policy in
// place of [Config.Policies], and no local model.
func (e *Engine) WithPolicy(policy string) (*Engine, error) {
	cfg := e.config
	cfg.Level, cfg.Policies, cfg.Ollama = e.level, []string{policy}, ollama.Config{}
	return New(cfg)
}

// Level returns the level that the engine works at.
func (e *Engine) Level() trace.Level { return e.level }

// Version identifies the rules, policy and skills in force.
func (e *Engine) Version() string { return e.version() }

func (p *parts) digest() string {
	sum := sha256.New()
	settings, _ := yaml.Marshal(p.config) // plain data cannot fail
	fmt.Fprintf(sum, "%s%q%q%q", settings, p.policy.Source(), p.procedure.Version(), p.skills)
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// Hash returns a keyed hash of s, as 16 hex digits.
func (e *Engine) Hash(s string) string {
	mac := hmac.New(sha256.New, e.config.Key)
	mac.Write([]byte(s))
	return hex.EncodeToString(mac.Sum(nil)[:8])
}

// Redact sanitizes a record or a whole trace, in any format, and remembers nothing of it.
func (e *Engine) Redact(ctx context.Context, data []byte) Result {
	s := e.NewStream()
	s.patient = true
	return append(s.Push(ctx, Record{Data: data}), s.Flush(ctx)...)[0]
}

// Scrub sanitizes one loose value, such as a header, that is stored under field.
func (e *Engine) Scrub(ctx context.Context, field, text string) string {
	it := &item{raw: text}
	e.each([]*item{it}, func(w *worker, it *item) {
		it.doc = w.parser.Loose(field, text)
		it.traces = []traceView{{View: skill.Blank}}
		w.sanitize(ctx, it)
		w.splice(it)
	})
	if it.result.Err != nil || it.notice != "" {
		return trace.Marker(trace.Withhold, string(trace.Other))
	}
	return string(it.result.Data)
}
