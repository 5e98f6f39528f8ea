package rules

import "github.com/traceveil/traceveil/internal/ascii"

var (
	// references introduce a number or token that says nothing about a person.
	references = newWordSet(`order orders invoice tracking ticket sku part item product serial isbn issn doi ref
		reference transaction txn confirmation booking reservation shipment parcel case report batch build version commit
		revision sha hash checksum digest etag integrity nonce seed bytes size length count total offset inode epoch
		timestamp time ts ms ns us nano tokens line lines limit port cursor buffer imei ean upc bestellnummer rechnungsnummer
		bestellung rechnung commande facture pedido factura ordine`)
	wideReferences = []string{"订单", "单号", "编号", "流水", "注文"}

	idWords = newWordSet(`id ids uuid guid uid pid sid run job`)

	// numberWords stand between a name and its number.
	numberWords = newWordSet(`number numbers no num nr is was code value`)

	// units show that the number before them is a measure.
	units = newWordSet(`bytes bits kb mb gb kib mib gib ms ns seconds samples rows records tokens lines items total iterations ops hz`)
)

// nameBefore returns the word that introduces the value at start: the one before
// it in the text, or else the last of the field. Words such as "number" and "is"
// are passed over.
func (s *scanner) nameBefore(start int) string {
	text := s.text
	if start <= 1 {
		text, start = s.field, len(s.field)
	}
	for range 3 {
		end := start
		for end > max(start-6, 0) && oneOf(text[end-1], " \t:=\"'`#_-.*[(>\\") {
			end--
		}
		if hasFold(text, end-len("sha256"), "sha") {
			end -= len("256")
		}
		start = wordStart(text, end)
		if word := text[start:end]; !numberWords.has(word) {
			return word
		}
	}
	return ""
}

// namedHarmless reports whether the value at start is introduced as an order
// number, a size, a hash or the like.
func (s *scanner) namedHarmless(start int) bool {
	before := window(s.text, start-18, start)
	return references.has(s.nameBefore(start)) || count(before, wide) > 0 && ascii.HasAnyPart(before, wideReferences...)
}

// isMeasure reports whether a unit follows the number that ends at end.
func isMeasure(text string, end int) bool {
	return units.has(wordAfter(text, end)) || prefixAt(text, end, "台", "元", "次", "条", "字节") > 0
}

// namedID is like namedHarmless, and also accepts a plain "id".
func (s *scanner) namedID(start int) bool {
	return idWords.has(s.nameBefore(start)) || s.namedHarmless(start)
}
