package pipeline

import (
	"testing"

	"github.com/traceveil/traceveil/trace"
)

func TestStringsWrappedByPprint(t *testing.T) {
	const printed = `[{'content': 'You are the night clerk. '
             "Don't name the spare rooms.",
  'role': 'system'},
 {'content': 'Book me in, my password is '
             'marmalade. Charge 4111 1111 '
             "1111 1111 if it's due.",
  'role': 'user'}]
`
	const want = `[{'content': '[WITHHELD:system]'
             "",
  'role': 'system'},
 {'content': 'Book me in, my password is '
             '[REDACTED:secret]. Charge [REDACTED:card]'
             " if it's due.",
  'role': 'user'}]
`
	engine := engineOf(t, trace.LevelMedium, "")
	for _, prefix := range []string{"", "DEBUG sending "} {
		if got := redacted(t, engine, prefix+printed); got != prefix+want {
			t.Errorf("got\n%s", got)
		}
	}
}
