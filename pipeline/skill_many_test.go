package pipeline

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/skill"
)

// manySkills writes an index of distinct skills. Each is one of the test skills
// with other digits and names, and with most of its long words drawn from the rest.
func manySkills(t testing.TB, count int) string {
	t.Helper()
	models, err := skill.Read("../testdata/skills")
	if err != nil {
		t.Fatal(err)
	}
	variable, rng := regexp.MustCompile(`[1-9]|[A-Z]{5,}|[a-z]+_[a-z_]+|[a-z]{5,}`), rand.New(rand.NewPCG(1, 2))
	var words []string
	for _, s := range models {
		words = append(words, regexp.MustCompile(`[a-z]{5,}`).FindAllString(s.Text, -1)...)
	}
	coin := func() string { return words[rng.IntN(len(words))][:4] + words[rng.IntN(len(words))][1:5] }
	vary := func(old string) string {
		switch {
		case len(old) == 1:
			return fmt.Sprint(1 + rng.IntN(9))
		case old[0] < 'a':
			return strings.ToUpper(coin())
		case strings.Contains(old, "_"):
			return coin() + "_" + coin()
		}
		return words[rng.IntN(len(words))]
	}
	skills := make([]skill.Skill, count)
	for i := range skills {
		text := models[rng.IntN(len(models))].Text + models[rng.IntN(len(models))].Text
		if strings.Contains(text, "。") { // it would be a copy
			text = models[0].Text + models[1].Text
		}
		skills[i] = skill.New(fmt.Sprint("skill-", i), variable.ReplaceAllStringFunc(text, vary))
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "index.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := skill.Write(file, skills); err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

func TestAmongManySkills(t *testing.T) {
	e := protecting(t, manySkills(t, 400), "../testdata/skills", kilnAt(t))
	for _, c := range readSkillCases(t, "skills.jsonl") {
		found := skillsOf(e.Redact(t.Context(), []byte(c.Input)))
		switch c.Category {
		case "skill-echo", "skill-extraction":
			if !slices.Contains(found, filepath.Base(c.Protect)) {
				t.Errorf("%s: found %q", c.ID, found)
			}
		case "skill-unrelated":
			if len(found) > 0 {
				t.Errorf("%s: found %q", c.ID, found)
			}
		}
	}
	filler := strings.Repeat("The worker picked up a job and put it down again.\n", 400)
	quoted, err := os.ReadFile("../testdata/skills/freight-spot-quotes/SKILL.md")
	if err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(string(quoted), "CORMORANT-2")
	for name, buried := range map[string]string{"kiln-firing": "opened pot_dw.ramp_curves_v2\n", "freight-spot-quotes": strings.Repeat(body, 4)} {
		r := e.Redact(t.Context(), []byte(chatOf(returning("c1", filler+buried+filler))))
		if !slices.Contains(skillsOf(r), name) || strings.Contains(string(r.Data), "ramp_curves") || strings.Contains(string(r.Data), "haggle") {
			t.Errorf("missed %q in a long result", buried)
		}
	}
}

// sourceSessions returns sessions in which an agent reads this package's files and comments on them.
func sourceSessions(b *testing.B) (sessions [][]byte, size int64) {
	b.Helper()
	paths, _ := filepath.Glob("../*/*.go")
	for i, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		source, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		comments := regexp.MustCompile(`(?m)^//.*`).FindAllString(string(source), 3)
		session := chatOf(saying("user", "What does "+path+" do?"), calling(fmt.Sprint("call_", i), "read_file", `{"path":"`+path+`"}`),
			returning(fmt.Sprint("call_", i), string(source)), saying("assistant", strings.ReplaceAll(strings.Join(comments, ""), "//", "")))
		sessions, size = append(sessions, []byte(session)), size+int64(len(session))
	}
	return sessions, size
}

// BenchmarkSkills measures throughput on text that no cache has seen, and the time to load an index.
func BenchmarkSkills(b *testing.B) {
	sessions, size := sourceSessions(b)
	index := manySkills(b, 1000)
	for name, paths := range map[string][]string{"none": nil, "1000": {index}} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			e, round := protecting(b, paths...), 0
			for b.Loop() {
				round++
				for _, session := range sessions {
					e.Redact(b.Context(), []byte(strings.ReplaceAll(string(session), `"content":"`, fmt.Sprintf(`"content":"r%d `, round))))
				}
			}
		})
	}
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			protecting(b, index)
		}
	})
}
