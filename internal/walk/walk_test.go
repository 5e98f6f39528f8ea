package walk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/traceveil/traceveil/internal/testkit"
)

func TestFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for name := range strings.FieldsSeq("a/sub.log a.log z.log .claude/s.log .env .git/HEAD .DS_Store hash.key console/admin.secret data/keys/state.key data/x out/y") {
		testkit.Check(t, os.MkdirAll(filepath.Dir(name), 0o700))
		testkit.Check(t, os.WriteFile(name, nil, 0o600))
	}
	for link, target := range map[string]string{"to-file": "a.log", "to-folder": "a", "to-nothing": "absent", "loop": "loop"} {
		testkit.Check(t, os.Symlink(target, link))
	}
	for hidden, want := range map[bool]string{
		false: "a.log loop! to-file z.log a/sub.log",
		true:  ".env a.log loop! to-file z.log .claude/s.log a/sub.log",
	} {
		var got []string
		for _, f := range Folder(".", Options{Hidden: hidden, Skip: []string{"out", "", "absent"}}) {
			if f.Err != nil {
				f.Name += "!"
			}
			got = append(got, filepath.ToSlash(f.Name))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("hidden %v: got %s", hidden, got)
		}
	}
}
