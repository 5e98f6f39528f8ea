package skill

import (
	"slices"
	"strings"
	"testing"
)

func TestSkimmingFindsWhatReadingDoes(t *testing.T) {
	x := NewIndex([]Skill{New("salting", "Brine at 18.5% for 95 minutes, and turn the wheels when the rind feels tacky.\n"+
		"CURDWATCH-4 reads `vat_ops.salt_uptake_v2`. Run `zorbing` on 1,250 wheels at 0.62. 盐水每周换一次新的。\n")})
	features := func(c *Clues) (checks []uint32) {
		for _, one := range c.clues {
			checks = append(checks, one.postings[0].check)
		}
		slices.Sort(checks)
		return checks
	}
	for _, find := range []string{
		"18.5%", "0.185", "x0.62", ".62", "above-0.62", "1250", "5700s", "1h35m", "ninety-five minutes", "sesenta y dos por ciento", "百分之六十二",
		"curdwatch4", "Curdwatch", "PHEQJNGPU-4", "salt_uptake_v2", "VatOpsSaltUptakeV2", "zorbed", "newZorbs", "HTTPZorbed",
		"TURN THE WHEELS WHEN THE RIND", "盐水每周换一次新的",
	} {
		for shift := range 70 {
			filler := strings.Repeat("if err != nil { return 404 }\n", 6)
			text := filler + strings.Repeat(" ", shift) + find + " " + filler
			var read, skimmed Clues
			x.scan(&read, text, Observed, true)
			x.sift(&skimmed, text, Observed)
			if len(read.clues) == 0 || !slices.Equal(features(&read), features(&skimmed)) {
				t.Fatalf("%q at %d: read %d clues, skimmed %d", find, shift, len(read.clues), len(skimmed.clues))
			}
		}
	}
}

func TestSkimmedNumbersWearEvidenceDown(t *testing.T) {
	x := NewIndex([]Skill{New("salting", "Brine at 18.5% for 95 minutes.")})
	var c Clues
	x.sift(&c, "sizes 211, 340, 467 and 583", Observed)
	if c.end.numbers != 4 || len(c.clues) > 0 {
		t.Errorf("got %+v", c)
	}
}
