package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/trace"
)

func read(t *testing.T, text string) (*File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "c.yaml")
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return Read(path, func(name string) bool { return strings.HasSuffix(name, "-group") })
}

func TestSettingsInASecondDocumentAreRefused(t *testing.T) {
	const settings = "private_tools: [risk]\n"
	if _, err := read(t, "public_skills: [pdf]\n---\n"+settings); !strings.Contains(fmt.Sprint(err), "c.yaml:2: the config must be one YAML document") {
		t.Errorf("got %v", err)
	}
	for _, text := range []string{"# ours\n---\n" + settings, settings + "---\n# nothing\n", "\uFEFFprivate_tools:\r\n  - risk\r\n...\r\n"} {
		if f, err := read(t, text); err != nil || len(f.Engine.PrivateTools) != 1 {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAliasesStandForTheirValues(t *testing.T) {
	f, err := read(t, "fields: {notes: &r reasoning, musings: *r}\nviewer_group: &g security\nadmin_group: *g\n")
	testkit.Check(t, err)
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	admins := flags.String("admin-group", "", "")
	testkit.Check(t, f.Fill(flags))
	if f.Engine.Fields["musings"] != trace.Reasoning || *admins != "security" {
		t.Errorf("fields %v, admins %q", f.Engine.Fields, *admins)
	}
}

func TestAPathIsBesideTheFileBeforeItExists(t *testing.T) {
	others := []string{"answer-only", "-", "-?level=high", "s3://store/bucket", "collector:4318", "age1" + strings.Repeat("q", 58), strings.Repeat("0f", 32)}
	f, err := read(t, "path_group: [state, safe/, '"+strings.Join(others, "', '")+"']\n")
	testkit.Check(t, err)
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	paths := flags.StringArray("path-group", nil, "")
	testkit.Check(t, flags.SetAnnotation("path-group", PathFlag, []string{}))
	testkit.Check(t, f.Fill(flags))
	if want := append([]string{filepath.Join(filepath.Dir(f.path), "state"), filepath.Join(filepath.Dir(f.path), "safe") + "/"}, others...); !slices.Equal(*paths, want) {
		t.Errorf("got %q, want %q", *paths, want)
	}
}

func TestMistakesAreWordedForTheAuthor(t *testing.T) {
	for text, want := range map[string]string{
		"allow: [M\xfcller]":                 "c.yaml: invalid leading UTF-8",
		"config: base.yaml":                  "c.yaml:1: a config file cannot name another",
		"level:high":                         "c.yaml:1: expected settings written as name: value",
		"gateway:\n  expiry: 1d":             "c.yaml:2: expected a time such as",
		"gateway:\n  approve: pay":           "c.yaml:2: expected a list",
		"gateway:\n  requests_per_minute: x": "c.yaml:2: expected a number",
		"admin-group: a\nadmin_group: b":     "c.yaml:2: admin_group is also set as admin-group",
	} {
		if _, err := read(t, text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
