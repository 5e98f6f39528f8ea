package rules

import "github.com/traceveil/traceveil/internal/swar"

// months has the names of months in the main European languages.
var months = newWordSet(`jan feb mar apr may jun jul aug sep sept oct nov dec okt dez ene abr ago dic
	january february march april june july august september october november december
	januar februar märz mai juni juli oktober dezember januari februari maart mei augustus
	janvier février mars avril juin juillet août septembre octobre novembre décembre
	enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
	gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre
	janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
	maj augusti desember marts mrt mär fev févr janv déc
	stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia
	ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık
	января февраля марта апреля мая июня июля августа сентября октября ноября декабря`)

var dateWords = newWordSet(`st nd rd th er of the de del`)

// dateEnd returns the end of the day, month and year at i, in any order, or 0.
func dateEnd(text string, i int) int {
	var end, parts int
	var named, dated bool // it has a month by name, a year
	for from, limit := i, min(i+48, len(text)); i < limit && parts < 3; {
		next := skip(text, i, limit, digit)
		switch size := next - i; {
		case parts == 0 && size == 8:
			return next * swar.Count(!is(at(text, next), alnum))
		case size > 4, size == 3, size == 4 && dated:
			return 0
		case size > 0:
			next += prefixAt(text, next, "年", "月", "日", "号", "년", "월", "일")
			named = named || at(text, next-1) >= 0x80
			end, parts, dated = next, parts+1, dated || size == 4
		default:
			next = skipSpelled(text, i, limit, letter)
			if word := text[i:next]; months.has(word) {
				end, parts, named = next, parts+1, true
			} else if i == from || !dateWords.has(word) {
				limit = i
			} else if i == end {
				end = next
			}
		}
		i = skipAny(text, next, 2, " ,./-")
	}
	return end * swar.Count(parts == 3 || parts == 2 && named)
}

// isDate reports whether n starts with a date in figures.
func isDate(text string, n *number) bool {
	if n.groups < 3 || n.gaps[1] != n.gaps[2] || n.gaps[1] == ' ' || n.sizes[1] > 2 {
		return false
	}
	year := ""
	if n.sizes[0] == 4 && n.sizes[2] <= 2 {
		year = text[n.ends[0]-4:]
	} else if n.sizes[0] <= 2 && n.sizes[2] == 4 {
		year = text[n.ends[2]-4:]
	}
	return isYear(year)
}

func isYear(v string) bool { return prefixAt(v, 0, "19", "20") > 0 }

func isMonthDay(v string) bool {
	return v[:2] >= "01" && v[:2] <= "12" && v[2:] >= "01" && v[2:] <= "31"
}
