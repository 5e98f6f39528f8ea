package wildcard

import "testing"

func TestWhole(t *testing.T) {
	names := Whole([]string{"send_money", "delete_*", "*.drop(?)"}, ".*")
	for text, want := range map[string]bool{
		"send_money": true, "delete_": true, "delete_a.b\nc": true, "db.drop(?)": true,
		"send_money2": false, "undelete_x": false, "dbxdrop(?)": false, "": false,
	} {
		if names.MatchString(text) != want || Whole(nil, ".*").MatchString(text) {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
