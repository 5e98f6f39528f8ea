package format

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/logline"
)

// Styles of headings.
const (
	anyStyle = "?"  // it was in an earlier block
	ruled    = "==" // it stands between rules
)

// isBulleted reports whether a line starts with a picture that a writer would use, and not a console's for a tool or a speaker.
func isBulleted(line string) bool {
	pictures := line[:skipEmoji(line, 0)]
	return pictures != "" && !strings.ContainsAny(pictures, "🔧🛠🔨⚙🧰🤖👤💬")
}

// styleOf says how the heading on a line is set, and whether it is loose.
func styleOf(line string, isTitle, isFrame bool) (style string, loose bool) {
	switch {
	case isFrame && strings.HasSuffix(line[:logline.TrimDecoration(line)], "]"):
		return "[]", true
	case isFrame && skipEmoji(line, 0) > 0:
		return "💭", true
	case isFrame:
		return ruled, true
	case strings.HasPrefix(line, "=====") && strings.Contains(line, " Message "):
		return "Message", false
	case isTitle:
		name, _, _ := strings.Cut(line, " (")
		return line[:ascii.SpanUntil(line, ascii.Letter)], looseTitles[titleName(name)] != noRole
	case strings.HasPrefix(line, "Role: "):
		return "Role: ", true
	}
	name, _, _ := strings.Cut(line[logline.SkipDecoration(line, 0):], ":")
	return "", labelNamed(name).loose
}
