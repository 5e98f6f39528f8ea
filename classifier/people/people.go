// Package people finds person names and street addresses with a small embedded
// model. It reads English, other languages in Latin script, and Chinese.
//
// docs/people-model.md describes the model, its training and its accuracy.
package people

import (
	"cmp"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// The kinds of finding.
const (
	KindName    = "name"
	KindAddress = "address"
)

// DefaultThreshold is the threshold for a kind that [Config] leaves at zero.
const DefaultThreshold = 0.4

// A Threshold is the confidence, up to 1, from which a kind is reported. Lower
// values remove more. A value above 1 turns the kind off.
type Threshold float32

// UnmarshalText accepts only numbers from zero up.
func (t *Threshold) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 32)
	if err != nil || !(value >= 0) {
		return fmt.Errorf("threshold %q is not a number between 0 and 1 (or above 1, for off)", text)
	}
	*t = Threshold(value)
	return nil
}

// Config holds a threshold for each kind.
type Config struct {
	NameThreshold    Threshold `yaml:"name_threshold"`
	AddressThreshold Threshold `yaml:"address_threshold"`
}

//go:embed weights.bin
var weights string

// A Detector is a [trace.Detector] for names and addresses.
type Detector struct {
	model      *tagger.Model
	thresholds [tagger.Labels]float32
}

// New returns a detector. It is cheap: the weights are read in place.
func New(cfg Config) *Detector {
	model, err := tagger.Open(weights)
	if err != nil {
		panic(err) // the binary was built with the wrong file
	}
	return &Detector{model: model, thresholds: [tagger.Labels]float32{
		tagger.Name:    float32(cmp.Or(cfg.NameThreshold, DefaultThreshold)),
		tagger.Address: float32(cmp.Or(cfg.AddressThreshold, DefaultThreshold)),
	}}
}

// Detect appends the names and addresses in s to dst. It takes linear time, and
// allocates only if it meets a name.
func (d *Detector) Detect(dst []trace.Finding, s trace.Segment) []trace.Finding {
	if len(s.Text) < 2 {
		return dst
	}
	field := classify(s.Field)
	if (field == personField || s.Field == "name") && isEastAsianName(s.Text, field) {
		field = nameField
	}
	if label, ok := d.wholeValue(s.Text, field); ok {
		if fieldConfidence < d.thresholds[label] {
			return dst
		}
		return append(dst, finding(label, 0, len(s.Text), fieldConfidence, ruleField))
	}
	switch {
	case d.model.Filter.Dismisses(s.Text), field == thingField && !strings.Contains(s.Text, " "), field == assetField && isTitle(s.Text):
		if isDocument(s.Text) {
			dst = d.joinedNames(dst, s.Text, []int{0})
		}
		return dst
	case len(s.Text) >= len("Иван Ли") && loneConfidence >= d.thresholds[tagger.Name] && !swar.IsASCII(s.Text):
		dst = honouredNames(cyrillicNames(dst, s.Text), s.Text)
	}
	var joined []int
	if first, ok := d.model.Skim(s.Text, &joined); ok {
		known := len(dst)
		if dst = d.tag(dst, s, first, &joined); len(dst) > known {
			found := d.dropIdentifiers(dst[known:], s.Text)
			dst = d.mentions(dst[:known+len(found)], s.Text, found)
		}
	}
	if len(joined) == 0 {
		return dst
	}
	return d.joinedNames(dst, s.Text, joined)
}

// What a finding's Rule says about its origin.
const (
	ruleModel   = "people-model"
	ruleField   = "people-field"
	ruleBuild   = "people-build"
	ruleMention = "people-mention"
)

func finding(label tagger.Label, start, end int, confidence float32, rule string) trace.Finding {
	kind := KindName
	if label == tagger.Address {
		kind = KindAddress
	}
	return trace.Finding{Start: start, End: end, Kind: kind, Rule: rule, Tier: trace.TierMedium, Confidence: confidence}
}
