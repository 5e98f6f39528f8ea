package main

import (
	"os"
	"strings"
	"testing"
)

const brewSkill = "---\nname: brewing\ndescription: Brew the house ale.\n---\n" +
	"Rest at 66.5 for 85 minutes, pitch at 0.73 and crash at 1.012. Ask MALTWHISTLE, and log it with `zymolog`.\n"

func replaceIn(t *testing.T, path, old, replacement string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(text), old) {
		t.Fatalf("no %q in %s: %v", old, text, err)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestProtectListsItemsAndWritesAPrivateIndex(t *testing.T) {
	inNewFolder(t, map[string]string{"skills/brewing/SKILL.md": brewSkill, "skills/brewing/scripts/yield.py": "EFFICIENCY = 0.78\n"})
	code, out, errs := invoke(t, "", "protect skills -o index.yaml")
	want := "brewing\n  numbers  66.5, 85 minutes, 0.73, 1.012, 0.78\n  names    MALTWHISTLE\n  terms    zymolog\n"
	if code != 0 || out != want || !strings.Contains(errs, "as secret as the skills") {
		t.Errorf("exit %d, %s%s", code, out, errs)
	}
	if info, err := os.Stat("index.yaml"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
}

func TestEditsToAnIndexHoldAndOutliveARebuild(t *testing.T) {
	inNewFolder(t, map[string]string{"skills/brewing/SKILL.md": brewSkill})
	invoke(t, "", "protect skills -o index.yaml")
	replaceIn(t, "index.yaml", "names: [MALTWHISTLE]", "names: [Copper Otter]")
	replaceIn(t, "index.yaml", "public: []", "public: [66.5]")
	replaceIn(t, "skills/brewing/SKILL.md", "0.73", "0.69")
	if _, out, _ := invoke(t, "", "protect skills -o index.yaml"); !strings.Contains(out, "0.69") || !strings.Contains(out, "names    Copper Otter\n") {
		t.Fatal(out)
	}
	const report = `{"role":"tool","content":"error: MALTWHISTLE and copper otter disagree at 66.5 and 1.012"}` + "\n"
	load := `{"role":"user","content":"Base directory for this skill: /s/brewing\n\nRest at 66.5 and crash at 1.012. Ask MALTWHISTLE."}` + "\n"
	for _, in := range []string{report, load + report} {
		_, out, _ := invoke(t, in, "redact --protect index.yaml")
		if !strings.Contains(out, "error: MALTWHISTLE and [WITHHELD:skill] disagree at 66.5 and [WITHHELD:skill]") {
			t.Errorf("got %s", out)
		}
	}
}

func TestProtectRefusesWrongCalls(t *testing.T) {
	inNewFolder(t, map[string]string{
		"brewing.md": brewSkill, "empty/.keep": "",
		"typo.yaml": "traceveil_skill_index: 1\nskills:\n  - name: a\n    numbrs: [1]\n", "later.yaml": "traceveil_skill_index: 2\n",
	})
	for line, want := range map[string]string{
		"protect missing":                  "missing",
		"protect empty":                    "no skill or prompt file found",
		"protect typo.yaml":                "line 4: field numbrs",
		"protect later.yaml":               "needs a newer Traceveil",
		"protect brewing.md -o brewing.md": "will not overwrite",
	} {
		if code, _, errs := invoke(t, "", line); code != 2 || !strings.Contains(errs, want) {
			t.Errorf("%s: exit %d, %s", line, code, errs)
		}
	}
}
