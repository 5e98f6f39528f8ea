package surrogate

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/traceveil/traceveil/internal/prose"
	"github.com/traceveil/traceveil/internal/skill/word"
	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/trace"
)

func fake(t *testing.T, table *Table, kind, value string) string {
	t.Helper()
	got, ok := table.Surrogate(kind, value)
	if !ok || got == value {
		t.Fatalf("%s %q got %q, %t", kind, value, got, ok)
	}
	return got
}

func eachSeed(t *testing.T, test func(*Table)) {
	for seed := 0; seed < 25 && !t.Failed(); seed++ {
		test(New([]byte{byte(seed)}))
	}
}

func TestOnePersonHasOneSurrogate(t *testing.T) {
	eachSeed(t, func(table *Table) {
		table.Learn([]Value{{Name, "Maggie"}, {Name, "M. Thompson"}, {Name, "Margaret Thompson"}})
		given, surname, _ := strings.Cut(fake(t, table, Name, "Margaret Thompson"), " ")
		for value, want := range map[string]string{
			"Maggie": given, "M. Thompson": given[:1] + ". " + surname, "Mrs. Thompson": "Mrs. " + surname, "Maggie Thompson": given + " " + surname,
			"THOMPSON, Margaret": strings.ToUpper(surname) + ", " + given, "margaret thompson": prose.Fold(given + " " + surname),
		} {
			if got := fake(t, table, Name, value); got != want {
				t.Errorf("%s got %s, want %s", value, got, want)
			}
		}
		if got := fake(t, table, Email, "margaret.thompson@firm.org"); !strings.HasPrefix(got, prose.Fold(given+"."+surname+"@")) {
			t.Errorf("her address is %s", got)
		}
		if other := fake(t, table, Name, "Peggy Okafor"); strings.HasPrefix(other, given) {
			t.Errorf("another woman became %s", other)
		}
		if other := fake(t, table, Name, "R. Thompson"); other[:1] == given[:1] {
			t.Errorf("a relative became %s", other)
		}
	})
}

func TestANameThatLooksLikeAParticleIsReplaced(t *testing.T) {
	eachSeed(t, func(table *Table) {
		for name, word := range map[string]string{
			"Minh Le": "Le", "Bin Zhang": "Bin", "Dr. Di Wu": "Di", "Al Okafor Jr.": "Al", "Wei Du PhD": "Du", "Novak, Della": "Della", "Van, Thuy": "Van", "linh la": "la",
		} {
			got := fake(t, table, Name, name)
			if regexp.MustCompile(`\b`+word+`\b`).MatchString(got) || table.Restore(got, "", nil) != name {
				t.Errorf("%s became %s, and then %s", name, got, table.Restore(got, "", nil))
			}
		}
		if got := fake(t, table, Name, "Robert De Vries Jr"); !regexp.MustCompile(`^\w+ De \w+ Jr$`).MatchString(got) {
			t.Errorf("got %s", got)
		}
	})
}

func TestAStreetJoinedToItsNumberIsReplaced(t *testing.T) {
	table := New([]byte("seed"))
	const address = "Lindenstraße12, 80331 Ottobrunn"
	if got := fake(t, table, Address, address); strings.Contains(got, "inden") || table.Restore(got, "", nil) != address {
		t.Errorf("got %s", got)
	}
}

func TestAmbiguousNicknameStaysApart(t *testing.T) {
	table := New([]byte("seed"))
	both := fake(t, table, Name, "Samuel Reyes") + fake(t, table, Name, "Samantha Novak")
	if sam := fake(t, table, Name, "Sam"); strings.Contains(both, sam) {
		t.Errorf("Sam became %s, one of %s", sam, both)
	}
}

func TestModelLinksNicknames(t *testing.T) {
	table := New([]byte("seed"))
	table.Same = func(short, full string) bool { return short == "Gosia" && full == "Malgorzata Nowak" }
	full := fake(t, table, Name, "Malgorzata Nowak")
	if !strings.HasPrefix(full, fake(t, table, Name, "Gosia")) || strings.HasPrefix(full, fake(t, table, Name, "Basia")) {
		t.Errorf("entries: %v", table.entries)
	}
}

func TestSurrogatesKeepGenderAndForm(t *testing.T) {
	eachSeed(t, func(table *Table) {
		for name, want := range map[string]prose.Gender{"Ingrid Lund": prose.Female, "Robert Lund": prose.Male, "Ms. Xiu Lund": prose.Female, "Giuliana Rossi": prose.Female} {
			if got := prose.ReadPerson(fake(t, table, Name, name)).Given(); genderOf(got) != want {
				t.Errorf("%s became %s", name, got)
			}
		}
		for _, c := range [][3]string{
			{Phone, "+1 (415) 867-5309", `\+1 \(4\d\d\) \d{3}-\d{4}`},
			{Address, "482 Juniper Street, Apt 4B, Portland, OR 97205", `\d{3} \w+ Street, Apt \d[A-Z], \w+, OR \d{5}`},
			{Phone, "415-867-5309 x204", `4\d\d-\d{3}-\d{4} x204`},
			{Phone, "415.867.1122x9", `4\d\d\.\d{3}\.\d{4}x9`},
			{Address, "28029", `\d{5}`},
			{Name, "Hugh O'Donoghue", `\w+ \w+`},
			{Address, "7 St John's Road", `\d St \w+'s Road`},
			{Company, "Halvorsen Marine GmbH", `\w+ GmbH`},
			{Name, "Anne-Marie van der Berg", `\w+-\w+ van der \w+`},
			{Name, "陈建国", `\p{Han}{3}`},
			{Date, "3rd of March, 2025", `\d+(st|nd|rd|th) of [A-Z][a-z]+, 202\d`},
			{Date, "2025年3月9日", `202\d年\d+月\d+日`},
			{BirthDate, "09/07/1984", `\d\d/\d\d/198\d`},
		} {
			got := fake(t, table, c[0], c[1])
			if back := table.Restore("("+strings.ReplaceAll(got, "'", "’")+")", "", nil); !regexp.MustCompile("^"+c[2]+"$").MatchString(got) || back != "("+c[1]+")" {
				t.Errorf("%s became %s, and then %s", c[1], got, back)
			}
		}
	})
}

func TestSurrogatesNeverCollide(t *testing.T) {
	table := New([]byte("seed"))
	table.Avoid = []string{strings.Join(prose.Lists().Sections["female surrogates"][:40], " ")}
	dice, seen := rand.New(rand.NewPCG(1, 1)), map[string]string{}
	for i := range 4000 {
		value := fmt.Sprintf("Q%c%c%cxa", 'a'+dice.IntN(26), 'a'+dice.IntN(26), 'a'+dice.IntN(26))
		got := fake(t, table, []string{Name, Place, Company}[i%3], value)
		if other, ok := seen[got]; ok && other != value || slices.Contains(strings.Fields(table.Avoid[0]), got) {
			t.Fatalf("%s is taken", got)
		}
		if seen[got] = value; table.Restore(got, "", nil) != value {
			t.Fatalf("%s is not restored to %s", got, value)
		}
	}
}

func TestNoSurrogateIsAnEverydayWord(t *testing.T) {
	sections := prose.Lists().Sections
	all := slices.Concat(sections["female surrogates"], sections["male surrogates"], sections["neutral surrogates"])
	for _, first := range sections["first parts"] {
		for _, ending := range slices.Concat(sections["surname endings"], sections["town endings"], sections["brand endings"]) {
			all = append(all, first+ending)
		}
	}
	for _, name := range all {
		if word.IsEveryday(name) || prose.Lists().Cities[name] {
			t.Errorf("%s would be restored wherever the model used the word", name)
		}
	}
}

func TestRealTextThatIsASurrogate(t *testing.T) {
	table := New([]byte("seed"))
	taken := fake(t, table, Name, "Ingrid")
	table.Escape("ask " + taken)
	if got := table.Restore(taken+" and "+fake(t, table, Name, taken), "", nil); got != "Ingrid and "+taken {
		t.Error(got)
	}
}

func TestDatesShiftTogether(t *testing.T) {
	eachSeed(t, func(table *Table) {
		read := func(layout, value string) time.Time {
			day, err := time.Parse(layout, fake(t, table, Date, value))
			testkit.Check(t, err)
			return day
		}
		table.Learn([]Value{{Date, "03/04/2024"}, {Date, "25/04/2024"}})
		first, second, third := read(time.DateOnly, "2024-02-20"), read("January 2, 2006", "March 5, 2024"), read("02/01/2006", "03/04/2024")
		if second.Sub(first) != 14*24*time.Hour || third.Sub(second) != 29*24*time.Hour || first.Weekday() != time.Tuesday {
			t.Errorf("%v, %v, %v", first, second, third)
		}
		answer := first.AddDate(0, 0, 30).Format("Due on Monday, 2 January 2006.") + " The wall fell on 9 November 1989."
		if got := table.Restore(answer, "", nil); got != "Due on Thursday, 21 March 2024. The wall fell on 9 November 1989." {
			t.Error(got)
		}
	})
}

func TestRestoreCopes(t *testing.T) {
	eachSeed(t, func(table *Table) {
		full := fake(t, table, Name, "Seán O'Brien-Walsh")
		given, surname, _ := strings.Cut(fake(t, table, Name, "Margaret Thompson"), " ")
		phone := strings.NewReplacer("+1 ", "", "(", "", ") ", "", "-", "").Replace(fake(t, table, Phone, "+1 (415) 867-5309"))
		for text, want := range map[string]string{
			full:                                      "Seán O'Brien-Walsh",
			given + "'s dog":                          "Margaret's dog",
			strings.ToUpper(surname):                  "THOMPSON",
			prose.Fold(given+"_"+surname) + ".pdf":    "margaret_thompson.pdf",
			"the " + surname + "s":                    "the Thompsons",
			`Dear\n` + given:                          `Dear\nMargaret`,
			surname[:4] + "x" + surname[4:]:           "Thompson",
			given + " " + surname[:4] + "ozzi":        "Margaret Thompson",
			"tel:+1" + phone:                          "tel:+14158675309",
			"un" + prose.Fold(given) + "ish, 1234567": "un" + prose.Fold(given) + "ish, 1234567",
		} {
			if got := table.Restore(text, "", nil); got != want {
				t.Errorf("%s gave %s, want %s", text, got, want)
			}
		}
		if near := surname + "e"; table.Restore(near, "from "+near+" Ltd", nil) != near {
			t.Error("a word of the request was taken for a misspelling")
		}
	})
}

func TestEveryChunkingRestoresTheSame(t *testing.T) {
	dice := rand.New(rand.NewPCG(7, 7))
	eachSeed(t, func(table *Table) {
		pieces := []string{" ", " ", ", ", "'s", "s", `\n`, "é", "和", "2024", "-", "5 ", "May ", "T09:00", "ozzi", ".", "@", strings.Repeat("x", 270)}
		for _, v := range []Value{
			{Name, "Margaret Thompson"}, {Name, "M. Thompson"}, {Name, "陈建国"}, {Email, "mt@firm.org"}, {Phone, "+44 20 7946 0958"},
			{Address, "18 Alder Close, Leeds LS6 2QT"}, {Date, "2024-05-05"}, {Date, "June 3"}, {Date, "2024年5月9日"}, {Place, "New York"},
		} {
			got := fake(t, table, v.Kind, v.Text)
			pieces = append(append(pieces, got, got), strings.Fields(got)...)
		}
		for range 200 {
			var text strings.Builder
			for range 1 + dice.IntN(12) {
				text.WriteString(pick(dice, pieces))
			}
			whole, want := text.String(), table.Restore(text.String(), "", nil)
			for _, most := range []int{1, 3, 9, 40} {
				restorer, got := table.NewRestorer(""), ""
				for rest := whole; rest != ""; {
					n := min(len(rest), 1+dice.IntN(most))
					got, rest = got+restorer.Push(rest[:n]), rest[n:]
				}
				if got += restorer.advance("", true); got != want {
					t.Fatalf("%q in pieces of up to %d:\n got %q\nwant %q", whole, most, got, want)
				}
			}
		}
	})
}

func TestPlainWordsAreNotHeldBack(t *testing.T) {
	table := New([]byte("seed"))
	fake(t, table, Name, "Margaret Thompson")
	if got := table.NewRestorer("").Push("Your order has shipped, Ma"); got != "Your order has shipped, " {
		t.Errorf("%q", got)
	}
}

func texts(text string, findings []trace.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, text[f.Start:f.End])
	}
	return all
}

func TestMentions(t *testing.T) {
	table := New([]byte("seed"))
	table.Learn([]Value{{Name, "Will Okafor"}, {Phone, "+44 20 7946 0958"}})
	text := "Will you ask Will? He will see okafor_cv.pdf and the Okafors, on 020-7946-0958."
	if got := texts(text, table.Mentions(nil, text, table.Len())); !slices.Equal(got, []string{"Will", "okafor", "Okafor", "020-7946-0958"}) {
		t.Errorf("%q", got)
	}
}

func TestAUserNameMapsWhole(t *testing.T) {
	eachSeed(t, func(table *Table) {
		name, handle := fake(t, table, Name, "Ines Roca"), fake(t, table, Username, "dark_knight_7")
		if got := fake(t, table, Username, "ines.roca"); got != strings.ReplaceAll(prose.Fold(name), " ", ".") {
			t.Errorf("%s has the account %s", name, got)
		}
		if got := table.Restore("Ask "+handle+".", "", nil); got != "Ask dark_knight_7." || len(table.Mentions(nil, "a Dark knight", table.Len())) > 0 {
			t.Errorf("%s came back as %s", handle, got)
		}
	})
}
