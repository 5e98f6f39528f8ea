package gateway

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"go.yaml.in/yaml/v3"

	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/policies"
	"github.com/traceveil/traceveil/trace"
)

// Config is the gateway's part of the config file. The zero value gives the defaults.
type Config struct {
	// Listen is the address to serve at, for a file that `traceveil run` reads too.
	Listen string `yaml:"listen"`
	// Public says that the upstream is an agent and the callers are its users.
	Public bool `yaml:"public"`
	// ClientTools names the tools whose calls a public gateway passes on.
	ClientTools []string `yaml:"client_tools"`
	// Callers lists who may call. With none, each API key is a caller of its own.
	Callers []Account `yaml:"callers"`
	// Expiry is how long an idle conversation's surrogates are kept: 24h.
	Expiry time.Duration `yaml:"expiry"`
	// Policies are Rego files or folders to layer on the default policy.
	Policies []string `yaml:"policy"`

	// Input, ToolResults and Output give an action to each kind of finding.
	Input       Actions `yaml:"input"`
	ToolResults Actions `yaml:"tool_results"`
	Output      Actions `yaml:"output"`
	// Checks gives an action to each guardrail.
	Checks map[string]string `yaml:"checks"`

	BannedTerms []string `yaml:"banned_terms"`
	// SensitiveTerms mark the questions that need a permitted source.
	SensitiveTerms []string     `yaml:"sensitive_terms"`
	Disclaimers    []Disclaimer `yaml:"disclaimers"`
	// RequestsPerMinute limits each caller. 0 means no limit.
	RequestsPerMinute int `yaml:"requests_per_minute"`
	// Safety has the local model check each request and answer.
	Safety bool `yaml:"safety"`

	// Approve names the tools whose calls wait for a person. A * matches anything.
	Approve []string `yaml:"approve"`
	// ApprovalTimeout is when a call that nobody has decided on is rejected: 5m.
	ApprovalTimeout time.Duration `yaml:"approval_timeout"`
}

// Actions maps kinds of finding to actions.
type Actions map[string]trace.Action

// UnmarshalYAML names the line of a wrong action.
func (a *Actions) UnmarshalYAML(node *yaml.Node) error {
	err := node.Decode((*map[string]trace.Action)(a))
	if _, located := errors.AsType[*yaml.TypeError](err); err != nil && !located {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return err
}

// An Account is a caller and the means to know it.
type Account struct {
	Caller `yaml:",inline"`
	// TokenEnv names the environment variable that holds its token.
	TokenEnv string `yaml:"token_env"`
	// Token is for a program to set instead.
	Token string `yaml:"-"`
	// Delegates lets it say in headers which user it is calling for.
	Delegates bool `yaml:"delegates"`
}

// A Disclaimer is text that answers must have.
type Disclaimer struct {
	Text string `yaml:"text"`
	// When limits it to exchanges that have one of these words or phrases.
	When []string `yaml:"when"`
}

// The checks, as the policy and refusals name them.
const (
	checkFinding    = "finding"
	checkBanned     = "banned_term"
	checkInjection  = "injection"
	checkRate       = "rate_limit"
	checkProbing    = "probing"
	checkUnsafe     = "unsafe"
	checkSource     = "no_source"
	checkCitation   = "citation"
	checkDisclaimer = "disclaimer"
	checkToolCall   = "tool_call"
	checkDocument   = "document"
)

// The actions of checks.
const (
	allow = "allow"
	flag  = "flag"
	block = "block"
	slow  = "slow"
	hold  = "hold"
	add   = "append"
)

// The sides of an exchange.
const (
	input      = "input"
	toolResult = "tool_result"
	output     = "output"
)

var (
	adjustable     = []string{checkBanned, checkInjection, checkRate, checkProbing, checkUnsafe, checkSource, checkCitation, checkDisclaimer}
	findingActions = []trace.Action{trace.Keep, trace.Blur, trace.Surrogate, trace.Mask, trace.Hash, trace.Redact, trace.Withhold, trace.Block}
)

// Check returns what [New] would object to, apart from the callers, whose tokens may be elsewhere.
func (c *Config) Check(engine *pipeline.Engine, log zerolog.Logger) error {
	_, _, err := c.compile(engine, log)
	return err
}

func (c *Config) compile(engine *pipeline.Engine, log zerolog.Logger) (policy *policies.Gateway, t terms, err error) {
	if err := c.check(engine.OwnKinds()); err != nil {
		return nil, t, err
	}
	if c.Safety && engine.Model() == nil {
		return nil, t, errors.New("safety needs a local model; set ollama.model")
	}
	if t, err = compileTerms(c); err != nil {
		return nil, t, err
	}
	if policy, err = policies.LoadGateway(c.Policies...); err != nil {
		return nil, t, err
	}
	warnings, err := policy.CheckKinds(engine.OwnKinds())
	for _, warning := range warnings {
		log.Warn().Msg(warning)
	}
	return policy, t, err
}

func (c *Config) check(ownKinds []string) error {
	kinds := slices.Concat(policies.Kinds, ownKinds)
	for name, action := range c.Checks {
		if !slices.Contains(adjustable, name) {
			return fmt.Errorf("checks: unknown check %q (choose from %s)", name, strings.Join(adjustable, ", "))
		}
		if action != allow && action != flag && action != block {
			return fmt.Errorf("checks: %s: unknown action %q (choose from allow, flag, block)", name, action)
		}
	}
	for key, actions := range map[string]Actions{"input": c.Input, "tool_results": c.ToolResults, "output": c.Output} {
		for kind, action := range actions {
			switch {
			case !slices.Contains(kinds, kind):
				return fmt.Errorf("%s: unknown kind %q (choose from %s)", key, kind, strings.Join(kinds, ", "))
			case !slices.Contains(findingActions, action) || action == trace.Surrogate && key == "output":
				return fmt.Errorf("%s: %s: the action %s does not apply here", key, kind, action)
			case kind == kindMedia && action != trace.Keep && action != trace.Block:
				return fmt.Errorf("%s: media cannot be read, so its action is keep or block", key)
			}
		}
	}
	if slices.ContainsFunc(c.Disclaimers, func(d Disclaimer) bool { return strings.TrimSpace(d.Text) == "" }) {
		return errors.New("disclaimers: each needs a text")
	}
	if c.Expiry < 0 || c.ApprovalTimeout < 0 || c.RequestsPerMinute < 0 {
		return errors.New("expiry, approval_timeout and requests_per_minute cannot be negative")
	}
	return nil
}

func (c *Config) actions(side string) Actions {
	switch side {
	case input:
		return c.Input
	case toolResult:
		return c.ToolResults
	}
	return c.Output
}
