package people

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/lazy"
	"github.com/traceveil/traceveil/internal/wordset"
	"github.com/traceveil/traceveil/trace"
)

// The model reads no Cyrillic, Japanese or Korean. Names in them are known by their build.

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

// honouredNames appends the Japanese and Korean names that stand before an honorific.
func honouredNames(dst []trace.Finding, text string) []trace.Finding {
	const kanaLead, hangulLead = 0xE3, 0xEB // hardly a sentence lacks them
	if strings.IndexByte(text, kanaLead) < 0 && strings.IndexByte(text, hangulLead) < 0 {
		return dst
	}
	for _, honorific := range [...]string{"さん", "様", "さま", "님", " 씨"} {
		for from := 0; ; {
			n := strings.Index(text[from:], honorific)
			if n < 0 {
				break
			}
			if start, end := honoured(text[from : from+n]); start < end {
				dst = append(dst, finding(tagger.Name, from+start, from+end, loneConfidence, ruleBuild))
			}
			from += n + len(honorific)
		}
	}
	return dst
}

// honoured returns the range of the name that ends text, if one does.
func honoured(text string) (start, end int) {
	const size, longest = len("名"), 7
	text = strings.TrimSuffix(strings.TrimSuffix(text, "고객"), " ") // "customer"
	for start, end = max(0, len(text)-longest*size), len(text); start <= end-2*size; start++ {
		if name := text[start:]; japaneseSurnames[name] || name[0] < 0xEA && isEastAsianName(name, anyField) ||
			name[0] >= 0xEA && ascii.At(text, start-1) < utf8.RuneSelf && koreanHonoured().MatchString(name) {
			return start, end
		}
	}
	return 0, 0
}

// The syllables of Korean names.
const (
	commonKorean = `[김이박최정강조윤장임한오서신권황안송류홍]`
	rarerKorean  = `(?:남궁|황보|제갈|선우|독고|[전고문양손배백허유남심노하곽성차주우구민진나지엄채원천방공현함변염여추도소석선설마길연위표명기반왕금옥육인맹탁모])`
	givenKorean  = `[민서준지현수영우진은하윤재원성희정호연주예도유혜미승동경태아상훈철숙순석혁빈린나환용선종광병규건찬근옥자]`
)

// japaneseSurnames are the most common ones of two or three characters.
var japaneseSurnames = wordset.Of(`佐藤 鈴木 高橋 髙橋 田中 伊藤 渡辺 渡邊 渡部 山本 中村 小林 加藤 吉田 山田 佐々木 山口 松本 井上 木村
	斎藤 斉藤 齋藤 清水 山崎 池田 橋本 阿部 石川 山下 中島 石井 小川 前田 岡田 長谷川 藤田 後藤 近藤 村上 遠藤 青木 坂本 福田
	太田 西村 藤井 金子 岡本 藤原 中野 三浦 原田 中川 松田 竹内 小野 田村 中山 和田 石田 森田 上田 内田 柴田 酒井 宮崎 横山
	高木 安藤 宮本 大野 小島 谷口 今井 工藤 高田 増田 丸山 杉山 村田 大塚 新井 小山 平野 藤本 河野 上野 野口 武田 松井 千葉
	岩崎 菅原 木下 久保 佐野 野村 松尾 市川 菊地 菊池 杉本 古川 大西 島田 水野 桜井 高野 吉川 山内 西田 飯田 西川 小松 北村
	安田 五十嵐 川口 平田 中田 久保田 服部 岩田 土屋 川崎 福島 本田 樋口 秋山 田口 永井 山中 中西 吉村 川上 石原 大橋 松岡
	馬場 浜田 森本 星野 矢野 浅野 大久保 松下 吉岡 小池 野田 荒木 大谷 内藤 松浦 熊谷 黒田 尾崎 永田 川村 望月 田辺 松村 荒井`)

var (
	koreanName = lazy.Pattern(`^(?:` + commonKorean + ` ?\p{Hangul}{2}|` + rarerKorean + ` ?` + givenKorean + `{2})$`)
	// A person's field vouches for a shorter or less usual name.
	koreanPerson = lazy.Pattern(`^(?:` + commonKorean + `|` + rarerKorean + `) ?(?:` + givenKorean + `\p{Hangul}?|\p{Hangul}` + givenKorean + `)$`)

	// Jobs take an honorific too, and many start as a surname does.
	koreanHonoured = lazy.Pattern(`^(?:` + commonKorean + `|` + rarerKorean + `)` + givenKorean + `{2}$`)

	japaneseGiven = lazy.Pattern(`^[ 　]?(?:\p{Han}{1,3}|[\p{Hiragana}\p{Katakana}ー]{2,4})$`)
	// japaneseThing ends the names of firms and places.
	japaneseThing = lazy.Pattern(`(?:[県市区町村駅店社局港寺湖線屋館園院所校]|商事|工業|産業|建設|電機|銀行|大学|製作|製薬|技研|ビル|ホテル)$`)
	// japanesePerson is two short words, as a surname and a given name are written.
	japanesePerson = lazy.Pattern(`^(?:\p{Han}{1,3}|[\p{Hiragana}\p{Katakana}ー]{2,5})[ 　](?:\p{Han}{1,3}|[\p{Hiragana}\p{Katakana}ー]{2,5})$`)
)

// isEastAsianName reports whether text is a Korean or Japanese name. It is the value
// of a person's field, or of the key "name", which things have too.
func isEastAsianName(text string, f field) bool {
	const size, longest = len("名"), 11
	switch {
	case text[0] < 0xE3 || len(text) > longest*size:
		return false
	case text[0] >= 0xEA:
		return koreanName().MatchString(text) || f == personField && koreanPerson().MatchString(text)
	case japaneseThing().MatchString(text):
		return false
	}
	for n := 2 * size; n <= 3*size && n < len(text); n += size {
		if japaneseSurnames[text[:n]] && japaneseGiven().MatchString(text[n:]) {
			return true
		}
	}
	return f == personField && japanesePerson().MatchString(text)
}
