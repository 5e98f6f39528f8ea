package main

import (
	"strings"
	"testing"
)

func TestGatewayNamesMistakes(t *testing.T) {
	inNewFolder(t, map[string]string{
		"key.yaml":    "gateway:\n  aprove: [send_money]\n",
		"action.yaml": "gateway:\n  output: {email: remove}\n",
		"policy.yaml": "gateway:\n  policy: [mine.rego]\n",
		"mine.rego":   "package mine\n",
	})
	const start = "gateway --console off --upstream http://upstream.invalid "
	for line, want := range map[string]string{
		"gateway": "--upstream is needed",
		"gateway --console off --upstream upstream.invalid": "must look like https://",
		start + "--config key.yaml":                         `key.yaml:2: unknown setting "aprove"`,
		start + "--config action.yaml":                      `action.yaml:2: unknown action "remove"`,
		start + "--config policy.yaml":                      "the package must be traceveil.custom",
		start + "--auth-token short":                        "fewer than 16 characters",
		start + "--listen 0.0.0.0:0":                        "can be reached from other machines",
	} {
		if code, _, stderr := invoke(t, "", line); code != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d: %s", line, code, stderr)
		}
	}
}
