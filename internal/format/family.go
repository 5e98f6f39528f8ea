package format

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// A Family is the parsers that have the same options. They share what they learn of keys and words.
type Family struct {
	opts   Options
	fields map[string][]field // by their last key
	keys   glossary[keyInfo]
	words  glossary[wordInfo]
}

// NewFamily returns a family with the given options. It is safe for concurrent use.
func NewFamily(opts Options) *Family {
	f := &Family{opts: opts, fields: map[string][]field{}}
	f.keys.compute, f.words.compute = f.studyKey, f.studyWord
	for path, role := range opts.Fields {
		path = normal(path)
		last := path[strings.LastIndexByte(path, '.')+1:]
		f.fields[last] = append(f.fields[last], field{"." + path, roleNamed(role)})
	}
	return f
}

// NewParser returns another parser of the family.
func (f *Family) NewParser() *Parser {
	p := &Parser{opts: f.opts, fields: f.fields, inner: map[Block]*innerBlock{}}
	p.keys.shared, p.words.shared = &f.keys, &f.words
	p.index.known, p.index.study = []*keyInfo{nil}, p.key
	return p
}

type field struct {
	path string
	role role
}

// keyInfo is all that can be known of a key by its spelling. What is asked of every key comes first, in one cache line.
type keyInfo struct {
	telling   bool // its value may say something of its object
	fixed     bool // it gives no role, and no shape changes what it means
	harmless  bool
	flags     bool // it has key=value rows in shapes
	keyed     bool // it has rows of the form key=value
	inShapes  bool // some shape gives it a meaning of its own
	vague     bool // it means little without its parent
	dotted    bool
	rule      rule
	name      string // in normal spelling
	text      string
	present   *shape // its key=* row
	group     string // of a dotted discriminator: the prefix of the keys it speaks for
	fields    []field
	namesType bool
	namesStep bool
	isMessage bool // a logger's message may stand under it
}

// wordInfo is the same for a short value.
type wordInfo struct {
	harmless bool
	dotted   bool
	nameLike bool // it is capitalised, and gives no shape
	shape    *shape
	byStem   *shape       // what it suggests as a type
	keyed    []keyedShape // its key=value rows
	name     string
	tool     rule // its row in toolRoles
}

// maxKey is the length of the longest key that can have a meaning.
const maxKey = 200

func (p *Parser) key(key string) *keyInfo {
	if len(key) > maxKey || strings.IndexByte(key, '@') > 0 && len(p.fields) == 0 { // an address is data, and there may be millions
		return &keyInfo{text: strings.Clone(key)}
	}
	return p.keys.get(key)
}

func (f *Family) studyKey(key string) keyInfo {
	name := normal(key)
	last := name[strings.LastIndexByte(name, '.')+1:]
	info := keyInfo{text: key, name: name, rule: ruleFor(name), flags: flagKeys[name], present: shapes[name+"=*"], fields: f.fields[last]}
	if isCount(key) {
		info.rule.is |= count
	}
	info.harmless = !IsProse(key) && f.opts.Harmless(key)
	info.inShapes, info.vague, info.dotted = shapeKeys[name], vagueKeys[name], last != name
	info.keyed = keyedKeys[name]
	info.namesType = info.rule.is&(tells|hints) != 0 && namesType(name)
	info.namesStep = slices.Contains(stepKeys, name)
	info.isMessage = name == "msg" || name == "message" || name == "event"
	info.telling = info.flags || info.isMessage || info.rule.is&(noted|describes|annotates|columns) != 0
	info.fixed = info.rule.role == noRole && len(info.fields) == 0 && (!info.inShapes || info.rule.is&id != 0)
	if (last == "role" || last == "type") && info.dotted {
		info.group = strings.TrimSuffix(name, last)
	}
	return info
}

// maxWord is the length of the longest value that can pass for a metadata word.
const maxWord = 80

func (p *Parser) word(text string) *wordInfo { return p.words.get(text) }

func (f *Family) studyWord(text string) wordInfo {
	name := text
	if _, quoted, ok := strings.Cut(text, ": '"); ok && text[0] == '<' {
		name = strings.TrimSuffix(quoted, "'>")
	}
	name = strings.Trim(name, `": `)
	if member := strings.TrimPrefix(name[strings.LastIndexByte(name, '.')+1:], "ROLE_"); ascii.All(member, ascii.Upper) && speakers[strings.ToLower(member)] != noRole {
		name = member // of an enum, as in MessageRole.SYSTEM
	}
	name = normal(name)
	info := wordInfo{name: name, shape: shapes[name], keyed: keyedShapes[name], tool: toolRoles[name]}
	info.harmless = ascii.All(text, ascii.Word) && f.opts.Harmless(text)
	if info.dotted = strings.Contains(name, "."); info.harmless {
		info.byStem = shapeByStem(name)
	}
	info.nameLike = info.shape == nil && len(text) > 1 && ascii.Is(text[0], ascii.Upper) && ascii.All(text[1:], ascii.Lower)
	return info
}
