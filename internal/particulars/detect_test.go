package particulars

import (
	"slices"
	"testing"

	"github.com/traceveil/traceveil/trace"
)

func TestDetector(t *testing.T) {
	for text, want := range map[string][]string{
		"Fly from New York City to Tucson on March 5th, or 7 Apr 2025.":                       {"New York City", "Tucson", "March 5th", "7 Apr 2025"},
		"She lives in Albany, works in Python and was born in Portugal.":                      {"Albany"},
		"2024-01-31T09:00:00Z, 2024-02-01/2024-02-09, 31.12.2023, 去上海3月5日":                    {"2024-01-31", "2024-02-01", "2024-02-09", "31.12.2023", "上海", "3月5日"},
		"model-2024-08-06, v1.2.2024, 10.1.2024.7x, 13/13/2024, Europe/Paris, we may 5 times": nil,
	} {
		if got := found(text); !slices.Equal(got, want) {
			t.Errorf("%s: %q", text, got)
		}
	}
}

func TestDetectorReadsWhatWordsAnnounce(t *testing.T) {
	for text, want := range map[string][]string{
		"She moved to Port Ellisar, New Mexico, and runs our Quillanborough office.":           {"Port Ellisar", "Quillanborough"},
		"It ships from Harvexton. We talked in Overview and in Passport, then went to Spain.":  {"Harvexton"},
		"Ask user pnowak, or customer lena88.":                                                 {"pnowak", "lena88"},
		"Unlock it for margaret.k and for hollisemily.":                                        {"margaret.k", "hollisemily"},
		"The user interface, user personalisation, user root, for kubectl, as user_id, to bob": nil,
		"Sign in as admin, then as user okaforj@firm.org or user getpwuid(0).":                 nil,
		"Staff badge no. QX-KRWTB, licence plate: LB21 XKD, an ID card for a CSS card 12345":   {"LB21 XKD", "QX-KRWTB"},
	} {
		if got := found(text); !slices.Equal(got, want) {
			t.Errorf("%s: %q", text, got)
		}
	}
	for value, want := range map[string]int{"t.ekwueme": 1, "postgres": 0, "Please type it here": 0} {
		if got := (Detector{}).Detect(nil, trace.Segment{Field: "owner.userName", Text: value}); len(got) != want {
			t.Errorf("the field %s: %v", value, got)
		}
	}
}

func found(text string) (texts []string) {
	for _, f := range (Detector{}).Detect(nil, trace.Segment{Text: text}) {
		texts = append(texts, text[f.Start:f.End])
	}
	return texts
}
