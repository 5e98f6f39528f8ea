package pipeline

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/disguise"
	"github.com/traceveil/traceveil/internal/evidence"
	"github.com/traceveil/traceveil/internal/format"
	"github.com/traceveil/traceveil/internal/frame"
	"github.com/traceveil/traceveil/internal/mention"
	"github.com/traceveil/traceveil/internal/skill"
	"github.com/traceveil/traceveil/trace"
)

// An item is a frame of the input on its way through a stream, or a block that
// was joined from the pieces of several frames.
type item struct {
	raw     string
	key     string
	last    bool         // of its record's frames
	resumes bool         // see [frame.Frame]
	ends    bool         // it only marks the end of an input
	overdue bool         // the window filled up behind it
	frees   *arena.Arena // of its batch, if it is the last in it
	doc     *format.Doc
	encode  frame.Encoder // if it was binary

	home      string // the trace of segments that name none
	undecided int    // answers that may yet prove to be narration
	admitted  int    // Stream.admitted after it
	place     int    // Stream.passed before it
	block     *block

	traces      []traceView
	first       [1]traceView   // room for them
	byID        map[string]int // places in traces, if there are several
	latest      int
	latestScope *format.Scope
	keyLines    []int // segments that continue a private key

	blockErr error  // apart from the result, which the stream may be reading when a block sets this
	notice   string // if set, what is published instead
	result   Result
}

// A traceView is what one trace knew when it had learned from an item.
type traceView struct {
	id string
	*skill.View
	substitute Substitute // made on first use
	// While it learns:
	state *state
	clues skill.Clues
}

// A worker is the scratch space of one goroutine.
type worker struct {
	*Engine
	parser *format.Parser
	room   room

	decisions decisions
	labels    map[string]string

	findings []trace.Finding
	views    []disguise.View
	copies   []skill.Copy
	signs    []skill.Sign
	cuts     []cut
	spans    []evidence.Span
	edits    []format.Edit
	plans    []plan
	removals []Removal

	guarded  [8]guarded // the first is only room
	mentions mention.Set
	ledger   ledger
	markers  [64]marker

	inspection inspection
}

func newWorker(e *Engine) *worker {
	return &worker{Engine: e, parser: e.parsers.NewParser(), labels: map[string]string{}}
}

// Shares of input, in bytes, that are worth a core of their own: if the cores have
// nothing else to do, and if they have.
const (
	eager     = 32 << 10
	reluctant = 1 << 20
)

// each calls do for every item that has not failed, on all cores if there is
// enough to do. A panic fails its item alone.
func (e *Engine) each(items []*item, do step) { e.eachIn(nil, items, eager, do) }

// A step is work on one item.
type step func(*worker, *item)

// eachIn is each with a core for each share of bytes, and workers that put what they make in an arena.
func (e *Engine) eachIn(a *arena.Arena, items []*item, share int, step step) {
	if cores := min(len(items), sizeOfAll(items)/share); cores > 1 {
		e.spread(a, items, step, min(cores, runtime.GOMAXPROCS(0)))
	} else if len(items) > 0 {
		e.work(a, items, step, nil)
	}
}

func (e *Engine) spread(a *arena.Arena, items []*item, step step, cores int) {
	var wg sync.WaitGroup
	var taken atomic.Int64
	for range cores - 1 {
		wg.Go(func() { e.work(a, items, step, &taken) })
	}
	e.work(a, items, step, &taken)
	wg.Wait()
}

// work takes items through a step on one worker. If other workers share them, taken counts those begun.
func (e *Engine) work(a *arena.Arena, items []*item, step step, taken *atomic.Int64) {
	w := e.workers.Get().(*worker)
	w.use(a)
	for i := 0; ; i++ {
		if taken != nil {
			i = int(taken.Add(1) - 1)
		}
		if i >= len(items) {
			break
		}
		if it := items[i]; it.result.Err == nil && !it.survives(func() { step(w, it) }) {
			w = newWorker(e)
		}
	}
	w.use(nil)
	e.workers.Put(w)
}

// survives runs one step for an item, and turns a panic into its error. What was
// panicked with is dropped, since it may quote the record.
func (it *item) survives(step func()) (ok bool) {
	defer func() {
		if !ok && !panicsPropagate {
			_ = recover()
			it.result.Err = ErrInternal
		}
	}()
	step()
	return true
}

// panicsPropagate is set by tests, so that a bug shows where it is.
var panicsPropagate bool

func (w *worker) parse(it *item) {
	text := it.raw
	switch {
	case len(text) > MaxRecord:
		it.result.Err = ErrTooLarge
		return
	case w.level == trace.LevelNone || it.ends:
		return
	case it.resumes:
		it.doc = w.parser.Lines(text)
		return
	case frame.IsBinary(text):
		var decoded []byte
		if decoded, it.encode, it.result.Err = frame.DecodeBinary([]byte(text)); it.result.Err != nil {
			return
		}
		text = string(decoded)
	}
	it.doc, it.result.Err = w.parser.Parse(text)
	for i := range it.doc.Segments {
		if s := &it.doc.Segments[i]; s.Load && trace.OnlyMarkers(s.Text) { // it was sanitized before
			s.Load = false
		}
	}
}

// splice makes the item's output from its edits.
func (w *worker) splice(it *item) {
	r := &it.result
	if it.doc == nil {
		r.Data = []byte(it.raw)
		return
	}
	if r.Data, r.Traces = it.doc.SpliceIn(&w.room.text), w.room.names.Clone(it.doc.Traces); it.encode != nil && len(r.Data) > 0 {
		r.Data, r.Err = it.encode(r.Data)
	}
	if len(r.Traces) == 0 && it.home != "" && it.home[0] != 0 { // a session header named it
		r.Traces = []string{it.home}
	}
}

// finish puts a notice in place of an item that may not be published.
func (it *item) finish() {
	r := &it.result
	switch {
	case it.ends:
	case r.Err != nil:
		r.Data, r.Removals = notice(r.Err.Error(), it.raw), nil
		r.reroute(trace.Flag, "refused")
	case it.notice != "":
		r.Data = notice(it.notice, it.raw)
		r.reroute(trace.Flag, "blocked")
		if r.Route == trace.Hold {
			r.Held = r.Data
		}
	case r.Route == trace.Hold:
		r.Held, r.Data = r.Data, notice(heldNotice, it.raw)
	case r.Route == "":
		r.Route = trace.Publish
	}
}
