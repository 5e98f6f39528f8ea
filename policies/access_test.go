package policies

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func loadAccess(t *testing.T, rules string) (*Access, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "access.rego")
	if err := os.WriteFile(file, []byte("package traceveil.custom.access\n"+rules), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadAccess(file)
}

func TestAccess(t *testing.T) {
	viewer, reviewer, admin := User{Role: "viewer"}, User{Role: "reviewer"}, User{Role: "admin"}
	for _, c := range []struct {
		rules    string
		request  AccessRequest
		refusal  string
		approval bool
	}{
		{"", AccessRequest{User: reviewer, Level: "low", Minutes: 60}, "", false},
		{"", AccessRequest{User: admin, Level: "none", Skills: true, Holder: "dev"}, "", false},
		{"", AccessRequest{User: viewer, Level: "low"}, "role reviewer", false},
		{"", AccessRequest{User: reviewer, Level: "none"}, "raw bytes", false},
		{"", AccessRequest{User: reviewer, Level: "low", Skills: true}, "skills", false},
		{"", AccessRequest{User: reviewer, Level: "low", Holder: "dev"}, "someone else", false},
		{"", AccessRequest{User: admin, Minutes: 61}, "60 minutes", false},
		{"max_minutes := 240", AccessRequest{User: admin, Minutes: 200}, "", false},
		{`approval if input.level == "none"`, AccessRequest{User: admin, Level: "none"}, "", true},
		{`allow if "authors" in input.user.groups`, AccessRequest{User: User{Role: "viewer", Groups: []string{"authors"}}, Skills: true}, "", false},
		{`deny := "name a ticket" if not contains(input.reason, "INC-")`, AccessRequest{User: admin}, "name a ticket", false},
		{`deny if input.skills`, AccessRequest{User: admin, Skills: true}, "denies", false},
		{`approval := "yes"`, AccessRequest{User: admin}, "failed", false},
		{`max_minutes := "1h"`, AccessRequest{User: admin}, "failed", false},
	} {
		access, err := loadAccess(t, c.rules)
		if err != nil {
			t.Fatal(err)
		}
		refusal, approval := access.Decide(t.Context(), c.request)
		if !strings.Contains(refusal, c.refusal) || (refusal == "") != (c.refusal == "") || approval != c.approval {
			t.Errorf("%q, %+v: got %q, %v", c.rules, c.request, refusal, approval)
		}
	}
}

func TestAccessPolicyWithAMistypedFactDoesNotLoad(t *testing.T) {
	if _, err := loadAccess(t, `approval if input.levle == "none"`); err == nil || !strings.Contains(err.Error(), "access.rego:2") {
		t.Errorf("err = %v", err)
	}
}
