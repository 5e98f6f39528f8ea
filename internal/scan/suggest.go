package scan

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// Suggestions are what may be worth adding to the config.
type Suggestions struct {
	// Skills were loaded in the traces, and are not registered with --protect.
	Skills []string    `json:"skills"`
	Fields []Field     `json:"fields"`
	Allow  []Allowance `json:"allow"`
}

// A Field is a key that holds prose, and that no format or config names.
type Field struct {
	Name string `json:"name"`
	// Role is a guess from the name, if there is one.
	Role  trace.Role `json:"role,omitempty"`
	Count int        `json:"count"`
	First Position   `json:"first"`
}

// An Allowance is a value that is likely not personal. It has either a Pattern
// that gives nothing away, or only the position at which to look the value up.
type Allowance struct {
	Kind    string   `json:"kind"`
	Pattern string   `json:"pattern,omitempty"`
	Count   int      `json:"count"`
	Files   int      `json:"files"`
	First   Position `json:"first"`

	lastFile string
}

const (
	maxSuggestions = 10
	// A value that is in this many files, or this often in one, belongs to the
	// software or its owner more likely than to one of its users.
	commonFiles, commonCount = 3, 20
)

// recurring lists the kinds of which a much repeated value may be harmless.
var recurring = []string{"email", "phone", "name", "address", "ip", "url"}

// impersonal matches addresses that belong to no person.
var impersonal = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^(?:no-?reply|do-?not-?reply|mailer-daemon)@.*$`),
		regexp.MustCompile(`^(?:support|help|info|sales|security)@.*$`),
		regexp.MustCompile(`^.*@example\.(?:com|org|net)$`),
	}
})

// roleHints guess a field's role from a part of its name. They name only roles that
// are withheld, so that a wrong guess cannot expose anything.
var roleHints = []struct {
	role  trace.Role
	parts string
}{
	{trace.Reasoning, "reason thought think rationale scratch planning reflect deliberat"},
	{trace.System, "prompt instruction persona guideline policy"},
	{trace.Memory, "memor recall notes"},
	{trace.Skill, "skill playbook runbook"},
}

// An adviser gathers what the suggestions are made from. It keeps hashes of values, and no value.
type adviser struct {
	fields map[string]*Field
	values map[uint64]*Allowance
	seed   maphash.Seed
}

func newAdviser() adviser {
	return adviser{map[string]*Field{}, map[uint64]*Allowance{}, maphash.MakeSeed()}
}

func (a *adviser) noteField(step *pipeline.Step, at Position) {
	// A key that does not start like a field's name is more likely data.
	if !step.FreeText || step.Key || step.Field == "" || step.Field[0] < 'a' && step.Field[0] != '_' || step.Field[0] > 'z' {
		return
	}
	if a.fields[step.Field] == nil {
		a.fields[step.Field] = &Field{Name: step.Field, Role: guessRole(step.Field), First: at}
	}
	a.fields[step.Field].Count++
}

func guessRole(field string) trace.Role {
	field = strings.ToLower(field)
	for _, hint := range roleHints {
		if slices.ContainsFunc(strings.Fields(hint.parts), func(part string) bool { return strings.Contains(field, part) }) {
			return hint.role
		}
	}
	return ""
}

func (a *adviser) noteValue(f *Finding, value string) {
	if !slices.Contains(recurring, f.Kind) {
		return
	}
	pattern := ""
	if i := slices.IndexFunc(impersonal(), func(r *regexp.Regexp) bool { return f.Kind == "email" && r.MatchString(value) }); i >= 0 {
		pattern = strings.Trim(impersonal()[i].String(), "^$")
	}
	key := maphash.Comparable(a.seed, [2]string{f.Kind, cmp.Or(pattern, value)})
	if a.values[key] == nil {
		a.values[key] = &Allowance{Kind: f.Kind, Pattern: pattern, First: f.Position}
	}
	v := a.values[key]
	if v.Count++; v.lastFile != f.File {
		v.lastFile, v.Files = f.File, v.Files+1
	}
}

func (a *adviser) suggest(ctx context.Context, engine *pipeline.Engine, findings []*Finding) Suggestions {
	s := Suggestions{Skills: []string{}, Fields: []Field{}, Allow: []Allowance{}}
	skills := map[string]bool{}
	for _, f := range findings {
		if f.Role == trace.Skill && f.Skill != "" && f.Skill != "unnamed" && !engine.Protects(f.Skill) {
			skills[f.Skill] = true
		}
	}
	s.Skills = slices.AppendSeq(s.Skills, maps.Keys(skills))
	slices.Sort(s.Skills)
	for _, f := range a.fields {
		if engine.At(trace.LevelMedium).Scrub(ctx, "", f.Name) == f.Name {
			s.Fields = append(s.Fields, *f)
		}
	}
	slices.SortFunc(s.Fields, func(a, b Field) int {
		return cmp.Or(min(len(b.Role), 1)-min(len(a.Role), 1), b.Count-a.Count, strings.Compare(a.Name, b.Name))
	})
	for _, v := range a.values {
		if v.Pattern != "" || v.Files >= commonFiles || v.Count >= commonCount {
			s.Allow = append(s.Allow, *v)
		}
	}
	slices.SortFunc(s.Allow, func(a, b Allowance) int {
		return cmp.Or(strings.Compare(b.Pattern, a.Pattern), b.Files-a.Files, b.Count-a.Count, strings.Compare(a.First.String()+a.Kind, b.First.String()+b.Kind))
	})
	s.Fields, s.Allow = s.Fields[:min(len(s.Fields), maxSuggestions)], s.Allow[:min(len(s.Allow), maxSuggestions)]
	return s
}

// Config writes the suggestions as YAML for the config file. What needs a
// person's choice is left as a comment.
func (s Suggestions) Config() string {
	var b strings.Builder
	if len(s.Skills) > 0 {
		b.WriteString("# These skills were loaded. Register their folders, so that they are also\n# recognised in traces that do not load them.\nprotect:\n")
	}
	for _, name := range s.Skills {
		fmt.Fprintf(&b, "  # - path/to/%s\n", name)
	}
	if len(s.Fields) > 0 {
		b.WriteString("# These keys hold prose and have no role, so level medium publishes them.\nfields:\n")
	}
	for _, f := range s.Fields {
		entry := fmt.Sprintf("%q: %s", f.Name, f.Role)
		if f.Role == "" {
			entry = "# " + entry + "ROLE"
		}
		fmt.Fprintf(&b, "  %s  # %s, first at %s\n", entry, plain.Count(f.Count, "time"), plain.Line(f.First.String()))
	}
	if len(s.Allow) > 0 {
		b.WriteString("# These may belong to no person. Look at each before you allow it.\nallow:\n")
	}
	for _, v := range s.Allow {
		entry := "values: [VALUE]"
		if v.Pattern != "" {
			entry = "patterns: ['" + v.Pattern + "']"
		}
		fmt.Fprintf(&b, "  # - {kind: %s, %s}  # %s in %s, first at %s\n",
			v.Kind, entry, plain.Count(v.Count, "time"), plain.Count(v.Files, "file"), plain.Line(v.First.String()))
	}
	return b.String()
}
