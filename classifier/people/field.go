package people

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/swar"
)

// fieldConfidence is the confidence of a finding that rests on its field's name.
const fieldConfidence = 0.9

// A field says what a key promises about its value.
type field uint8

const (
	anyField     field = iota
	thingField         // city: one word in it is no one's name
	assetField         // vessel: a value in title case is the name of a thing
	nameField          // first_name: the value is a name, whatever it looks like
	personField        // author: it may also be a login, a team or a program
	streetField        // street: it is an address, even without a number
	addressField       // address: it may also be a host or a wallet
)

// fields is keyed by the last one or two words of a key, joined, in lower case.
var fields = func() map[string]field {
	const roles = `customer client patient employee applicant candidate author committer owner contact
		recipient sender passenger guest student tenant borrower holder cardholder accountholder beneficiary payee payer
		buyer seller assignee requester reporter reviewer approver manager supervisor doctor physician driver member
		person spouse guardian parent mother father signer signatory attendee traveler traveller insured caller kin cosigner guarantor landlord nominee policyholder`
	table := map[string]field{}
	add := func(f field, suffix, words string) {
		for word := range strings.FieldsSeq(words) {
			table[word+suffix] = f
		}
	}
	add(thingField, "", `city town country state province region location destination origin model provider brand color status`)
	const assets = `site store branch depot plant facility warehouse hotel venue vessel ship machine equipment product
		variety batch cluster carrier manufacturer`
	for _, suffix := range []string{"", "s", "name"} {
		add(assetField, suffix, assets)
	}
	add(personField, "", roles+` user signedby createdby updatedby assignedto attn kunde cliente paciente 客户 用户 作者`)
	add(personField, "s", roles)
	add(personField, "name", roles+` user display full real legal billing shipping account nick preferred`)
	add(nameField, "name", `first last middle given family sur fore maiden birth f l patient cardholder passenger
		applicant employee person guest student spouse vor nach familien`)
	add(nameField, "", `givennames nameoncard prenom prénom apellido apellidos cognome sobrenome voornaam achternaam
		förnamn efternamn nazwisko imię 姓名 姓 联系人 收件人 收货人 患者 氏名 お名前 성명 фио ФИО фамилия Фамилия отчество Отчество`)
	add(streetField, "", `street streetaddress streetname street1 street2 addressline addressline1 addressline2 addressline3
		addresslines address1 address2 addr1 addr2 homeaddress shippingaddress billingaddress mailingaddress postaladdress
		deliveryaddress strasse straße anschrift calle domicilio rue logradouro straat 住址 收货地址 家庭地址`)
	//nolint:misspell // Dutch and Polish
	add(addressField, "", `address addresses addr line1 residence shipto billto adresse adres direccion dirección endereco
		endereço indirizzo 地址 住所 주소 адрес Адрес`)
	return table
}()

// endings is a bit set of the last four bytes of the keys in fields. It turns
// most other keys away in a few nanoseconds.
var endings = func() (set [1 << 10]uint64) {
	for key := range fields {
		if len(key) < 4 {
			continue
		}
		bit := ending(key)
		set[bit/64] |= 1 << (bit % 64)
	}
	return set
}()

func ending(key string) uint16 {
	last := binary.LittleEndian.Uint32([]byte(key[len(key)-4:]))
	return uint16(last & 0x1f1f1f1f * 0x9e3779b1 >> 16)
}

// classify reads a key in any style: billing.first_name, firstName, FIRST-NAME.
func classify(key string) field {
	switch len(key) {
	case 0, 1, 2:
		return anyField
	case 3:
		return fields[key]
	}
	// A separator among the last bytes, as in "created_by", hides the ending.
	if bit := ending(key); endings[bit/64]>>(bit%64)&1 == 0 && !isSeparator(key[len(key)-2]) && !isSeparator(key[len(key)-3]) {
		return anyField
	}
	// The key is copied from its end, and looked up at the start of each word.
	var buffer [24]byte
	found, at := anyField, len(buffer)
	for i := len(key) - 1; i >= 0 && at > 0; i-- {
		c := key[i]
		if isSeparator(c) {
			continue
		}
		if at--; ascii.IsUpper(c) {
			c += 'a' - 'A'
		}
		buffer[at] = c
		if i == 0 || isSeparator(key[i-1]) || ascii.IsUpper(key[i]) && !ascii.IsUpper(key[i-1]) {
			if f, ok := fields[string(buffer[at:])]; ok {
				found = f
			}
		}
	}
	return found
}

func isSeparator(c byte) bool { return c == '_' || c == '.' || c == '-' || c == ' ' }

// placeholders stand in a field that has no value, or describe it in a schema.
var placeholders = map[string]bool{
	"string": true, "str": true, "text": true, "varchar": true, "null": true, "none": true, "nil": true, "n/a": true,
	"unknown": true, "undefined": true, "required": true, "optional": true, "true": true, "false": true,
	"anonymous": true, "redacted": true, "asc": true, "desc": true,
}

// MaxValue is the length of the longest text that the name of its field can make a name or an address.
const MaxValue = 200

// wholeValue reports whether text, as the value of such a field, is one name or
// address from end to end. Other values are left to the model.
func (d *Detector) wholeValue(text string, f field) (tagger.Label, bool) {
	if f <= assetField || len(text) > MaxValue {
		return tagger.Neither, false
	}
	if f <= personField && d.isLogin(text, true) {
		return tagger.Name, true
	}
	if strings.ContainsAny(text, "@{}[]<>=_:;$\\\"") {
		return tagger.Neither, false
	}
	v := d.survey(text)
	switch {
	case isPlaceholder(text):
		return tagger.Neither, false
	case f == streetField:
		return tagger.Address, v.words > 0 && (v.numbers > 0 || v.everyday < 3 && v.everyday < v.words) || v.foreign
	case f == addressField:
		return tagger.Address, v.words > 0 && v.numbers > 0 && strings.Contains(text, " ") || v.han > 4 ||
			v.foreign && strings.ContainsAny(text, "0123456789") && strings.Contains(text, " ")
	case v.numbers > 0 || v.words > 6 || strings.ContainsAny(text, "/()\n"):
		return tagger.Neither, false
	case f == nameField:
		return tagger.Name, v.words > 0 && v.everyday < 2 || v.foreign
	}
	return tagger.Name, v.namesAPerson(text)
}

// A survey counts the kinds of token in a short value.
type survey struct {
	words, numbers, han int
	capitalised         int
	everyday            int  // ordinary words in lower case
	things              int  // words that people are not called
	personal            int  // words that they often are
	foreign             bool // letters of a script that the model cannot read
}

func (d *Detector) survey(text string) (v survey) {
	for t := tagger.Read(text, 0); t.Shape != tagger.Edge; t = tagger.Read(text, t.End) {
		if t.Shape == tagger.Number || t.Shape == tagger.Numbered || t.Shape == tagger.Identifier {
			v.numbers++
			continue
		}
		e := d.model.Lexicon.Lookup(t.Hash)
		listed := e.Level(tagger.Given) > 1 || e.Level(tagger.Surname) > 1
		personal, common := e.Level(tagger.Personal), e.Level(tagger.Common)
		v.words++
		v.han += swar.Count(t.Shape == tagger.Han)
		v.capitalised += swar.Count(t.Capitalised())
		v.everyday += swar.Count(t.Shape == tagger.Lower && common > 1 && !listed)
		v.things += swar.Count(!listed && (personal == 1 || personal == 2 || common > 0 && personal < 4) && t.Shape != tagger.Initial)
		if t.Shape == tagger.Han {
			v.personal += swar.Count(t.Start == 0 && listed)
		} else {
			v.personal += swar.Count(personal >= 5 && (t.Capitalised() || common == 0))
		}
	}
	first, _ := utf8.DecodeRuneInString(text)
	v.foreign = 0x370 <= first && first < 0x1e00 || 0x3040 <= first && first < 0x3100 || 0xac00 <= first && first < 0xd7b0
	return v
}

func isPlaceholder(text string) bool {
	var buffer [12]byte
	if len(text) > len(buffer) {
		return false
	}
	for i := range len(text) {
		buffer[i] = text[i] | 0x20
	}
	return placeholders[string(buffer[:len(text)])]
}

// namesAPerson is for a field that may also hold a login, a team or a program.
// A single word is left to the model, which knows Claude from Claudia.
func (v survey) namesAPerson(text string) bool {
	switch {
	case v.han > 0:
		return v.personal > 0 && v.han == v.words && v.han <= 3
	case !strings.Contains(text, " "):
		return false
	}
	return v.foreign || v.words > 1 && v.things == 0 && (v.personal > 0 || v.capitalised == v.words)
}

// isPersonArgument reports whether t is a given name that is all of the first argument of a
// function named as a person's field is, as in User("Ann").
func isPersonArgument(text string, t *tagger.Token) bool {
	quote, word := text[t.Start-1], text[t.Start:t.End]
	if quote != '"' && quote != '\'' || ascii.At(text, t.End) != quote || t.Shape != tagger.Title || !(part{entry: t.Entry}).isGiven() {
		return false
	}
	callee := strings.TrimSuffix(strings.TrimSuffix(text[:t.Start-2], "::new"), ".new")
	start := len(callee)
	for start > max(0, len(callee)-32) && identifierBytes[callee[start-1]] {
		start--
	}
	return classify(callee[start:]) == personField && !tools[word] && !runners[word] && word != "Claude"
}

// isTitle reports whether text is at most three capitalised words, and nothing else.
func isTitle(text string) bool {
	words := 0
	for word := range strings.SplitSeq(text, " ") {
		if words++; words > 3 || !isCapitalised(word) || identifierEnd(word) < len(word) {
			return false
		}
	}
	return true
}
