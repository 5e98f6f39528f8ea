package batch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/plain"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A summary counts what was removed, and shows progress on a terminal.
type summary struct {
	w        io.Writer
	quiet    bool
	terminal bool
	level    trace.Level
	files    int

	records, flagged, held, problems, inNames int
	kinds                                     map[string]int
	skills                                    map[string]bool
	nextProgress                              time.Time
	showing                                   bool
}

// maxProblems is how many refused records are listed one by one.
const maxProblems = 50

func newSummary(w io.Writer, quiet bool, level trace.Level, files []file) *summary {
	info := statOf(w)
	return &summary{
		w: w, quiet: quiet, level: level, files: len(files), kinds: map[string]int{}, skills: map[string]bool{},
		terminal:     info != nil && info.Mode()&fs.ModeCharDevice != 0 && (!isLive(files) || files[0].target != ""),
		nextProgress: time.Now().Add(time.Second),
	}
}

func (s *summary) add(r *pipeline.Result) {
	if r.Line > 0 {
		s.records++
	}
	if r.Route == trace.Hold {
		s.held++
	} else if r.Route == trace.Flag && r.Err == nil {
		s.flagged++
	}
	for i := range r.Removals {
		removal := &r.Removals[i]
		if s.kinds[removal.Kind]++; removal.Kind == string(trace.Skill) && len(s.skills) < 10 {
			s.skills[removal.Rule] = true
		}
	}
}

func (s *summary) clear() {
	if s.showing {
		fmt.Fprint(s.w, "\r\x1b[K")
		s.showing = false
	}
}

func (s *summary) progress(file int) {
	if s.quiet || !s.terminal || time.Now().Before(s.nextProgress) {
		return
	}
	s.clear()
	fmt.Fprintf(s.w, "file %d of %d, %s", file+1, s.files, plain.Count(s.records, "record"))
	s.showing, s.nextProgress = true, time.Now().Add(time.Second/4)
}

func (s *summary) problem(where string, err error) {
	if s.problems++; s.problems <= maxProblems {
		s.clear()
		fmt.Fprintf(s.w, "traceveil: %s: %s\n", where, plain.Line(err.Error()))
	}
}

// checkNames counts the email addresses and secrets in the outputs' names, which are copied
// as they are. Other kinds would be found in too many harmless names.
func (s *summary) checkNames(ctx context.Context, engine *pipeline.Engine, files []file) {
	if s.quiet || s.level == trace.LevelNone || files[0].target == "" {
		return
	}
	var names []byte
	for _, f := range files {
		names = append(append(names, plain.Line(f.name)...), '\n')
	}
	for _, removal := range engine.At(trace.LevelLow).Redact(ctx, names).Removals {
		if removal.Kind == "email" || removal.Kind == "secret" {
			s.inNames++
		}
	}
}

func (s *summary) finish(ok bool) {
	if s.clear(); s.quiet || !ok {
		return
	}
	kinds := slices.SortedFunc(maps.Keys(s.kinds), func(a, b string) int { return cmp.Or(s.kinds[b]-s.kinds[a], strings.Compare(a, b)) })
	for i, kind := range kinds {
		kinds[i] = fmt.Sprintf("%d %s", s.kinds[kind], kind)
	}
	fmt.Fprintf(s.w, "%s at level %s; removed %s\n", plain.Count(s.records, "record"), s.level, cmp.Or(strings.Join(kinds, ", "), "nothing"))
	if len(s.skills) > 0 {
		fmt.Fprintf(s.w, "skills protected: %s\n", strings.Join(slices.Sorted(maps.Keys(s.skills)), ", "))
	}
	if s.flagged > 0 {
		fmt.Fprintf(s.w, "%s flagged for review; --report FILE says where and why\n", plain.Count(s.flagged, "record"))
	}
	if s.inNames > 0 {
		fmt.Fprintf(s.w, "email addresses or secrets in the names of output files: %d; rename those files before you ship them\n", s.inNames)
	}
	if s.held > 0 {
		fmt.Fprintf(s.w, "%s held by policy, and replaced by a notice\n", plain.Count(s.held, "record"))
	}
}
