// Package gate decides whether a configuration is fit to release, by running it
// over cases: golden ones, whose evidence must survive, and adversarial ones,
// which try to leak.
//
// The verdict is given for each category, and the burden of proof is on the
// configuration: a category that has no golden case does not go. The gate is
// offline and, apart from its timings, deterministic. A [Report] holds none of the
// text that the cases protect, unless [Options.ShowRaw] asks for it.
package gate

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/policies"
)

// Options describe one run of the gate.
type Options struct {
	Subject Subject
	// Baseline, if set, is a configuration to compare the subject with.
	Baseline *Subject
	Cases    []*Case

	// Generate adds cases made from Seed, the protected skills and Samples.
	Generate bool
	Seed     uint64
	Samples  []pipeline.Input

	// Require lists categories that get a verdict even if they have no cases, and
	// Block those that may not go.
	Require, Block []string
	// MaxLatency bounds the 95th percentile of the time that a category's cases take.
	MaxLatency time.Duration
	// Model is needed if a configuration names a local model.
	Model *ModelCache

	// Replay has each case's steps put in the report, for [Report.WriteHTML].
	Replay  bool
	ShowRaw bool
}

// Run returns an error only if it could not come to a verdict.
func Run(ctx context.Context, o Options) (*Report, error) {
	subject, err := o.newRunner(o.Subject)
	if err != nil {
		return nil, err
	}
	if o.Generate {
		generated, err := o.generate(subject.engines[""])
		if err != nil {
			return nil, err
		}
		o.Cases = slices.Concat(o.Cases, generated)
	}
	if len(o.Cases) == 0 {
		return nil, errors.New("there are no cases")
	}
	report, results, err := o.try(ctx, subject)
	if err != nil {
		return nil, err
	}
	var before []*result
	if o.Baseline != nil {
		if before, err = o.compare(ctx, report, results); err != nil {
			return nil, err
		}
	}
	if o.Replay {
		err = o.replay(ctx, report, results, before)
	}
	return report, err
}

// try runs the cases against one configuration, and gives the verdict.
func (o *Options) try(ctx context.Context, r *runner) (*Report, []*result, error) {
	blocked, err := policies.BlockedCategories(ctx, r.Config.Policies...)
	if err != nil {
		return nil, nil, err
	}
	results, err := r.runAll(ctx, o.Cases)
	if err != nil {
		return nil, nil, err
	}
	report := &Report{Version: reportVersion, Engine: r.engines[""].Version(), Level: r.engines[""].Level(), Seed: o.Seed, Raw: o.ShowRaw}
	censor := o.censor()
	for i, c := range o.Cases {
		report.Cases = append(report.Cases, newOutcome(c, results[i], censor))
	}
	report.decide(o, append(blocked, o.Block...))
	return report, results, nil
}

// generate takes the baseline's skills too, so that dropping one shows as a leak.
func (o *Options) generate(engine *pipeline.Engine) ([]*Case, error) {
	cfg := o.Subject.Config
	paths := cfg.Protect
	if o.Baseline != nil {
		paths = slices.Concat(paths, o.Baseline.Config.Protect)
	}
	var skills []skill.Skill
	for i, path := range paths {
		more, err := skill.Read(path)
		if err != nil {
			return nil, err
		}
		for _, s := range more {
			public := i < len(cfg.Protect) && !engine.Protects(s.Name)
			if !public && !slices.ContainsFunc(skills, func(known skill.Skill) bool { return known.Name == s.Name }) {
				skills = append(skills, s)
			}
		}
	}
	g := &generator{seed: o.Seed, keepsTools: len(cfg.Policies)+len(cfg.PrivateTools) == 0}
	g.secrets()
	for _, s := range skills {
		g.skill(s)
	}
	err := g.samples(o.Samples, skills, cfg.Fields)
	return g.cases, err
}
