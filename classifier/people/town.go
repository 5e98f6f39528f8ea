package people

import "github.com/traceveil/traceveil/classifier/people/internal/tagger"

// IsTown reports whether a word is mostly the name of a town.
func (d *Detector) IsTown(word string) bool {
	return d.model.Lexicon.Lookup(tagger.Hash(word)).Level(tagger.Place) >= 2
}
