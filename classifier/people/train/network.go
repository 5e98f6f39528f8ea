package main

import (
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
)

// An example is one token that the gate let through.
type example struct {
	ids   []uint16
	head  uint8
	label tagger.Label
}

// examples walks doc as detection would. The walk is told the right labels, with
// some slips, so that the model learns to recover from its own.
func examples(dst []example, model *tagger.Model, doc document, rng *rand.Rand) []example {
	first, ok := model.Skim(doc.text, new([]int))
	if !ok {
		return dst
	}
	var w tagger.Walker
	w.Start(model, doc.text, first)
	slip := tagger.Neither // the wrong label of the last token
	for w.Next() {
		label := doc.labelAt(w.Token().Start)
		if label == unsure {
			continue
		}
		f := w.Features()
		dst = append(dst, example{slices.Clone(f.IDs()), uint8(f.Head), label})
		n := rng.IntN(100)
		switch {
		case label != tagger.Neither || slip != tagger.Neither && n < 45:
			slip = tagger.Neither
		case slip == tagger.Neither && n < 6:
			slip = pick(rng, []tagger.Label{tagger.Name, tagger.Address})
		}
		if label == tagger.Neither || n < 12 {
			label = slip
		}
		w.Mark(label)
	}
	return dst
}

// A network is the model in full precision.
type network struct {
	rows  [tagger.Rows][tagger.Width]float32
	heads [tagger.Heads][tagger.Labels][tagger.Width]float32
}

const (
	epochs   = 4
	rowRate  = 0.01
	headRate = 0.0005
	// dropout is the share of features, in 256ths, that each step does without. It
	// keeps the model from leaning on the wording of one template.
	dropout = 36
	limit   = 127 * tagger.Step
)

// fit trains a network by stochastic gradient descent, with a rate that falls to zero.
func fit(data []example, rng *rand.Rand) *network {
	n := new(network)
	for head := range n.heads {
		for label := range n.heads[head] {
			for i := range tagger.Width {
				n.heads[head][label][i] = float32(rng.NormFloat64()) * 0.3
			}
		}
	}
	for epoch := range epochs {
		rng.Shuffle(len(data), func(i, j int) { data[i], data[j] = data[j], data[i] })
		var loss float64
		for i, e := range data {
			left := 1 - (float32(epoch)+float32(i)/float32(len(data)))/epochs
			loss += n.step(e, left, rng)
		}
		log.Printf("epoch %d: loss %.4f", epoch+1, loss/float64(len(data)))
	}
	return n
}

// step learns from one example, and returns its loss.
func (n *network) step(e example, rate float32, rng *rand.Rand) float64 {
	var buffer [128]uint16
	ids := buffer[:0]
	var hidden [tagger.Width]float32
	for _, id := range e.ids {
		if rng.Uint32()&255 < dropout {
			continue
		}
		ids = append(ids, id)
		for i, weight := range &n.rows[id] {
			hidden[i] += weight
		}
	}
	head := &n.heads[e.head]
	var scores [tagger.Labels]float32
	for label := range scores {
		for i, unit := range hidden {
			scores[label] += max(0, unit) * head[label][i]
		}
	}
	p := tagger.Softmax(scores)
	loss := -math.Log(float64(p[e.label]) + 1e-4)
	if loss < 0.002 {
		return loss
	}
	p[e.label]--
	var back [tagger.Width]float32
	for label, slope := range p {
		for i, unit := range hidden {
			if unit >= 0 { // at zero too, or rows that start at zero would never move
				back[i] += slope * head[label][i] * rate * rowRate
				head[label][i] -= slope * unit * rate * headRate
			}
		}
	}
	for _, id := range ids {
		row := &n.rows[id]
		for i, change := range back {
			row[i] = max(-limit, min(limit, row[i]-change))
		}
	}
	return loss
}
