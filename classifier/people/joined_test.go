package people_test

import (
	"strings"
	"testing"

	"github.com/traceveil/traceveil/trace"
)

func TestNamesInThePathsOfDocuments(t *testing.T) {
	check(t, "",
		"wrote out/⟦helga_lindgren⟧_summary.pdf.",
		"scans/lease-⟦omar-haddad⟧-2024.jpg",
		`D:\forms\⟦Teresa_Kowalski⟧.docx`,
		"see ⟦NadiaRossi⟧_tax2024.xlsx",
		"see ⟦NadiaRossi⟧-lease.docx",
		"got ⟦kowalski_teresa⟧_2024.pdf",
		"got ⟦juan_pérez_garcía⟧.pdf",
		"patients/⟦keiko_tanabe⟧/xray.png",
		"open cv_⟦helga_zvarinda⟧.pdf",
		"open passport_⟦kowalski_teresa⟧.pdf",
		"open resume_⟦helga⟧.pdf",
		"plots/monte_carlo_error.png", "plots/julia_pyplot.png", "img/rose_white_banner.png", "see offer_template_final.docx",
		"run test_omar_haddad_refund.py", "docs/mark_read_flow.md",
	)
	check(t, "destination", "archive/id_⟦omar_haddad⟧.pdf", "archive/id_card_back.pdf")
}

func TestLoginsMadeOfAName(t *testing.T) {
	check(t, "",
		"actor=⟦helga.lindgren⟧ op=delete", "ping @⟦omar.haddad⟧ about it", "by ⟦omar_haddad⟧", "follow @omar_haddad", "closed by ⟦teresa.kowalski2⟧.",
		"call sam.predict(x)", "import julia.core", "max_len exceeded", "use jensen_shannon here", "see cornell.edu", "mode=monte_carlo", "go get example.org/omar-haddad/kit",
	)
	check(t, "assignee", "⟦helga.zvarinda⟧", "build-bot", "platform.team", "github-actions")
}

func TestGivenNamesPassedToAPersonsConstructor(t *testing.T) {
	check(t, "",
		`u := NewCustomer("⟦Bob⟧", 3)`, `Guest.new('⟦Alice⟧')`,
		`Client("Claude")`, `Driver("Cassandra")`, `User("Guest")`, `Font("Alice")`,
	)
}

func TestNamesBeforeAnHonorific(t *testing.T) {
	check(t, "",
		"明日は⟦鈴木花子⟧さんが来ます", "⟦高橋⟧さま、ありがとうございます", "⟦이수진⟧님께 전달했습니다", "⟦최현우⟧ 고객님",
		"お客様、お待たせしました", "たくさんの仕様があります", "田中商事様からの注文です", "선생님 감사합니다", "김과장님 오셨어요",
	)
}

func TestBrandsThatBearAFullName(t *testing.T) {
	check(t, "", "Two Marc Jacobs bags were returned.", "CARD PAYMENT EDDIE BAUER 0412", "Dear ⟦Marc Jacobs⟧, it has shipped.", "Two of ⟦Marc Jacobsen⟧'s bags were returned.")
}

func TestUnlistedWordsAmidCode(t *testing.T) {
	check(t, "",
		"type stats struct {\n\tKtim    Clock\n\tVolnam [8]byte\n}",
		"if n != 0 {\n\t// Gorotate will do that.\n}",
		"if n != 0 {\n\t// It was ⟦Nadia⟧ who found this.\n}",
		"if n != 0 {\n\t// Written by ⟦Zvarinda⟧ in May.\n}",
	)
}

func TestJoinedWordsGiveValidRanges(t *testing.T) {
	const text = "名—josé_garcía.pdf «helga.lindgren» \xc3omar_haddad\xc3.md _.md cv_helga.md 田中さん 이수진님 User(\"Bob\")"
	for from := range len(text) {
		for to := from; to <= len(text); to++ {
			for _, f := range detector.Detect(nil, trace.Segment{Text: text[from:to], Field: "owner"}) {
				if f.Start < 0 || f.Start >= f.End || f.End > to-from {
					t.Fatalf("%q: bad range in %+v", text[from:to], f)
				}
			}
		}
	}
	detector.Detect(nil, trace.Segment{Text: " " + strings.Repeat("omar_haddad_", 100_000) + strings.Repeat("AbcdEfgh", 100_000) + "cv.pdf"})
}
