package tagger

import (
	"math/bits"
	"unicode/utf8"
)

// gapCode packs a gap into four bytes: its first two and last two marks, with
// look-alikes merged and repeats dropped. The last mark is the low byte.
func gapCode(gap string) uint32 {
	var code uint32
	for _, r := range gap {
		mark := byte(r)
		if r >= utf8.RuneSelf || r == '\r' {
			mark = markOf(r)
		}
		switch last := byte(code); {
		case mark == ' ' && last == ' ': // a run of spaces parts columns, like a tab
			code = code&^0xff | '\t'
		case mark == last, mark == ' ' && (last == '\n' || last == '\t'):
		case mark == '\n' && (last == ' ' || last == '\t'):
			code = code&^0xff | '\n'
		case code>>24 == 0:
			code = code<<8 | uint32(mark)
		default:
			code = code&0xffff0000 | code&0xff<<8 | uint32(mark)
		}
	}
	return code
}

func markOf(r rune) byte {
	switch r {
	case '\r':
		return '\n'
	case '\u00a0', '\u3000':
		return ' '
	case '‘', '’':
		return '\''
	case '“', '”', '«', '»', '„':
		return '"'
	case '–', '—': // a dash joins the names in an eponym, a hyphen those of one person
		return utf8.RuneSelf + 1
	case '。':
		return '.'
	case '、':
		return ','
	case '│':
		return '|'
	}
	switch {
	case 'ぁ' <= r && r <= 'ヿ': // Japanese, whose Han characters follow other rules
		return utf8.RuneSelf + 2
	case '！' <= r && r <= '～':
		return byte(r - '！' + '!')
	}
	return utf8.RuneSelf
}

func firstMark(gap uint32) byte { return byte(gap >> ((bits.Len32(gap|1) - 1) & 24)) }
