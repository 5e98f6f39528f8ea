package disguise

import (
	"strings"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/ascii"
)

// minSpaced is how many bytes must be single characters and the spaces between them.
const minSpaced = 10

// onSpaced closes up text that is s p e l l e d  o u t, and reads the lines that follow that way too.
func (u *unmasker) onSpaced(at int) {
	text, start := u.text, max(0, at-1024)
	start += strings.LastIndexByte(text[start:at], '\n') + 1
	end := min(len(text), at+4096)
	single := func(i int) bool { // text[i] stands alone
		return i >= 0 && i < len(text) && !ascii.IsSpace(text[i]) && (i == 0 || ascii.IsSpace(text[i-1])) && (i+1 == len(text) || ascii.IsSpace(text[i+1]))
	}
	v, out := View{}, make([]byte, 0, end-start)
	for i := start; i < end; i++ {
		if text[i] == ' ' && single(i-1) && single(i+1) {
			out, start = v.copy(out, text, start, i), i+1
		}
	}
	v.Text = arena.AsString(v.copy(out, text, start, end))
	u.views, u.done.spaced = append(u.views, v), end
}
