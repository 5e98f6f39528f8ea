package skill

import (
	"slices"
	"sync"
)

// A ranking scores all the skills at once, roughly and fast, so that only the
// leaders need a close look.
type ranking struct {
	scores  []score // by skill
	touched []uint32
}

type score struct{ now, peak, wear float32 }

// A leader is a skill with the highest score that it reached.
type leader struct {
	skill uint32
	score float32
}

var rankingPool = sync.Pool{New: func() any { return new(ranking) }}

func (x *Index) newRanking() *ranking {
	r := rankingPool.Get().(*ranking)
	if len(r.scores) < len(x.skills) {
		r.scores = make([]score, len(x.skills))
	}
	return r
}

// add raises a skill's score, after taking off how much the wear has grown since the last time.
func (r *ranking) add(skill uint32, weight, wear float32) {
	s := &r.scores[skill]
	if s.peak == 0 {
		r.touched = append(r.touched, skill)
	}
	s.now, s.wear = max(0, s.now-max(0, wear-s.wear))+weight, max(wear, s.wear)
	s.peak = max(s.peak, s.now, 1e-6)
}

// leaders ends the ranking, and returns the best few skills and any others that
// reached a score of proof, the best first.
func (r *ranking) leaders() (best []leader) {
	for _, skill := range r.touched {
		l, at := leader{skill, r.scores[skill].peak}, len(best)
		r.scores[skill] = score{}
		if at >= maxSuspects && l.score < proof && l.score <= best[at-1].score {
			continue
		}
		for at > 0 && best[at-1].score < l.score {
			at--
		}
		best = slices.Insert(best, at, l)
		if last := len(best) - 1; last > maxSkills || last >= maxSuspects && best[last].score < proof {
			best = best[:last]
		}
	}
	r.touched = r.touched[:0]
	rankingPool.Put(r)
	return best
}
