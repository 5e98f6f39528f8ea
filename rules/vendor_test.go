package rules

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/betterleaks/betterleaks/config"
	"github.com/pelletier/go-toml/v2"
)

func TestPackIsReadAsATOMLParserReadsIt(t *testing.T) {
	var file struct{ Rules []packRule }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		t.Fatal(err)
	}
	entries := strings.Split(config.DefaultConfig, packRuleHeading)[1:]
	if len(entries) != len(file.Rules) {
		t.Fatalf("found %d of the pack's %d rules", len(entries), len(file.Rules))
	}
	for i, want := range file.Rules {
		if got := readPackRule(entries[i]); (got.knowsByForm() || want.knowsByForm()) && !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestEveryVendorPatternCompilesAndHasAPrefix(t *testing.T) {
	pack := loadVendorPack()
	prefixes := slices.Concat(pack.prefixes[:]...)
	for _, r := range pack.rules {
		if r.pattern().MatchString("") || !slices.ContainsFunc(prefixes, func(p vendorPrefix) bool { return p.rule == r }) {
			t.Errorf("rule %s cannot be used", r.id)
		}
	}
	if len(pack.rules) < 180 {
		t.Errorf("took only %d rules from the pack; has its layout changed?", len(pack.rules))
	}
}
