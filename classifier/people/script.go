package people

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/trace"
)

// The model reads neither Cyrillic nor Hangul. Names in them are known by their build.

var (
	// nameEndings end patronymics and surnames, and few other words. Many nouns end
	// in -ов and -ин, so those surnames need a given name beside them.
	nameEndings = strings.Fields(`ович евич овна евна івна ївна енко чук ић`)
	givenNames  = strings.Fields(`Александр Алексей Анатолий Андрей Антон Артём Артем Борис Вадим Валерий Василий Виктор
		Виталий Владимир Владислав Георгий Григорий Даниил Денис Дмитрий Евгений Егор Иван Игорь Илья Кирилл Константин
		Максим Михаил Никита Николай Олег Павел Пётр Петр Роман Руслан Сергей Юрий Олександр Андрій Дмитро Сергій
		Александра Алина Анастасия Анна Валентина Виктория Галина Дарья Екатерина Елена Елизавета Ирина Ксения Лариса
		Людмила Марина Мария Наталия Наталья Оксана Ольга Полина Светлана София Татьяна Юлия Олена Ірина`)
)

func isCyrillicName(word string) bool {
	return slices.Contains(givenNames, word) || slices.ContainsFunc(nameEndings, func(e string) bool { return strings.HasSuffix(word, e) })
}

// cyrillicNames appends each run of two or three capitalised words of which one
// is evidently a name.
func cyrillicNames(dst []trace.Finding, text string) []trace.Finding {
	const capitalLead = 0xD0 // the first byte of every capital
	for i := 0; ; {
		n := strings.IndexByte(text[i:], capitalLead)
		if n < 0 {
			return dst
		}
		start, end, words, named := i+n, i+n, 0, false
		for i = start; words < 3; i = end + 1 {
			size := capitalisedCyrillic(text[i:])
			if size == 0 {
				break
			}
			end, words = i+size, words+1
			named = named || isCyrillicName(text[i:end])
			if !strings.HasPrefix(text[end:], " ") {
				break
			}
		}
		if i = max(end, start+1); named && words > 1 {
			dst = append(dst, finding(tagger.Name, start, end, loneConfidence, ruleBuild))
		}
	}
}

// capitalisedCyrillic returns the length of such a word at the start of text, or 0.
func capitalisedCyrillic(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	if first < 'Ѐ' || first > 'Я' {
		return 0
	}
	rest := strings.TrimLeftFunc(text[size:], func(r rune) bool { return r > 'Я' && unicode.Is(unicode.Cyrillic, r) })
	if len(text)-len(rest) == size {
		return 0
	}
	return len(text) - len(rest)
}

// koreanName is a common surname and a given name of two syllables.
var koreanName = regexp.MustCompile(`^[김이박최정강조윤장임한오서신권황안송류홍] ?\p{Hangul}{2}$`)

// isKoreanName reports whether text, under the key "name", is a person's.
func isKoreanName(text, key string) bool {
	return key == "name" && text[0] >= 0xEA && koreanName.MatchString(text)
}
