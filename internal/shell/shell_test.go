package shell

import (
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{
		`cd kiln && ./fire --cone 6 2>&1 | tee log`: `cd,kiln / ./fire,--cone,6,2>&1 / tee,log`,
		`grep "two words" 'a;b' # not this`:         `grep,two words,a;b`,
		`bash -lc "ls glazes; wc -l"`:               `bash,-lc / ls,glazes / wc,-l`,
		"cat <<END\nrm everything\nEND\necho done":  `cat,<<END / echo,done`,
		"mix \\\n  --slow":                          `mix,--slow`,
		`echo "cut sh`:                              `echo,cut sh`,
	} {
		var commands []string
		for _, words := range Commands(line) {
			var texts []string
			for _, word := range words {
				texts = append(texts, word.In(line))
			}
			commands = append(commands, strings.Join(texts, ","))
		}
		if got := strings.Join(commands, " / "); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
