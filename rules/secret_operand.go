package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

// operandCommands has the programs that take a password by its place: the number of
// arguments, flags aside, that come before it.
var operandCommands = map[string]int{
	"htpasswd": 2, "net user": 1, "rabbitmqctl add_user": 1, "rabbitmqctl change_password": 1,
	"mc alias set": 3, "snmp-server community": 0, "net use": 2, "vault login": 0, "wandb login": 0, "operator unseal": 0,
	"cargo login": 0, "cloudflared service install": 0, "rocommunity": 0, "rwcommunity": 0, "wpa_passphrase": 1,
	"key-string": 0, "message-digest-key": 2, "slmgr": 0, "set-initial-password": 0, "reset-admin-password": 0,
	"AUTHENTICATE PLAIN": 0, "rclone obscure": 0, "openssl passwd": 0, "mc admin user add": 2, "-setairportnetwork": 2, "NickServ IDENTIFY": 0,
	"mkpasswd": 0, "mosquitto_passwd": 2, "dscl . -passwd": 1, "samba-tool user create": 1,
}

// findOperandPassword reads the arguments of such a program.
func (s *scanner) findOperandPassword(m mention, before int) {
	text := s.text
	// htpasswd prompts unless it has -b, and takes no file if it has -n.
	htpasswd, batch := text[m.start:m.end] == "htpasswd", false
	terse := before > 0 // nothing so far reads as a sentence about the program
	for i, n := m.end, 0; at(text, i) == ' ' && n < 8; n++ {
		v := readArgument(text, skip(text, i, i+8, blank))
		arg := text[v.start:v.end]
		switch i = v.next; {
		case arg == "" || v.next == v.end && oneOf(arg[0], "|;&<>#"):
			return
		case arg[0] == '-':
			batch = batch || htpasswd && strings.Contains(arg, "b")
			before -= swar.Count(htpasswd && strings.Contains(arg, "n")) - swar.Count(htpasswd && strings.HasSuffix(arg, "C") || arg == "-salt" || arg == "-in" ||
				arg == "-m" && text[m.start:m.end] == "mkpasswd")
		case arg[0] == '/' && (text[m.start:m.end] == "net use" || arg == "/ipk"):
		case before > 0:
			before, terse = before-1, terse && !functionWords.has(arg) && !isPredicate(arg)
		default:
			// A plain word may be prose about the program, unless flags or the end of the command show otherwise.
			sure := batch || v.next > v.end || hasFold(text, i, " /") || hasFold(text, i, " ro") || hasFold(text, i, " rw") ||
				hasFoldBefore(text, m.end, "-password") && endsLine(text, i) || terse && endsCommand(text, i) && isPlainPassword(arg)
			if htpasswd == batch && arg[0] != '/' && !startsPair(arg, 0) && (sure || looksLikePassword(arg)) {
				s.reportArgument(v)
			}
			return
		}
	}
}

var argumentFields = newWordSet(`command cmd args argv arguments`)

// findLonePassword reads one item of a list of arguments: "-pSECRET", or what follows
// "-p" or "-u", which is then its field. The program is not in sight, so the value
// must look the part.
func (s *scanner) findLonePassword() {
	var v string
	switch {
	case strings.HasPrefix(s.text, "-p") && argumentFields.has(lastWord(s.field)):
		v = s.text[len("-p"):]
	case s.field == "-u", s.field == "--user":
		_, v, _ = strings.Cut(s.text, ":")
	case s.field == "-p" && (random(s.text) || strings.ContainsAny(s.text, "!#%&")):
		v = s.text
	default:
		return
	}
	if isEvidentPassword(v) {
		s.report(ruleCommand, len(s.text)-len(v), len(s.text))
	}
}

// findMaskedValue finds what a CI job asks to have hidden from its log.
func (s *scanner) findMaskedValue(m mention) {
	s.reportArgument(value{start: m.end, end: unquotedEnd(s.text, m.end, m.end, false)})
}

// findEchoedPassword finds what is piped to a program that reads a password.
func (s *scanner) findEchoedPassword(m mention) {
	if s.text[m.end-1] == 's' {
		return // sudo -s opens a shell; only sudo -S reads
	}
	if n := strings.Index(s.text[m.end:lineEnd(s.text, m.end, m.end+96)], "<<< "); n >= 0 {
		s.reportArgument(readArgument(s.text, m.end+n+len("<<< ")))
		return
	}
	if v, ok := echoed(s.text, m.start); ok {
		if hasFold(s.text, m.start, "chpasswd") {
			v.start += strings.IndexByte(s.text[v.start:v.end], ':') + 1
		}
		s.reportArgument(v)
	}
}

// echoed returns the text that the line before i prints into a pipe or a file.
func echoed(text string, i int) (value, bool) {
	if near := window(text, i-longestValue, i); !strings.Contains(near, "echo ") && !strings.Contains(near, "printf ") {
		return value{}, false
	}
	from := lineStart(text, i, i-longestValue)
	n := max(strings.LastIndex(text[from:i], "echo "), strings.LastIndex(text[from:i], "printf "))
	if n < 0 {
		return value{}, false
	}
	i = skipAll(text, from+n, lower) + 1
	v := readArgument(text, i+prefixAt(text, i, "-n ", "-e ", "-ne ", "-en ", "'%s' ", `"%s" `, "%s "))
	return v, oneOf(at(text, skipAny(text, v.next, 1, " ")), "|>")
}
