package people_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/traceveil/traceveil/classifier/people"
	"github.com/traceveil/traceveil/trace"
)

var detector = people.New(people.Config{})

// marked returns the text with names in ⟦ ⟧ and addresses in « ».
func marked(d *people.Detector, s trace.Segment) string {
	found := d.Detect(nil, s)
	slices.SortFunc(found, func(a, b trace.Finding) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	done := 0
	found = slices.DeleteFunc(found, func(f trace.Finding) bool { // those that lie inside another
		inside := f.End <= done
		done = max(done, f.End)
		return inside
	})
	slices.Reverse(found)
	text := s.Text
	for _, f := range found {
		marks := map[string][2]string{people.KindName: {"⟦", "⟧"}, people.KindAddress: {"«", "»"}}[f.Kind]
		text = text[:f.Start] + marks[0] + text[f.Start:f.End] + marks[1] + text[f.End:]
	}
	return text
}

var unmark = strings.NewReplacer("⟦", "", "⟧", "", "«", "", "»", "")

func check(t *testing.T, field string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if got := marked(detector, trace.Segment{Text: unmark.Replace(want), Field: field, Role: trace.ToolResult}); got != want {
			t.Errorf("field %q\n got %q\nwant %q", field, got, want)
		}
	}
}

func TestNamesInProse(t *testing.T) {
	check(t, "",
		"Could you move ⟦Thandeka Moyo⟧'s appointment to Friday?",
		"We are sorry, ⟦Mr. Abubakar⟧, that the loan was declined.",
		"The score was written by ⟦Eyvindur Þórsson⟧ and first played in Lisbon.",
		"Payment of $400 to ⟦J. R. Hartley⟧ bounced.",
		"Our records show that ⟦Ms. DeShawn O'Neal-Pruitt⟧ holds the policy.",
		"Python was created by ⟦Guido van Rossum⟧. JavaScript came later.",
		"⟦Mark Day⟧ and ⟦Claude Dubois⟧ joined the committee.",
		"It was ⟦Nadia⟧ who found the bug.",
		"Please ask ⟦Zvarinda Okpelumo⟧ to countersign.",
		"my name is ⟦tariq hassan⟧ and i need a refund",
		"lunch with ⟦sarah⟧ and ⟦ahmed⟧ tomorrow",
		"Kind regards,\r\n⟦Ludmila Černá⟧\r\nSenior Analyst",
		"Bitte rufen Sie ⟦Frau Özdemir⟧ wegen der Rechnung an.",
		"Le colis de ⟦Jean-Baptiste Lefèvre⟧ est arrivé.",
		"请把合同发给⟦王晓东⟧，谢谢。",
		"联系人是⟦Maria Lopez⟧，明天到。",
	)
}

func TestNamesInToolOutput(t *testing.T) {
	check(t, "",
		"commit 0e29da9c\nAuthor: ⟦Solveig Marchetti⟧ <sm@example.org>\n\n    Retry on timeout",
		"id,name,plan\n7,⟦Adaeze Okonkwo⟧,Premium\n8,⟦Piotr Zielinski⟧,Basic",
		"| Owner | Status |\n|---|---|\n| ⟦Keiko Tanabe⟧ | Active |",
		`{"first_name": "⟦Rukmini⟧", "last_name": "⟦Vaz⟧", "city": "Boston"`,
		"SHIP TO: ⟦MARIA GONZALEZ⟧",
	)
}

func TestScriptsThatTheModelDoesNotRead(t *testing.T) {
	check(t, "",
		"Договор подписала ⟦Ольга Сергеевна Белова⟧, копию получил ⟦Тарас Шевчук⟧.",
		"Список Заказов пуст. Новый Плагин. Нижний Новгород и Красная Площадь.",
	)
	check(t, "name", "⟦박서연⟧", "⟦문재원⟧", "⟦남궁민수⟧", "보고서", "주문서", "배송지")
	check(t, "", "Author: ⟦田中 次郎⟧ <j@example.org>", "作者：⟦欧阳 明珠⟧")
	check(t, "name", "⟦山田太郎⟧", "⟦佐藤　花子⟧", "⟦長谷川さくら⟧", "⟦渡辺 美咲⟧", "検索", "山本ビル", "ユーザー 一覧")
	check(t, "full_name", "⟦허준⟧", "⟦鈴木一郎⟧", "⟦東海林 翔⟧", "⟦タナカ　ケンジ⟧", "관리자", "株式会社")
	check(t, "ФИО", "⟦Ким Ольга⟧")
	check(t, "address", "«пр. Мира, д. 14, кв. 3»", "не указан")
	check(t, "住所", "«大阪府大阪市北区梅田1-2-3»")
}

func TestAddresses(t *testing.T) {
	check(t, "",
		"The lease for «48 Harrowgate Mews, Leeds LS6 2QT» expires in March.",
		"Write to «1600 Larkspur Parkway»\n«Mountain View, CA 94043» for details.",
		"It arrived at «Unit 7, 220 Collins St, Melbourne VIC 3000».",
		"She gave «PO Box 4410, Anchorage, AK 99501» as the return address.",
		"Deliver to «31 Cedar Blvd, Tampa, 0x9f3a»",
		"Ship to «48 Harrowgate Mews, Leeds LS6 2QT 0x1f»",
		"i live at «19 birchwood road»",
		"Bill «31 Cedar Blvd», tax ID 98-7654321, account 7710.",
		"Ship to ⟦Omar Haddad⟧, «6 Bay St, Tampa».",
		"Bitte liefern Sie an «Lindenstraße 12, 10969 Berlin».",
		"Mi dirección es «Calle de Alcalá 45, 28014 Madrid».",
		"他住在«杭州市西湖区文三路90号3幢502室»。",
	)
}

func TestIdentifiersStay(t *testing.T) {
	check(t, "",
		"// Conn is one link to the dock.\ntype Conn struct{}\n\nfunc dial(c Conn, n int) {\n\tconn := wrap{Conn: c}\n}",
		"// Len counts the crates.\nfor i := 0; i < stack.Len(); i++ {\n\tuse(len(crates), Len)\n}",
		"sol = solve(tide, x)\nfor guess in sol:\n    check(guess, sol, depth)\nreturn sol",
		"// An Attr labels a crate.\ntype Attr struct {\n\tVal  uint32\n\tReloc  int64\n}",
		"\t// Block 0x2f, offset 0xbc0\n\t0xbc0: 0x01,",
	)
}

func TestPeopleInCodeGo(t *testing.T) {
	check(t, "",
		"⟦priya⟧ = User(\"⟦Priya⟧\")\n⟦priya⟧.save()",
		"⟦Nadia⟧ said that ⟦Nadia⟧.run() is hers",
		"// Written by ⟦Len Okafor⟧.\nn := stack.size()",
		"⟦Nadia⟧ said that ⟦nadia⟧() fails.",
		"Ask ⟦Nadia⟧ (billing); score = 4.", "signed by j.⟦Okonkwo⟧(admin)",
	)
}

func TestThingsStay(t *testing.T) {
	check(t, "",
		"Claude ran the Playwright suite, and Jenkins deployed to Heroku.",
		"Solve it with Newton's method, then apply the Savitzky-Golay filter.",
		"## Step 3: Validate Input Schema",
		"Found 12 Python files in 3 Docker images.",
		"HTTP/1.1 404 Not Found",
		"Flight LH 400 Departs Terminal 1 Gate 9, Seat 31A.",
		"A 5-Day Utah Road Trip",
		"Needleman–Wunsch finds 12 Pareto-optimal alignments.",
		"Close the ledger for April.",
		"Plot the Pareto frontier.",
		"Author: Build Bot <bot@example.org>\nDate:   Tue Jun  9 09:12:44 2026 +0100",
		"林岳电器的股价今天上涨。",
		"支払いを確認してください",
		"Flights from Chicago to Lisbon leave on Monday 4 May.",
		"class UserProfile(BaseModel):\n    first_name: str\n    last_name: Optional[str] = None",
		"if err := client.Do(req); err != nil { return fmt.Errorf(\"read: %w\", err) }",
		"The server address is 10.0.4.7 and the drive has 20 GB free.",
		"Die Rechnung und der Vertrag wurden geprüft.",
		"根据分析，该公司估值合理。高度和方向都没有问题，马上开始。",
		"[REDACTED:name] lives at [REDACTED:address]",
	)
}

func TestMethodsAndToolsNamedAfterPeople(t *testing.T) {
	check(t, "",
		"Use Bellman-Ford for negative edges.",
		"I ran Floyd-Warshall and then Knuth-Morris-Pratt on the input.",
		"The Garcia-Molina algorithm elects a leader.",
		"Travis CI runs the tests on each push.",
		"The Travis build failed again.",
		"It passes on Travis but not here.",
		"⟦Travis⟧ said he would review the build tomorrow.",
		"Send the CI logs to ⟦Travis⟧.",
		"⟦Mrs. Bellman-Ford⟧ called about her test.",
		"Dear ⟦Smith-Jones⟧, your parcel is late.",
	)
}

func TestProductsAndVerbs(t *testing.T) {
	check(t, "",
		"Tauri bundles the front end, and Traefik routes to it.",
		"Leap years differ in the Gregorian calendar and the Julian calendar.",
		"The policy is written in Rego.",
		"We decided to install Velmora last spring.",
		"We are using ⟦Oluwafunmilayo⟧ for the translation.",
		"The ticket was migrated to ⟦Oluwaseyi⟧.",
		"Please upgrade ⟦Bruno⟧ to the yearly plan.",
		"We passed on ⟦Kamal⟧ after the interview.",
		"Patient ⟦Babel⟧ was admitted.",
		"Could you Grant access before noon?",
		"Hello, my name is ⟦Tauri⟧ and I lost my card.",
		"⟦Tauri⟧ said the parcel came.",
		"⟦Tauri Kask⟧ signed. Send ⟦Tauri⟧ a copy.",
		"Forward it to ⟦Mr. Gregorian⟧.",
		"You can use ⟦Bruno⟧'s desk.",
		"Weights start from a Xavier initialization.",
		"Thanks for the install, ⟦Oluwaseun⟧.",
		"Please use ⟦Nadia⟧ from now on.",
		"Please give ⟦Grant⟧ access before noon.",
	)
}

func TestFirmsSitesAndMachinesStay(t *testing.T) {
	check(t, "",
		"The order went to Edwin Latimer Ltd on Monday.",
		"Payment to Dawson Roofing bounced.",
		"Job J-4410 is open for Harlowe House, and starts soon.",
		"The group is booked into Hotel Amelia.",
		"MV Greta Lindqvist sailed at noon.",
		"The wort is in tank Beatrice for a week.",
		"Run the count for the Hensley store.",
		"vessel=Clara Louise fuel=910",
		"The hall is shut. Sellers will be told by post.",
		"Ship it to Albacete.",
	)
}

func TestPeopleBesideThingsGo(t *testing.T) {
	check(t, "",
		"The crane ⟦Nadia⟧ drives is down.",
		"The machine ⟦Nadia⟧ was using has stopped.",
		"Check the batch ⟦Nadia⟧'s team made.",
		"On site ⟦Omar Haddad⟧ checked the pump.",
		"Signed off by ⟦Omar Haddad⟧ Logistics",
		"The lease is with ⟦Gregory House⟧.",
		"driver=⟦Clara Louise⟧ fuel=910",
	)
}

func TestNumbersThatAreNoHouseNumbers(t *testing.T) {
	check(t, "",
		"It was moved to Pier 6 South Quay.",
		"Der Umzug kostet 380 Euro.",
		"Ticket WB-5120 is for Tarmac Newbury, WB-5121 for the yard.",
		"PO-4471 «Zimmerman 12» items",
		"SO-4471 «22 Alder Road, Leeds» shipped",
		"Van 12 stops at «Lindenstraße 12, 10969 Berlin».",
	)
}

func TestABareStreetGoesUnlessItNamesABusiness(t *testing.T) {
	check(t, "",
		"Why is so much left at Canal Street?",
		"The Castle Street branch is shut.",
		"She lives at «Canal Street».",
		"Takings fell at «9 Ferry Lane» last week.",
		"Why is ⟦Omar Haddad⟧ still at «Canal Street»?",
	)
}

func TestFields(t *testing.T) {
	for field, wants := range map[string][]string{
		"assignee":          {"⟦Tauri⟧"},
		"first_name":        {"⟦Page⟧", "⟦xolani⟧", "⟦Дмитрий⟧", "string", "", "{{first_name}}", "The given name of the user"},
		"billing.lastName":  {"⟦van der Meer⟧", "⟦Ng⟧", "N/A"},
		"FAMILY-NAME":       {"⟦STONE⟧"},
		"姓名":                {"⟦高山⟧"},
		"customer":          {"⟦Oluwaseun Adeyinka⟧", "⟦Ivana⟧", "Northwind Trading Company", "cus_8841"},
		"created_by":        {"⟦joana pereira⟧", "system"},
		"author":            {"⟦Teodor Wren⟧", "Claude", "dependabot[bot]", "assistant"},
		"name":              {"⟦Amelia Fontaine⟧", "Bash", "WebSearch", "get_weather", "Quarterly Report", "Jenkins"},
		"home_city":         {"Florence"},
		"vessel_name":       {"Clara Louise", "ask ⟦Omar Haddad⟧"},
		"site":              {"Hadley Green"},
		"status":            {"Waiting for ⟦Omar Haddad⟧"},
		"company":           {"⟦Omar Haddad⟧"},
		"tool_name":         {"Read", "Fetch Page"},
		"street":            {"«Am Markt»", "«12 high st»", "string"},
		"address_line_2":    {"«Apt 4B»"},
		"shipping_address":  {"«Storgata 14, 0184 Oslo»", "same as billing"},
		"address":           {"«5 Rue Cler, Paris»", "10.0.0.8", "localhost:8080", "0x52908400098527886E0F"},
		"server.ip_address": {"192.168.0.1"},
	} {
		check(t, field, wants...)
	}
}

func TestOtherMentionsGo(t *testing.T) {
	check(t, "",
		"Customer: ⟦Imogen Thackeray⟧\nfiles: ⟦thackeray⟧_2024.pdf, /scans/⟦THACKERAY⟧/",
		"Patient ⟦Will Hargreaves⟧ will call back. We will wait for ⟦Hargreaves⟧.",
		"客户⟦周文博⟧已付款。备注⟦周文博⟧发票未开。",
	)
}

func TestALoneSurnameIsNotSureEnoughToSpread(t *testing.T) {
	for _, f := range detector.Detect(nil, trace.Segment{Text: "Spending will double, Forrester predicts.", Role: trace.Answer}) {
		if f.Confidence > 0.8 {
			t.Errorf("got %+v", f)
		}
	}
}

func TestAnAddressDoesNotRunDownATable(t *testing.T) {
	text := "48 Harrowgate Mews | 14\n" + strings.Repeat("Cesta Vermelha | 12\nArquivo II | 9\n", 20)
	if got := marked(detector, trace.Segment{Text: text}); !strings.HasPrefix(got, "«48") || strings.Count(got, "«12»") > 3 {
		t.Errorf("got %s", got)
	}
}

func TestIdentifies(t *testing.T) {
	for word, want := range map[string]bool{"Thackeray": true, "Okpelumo": true, "Smith": true, "Mrs": false, "Pizza": false, "Phoenix": false} {
		if detector.Identifies(word) != want {
			t.Errorf("%s: want %v", word, want)
		}
	}
}

func TestThresholdsAreSeparate(t *testing.T) {
	s := trace.Segment{Text: "Send it to Helena Marsh at 22 Alder Street."}
	for cfg, want := range map[people.Config]string{
		{}:                    "Send it to ⟦Helena Marsh⟧ at «22 Alder Street».",
		{NameThreshold: 2}:    "Send it to Helena Marsh at «22 Alder Street».",
		{AddressThreshold: 2}: "Send it to ⟦Helena Marsh⟧ at 22 Alder Street.",
	} {
		if got := marked(people.New(cfg), s); got != want {
			t.Errorf("%+v: got %q, want %q", cfg, got, want)
		}
	}
}

func TestBadThresholdsAreRefused(t *testing.T) {
	for text, ok := range map[string]bool{"0.25": true, "2": true, "-0.1": false, "NaN": false, "high": false} {
		if err := new(people.Threshold).UnmarshalText([]byte(text)); (err == nil) != ok {
			t.Errorf("%s: got the error %v", text, err)
		}
	}
}

func TestClearFindingsAreSureAndKeepEarlierOnes(t *testing.T) {
	earlier := trace.Finding{Start: 900, End: 910, Kind: people.KindName, Confidence: 1}
	got := detector.Detect([]trace.Finding{earlier}, trace.Segment{Text: "Dear Helena Marsh,"})
	if len(got) != 2 || got[0] != earlier || got[1].Confidence < trace.Sure || got[1].Tier != trace.TierMedium {
		t.Errorf("got %+v", got)
	}
}

// The gate reads in blocks, which must not show in the result.
func TestPositionDoesNotMatter(t *testing.T) {
	for n := range 130 {
		lead := strings.Repeat("-", n) + "\n"
		check(t, "", lead+"Please call ⟦José Álvarez⟧", lead+"my name is ⟦priya⟧", lead+"Ship it to «4 Mill Lane».")
	}
}

func TestNoAllocationWithoutFindings(t *testing.T) {
	segments := []trace.Segment{
		{Text: "tool_use", Field: "type"},
		{Text: "Claude", Field: "author"},
		{Text: "Jenkins built 12 Docker images with Newton's method. 高度没有问题。" + strings.Repeat(" and so on", 40), Field: "customer_name"},
	}
	allocs := testing.AllocsPerRun(10, func() {
		for _, s := range segments {
			if found := detector.Detect(nil, s); found != nil {
				t.Errorf("found %+v", found)
			}
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func checkBounds(t *testing.T, s trace.Segment) {
	t.Helper()
	for _, f := range detector.Detect(nil, s) {
		if f.Start < 0 || f.Start >= f.End || f.End > len(s.Text) || f.Confidence <= 0 || f.Confidence > 1 {
			t.Fatalf("%+v in %q", f, s.Text)
		}
		if utf8.ValidString(s.Text) && !utf8.ValidString(s.Text[f.Start:f.End]) {
			t.Fatalf("%+v splits a rune of %q", f, s.Text)
		}
	}
}

func TestFindingsLieInTheText(t *testing.T) {
	pieces := strings.Split("Anna|Smith|Mr.|name|is|é|É|İ|\u0301|王|伟|路|号|９|12|Street|apt|,| | | |\n|’|\xff|\xe7\x8e|🙂|-|_|Ж|\x00", "|")
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range rng.IntN(24) {
			text.WriteString(pieces[rng.IntN(len(pieces))])
		}
		checkBounds(t, trace.Segment{Text: text.String(), Field: []string{"", "", "surname", "street", "author"}[rng.IntN(5)]})
	}
}

func FuzzDetect(f *testing.F) {
	f.Add("Dr. Anna Smith, 12 Mill Street 王伟", "customer")
	f.Fuzz(func(t *testing.T, text, field string) { checkBounds(t, trace.Segment{Text: text, Field: field}) })
}
