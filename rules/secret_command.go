package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
	"github.com/traceveil/traceveil/trace"
)

// A passwordFlag says how a program takes a password without calling it one.
type passwordFlag struct {
	flag     string // empty for an argument that is no flag
	attached bool   // the value must follow with no space
	after    string // the password is what follows one of these bytes in the value
	with     string // the flag takes a password only if this is near
}

var (
	mysqlFlags = []passwordFlag{{flag: "-p", attached: true}}
	webFlags   = []passwordFlag{
		{flag: "-u", after: ":"}, {flag: "-U", after: ":"}, {flag: "--user", after: ":"}, {flag: "--proxy-user", after: ":"},
		{flag: "-a", after: ":"}, {flag: "--auth", after: ":"}, {flag: "-b", after: "="}, {flag: "--cert", after: ":"},
	}
	archiveFlags = []passwordFlag{{flag: "-p", attached: true}, {flag: "-hp", attached: true}}
	sambaFlags   = []passwordFlag{{flag: "-U", after: "%"}}
	oracleFlags  = []passwordFlag{{after: "/"}}
	lowerP       = []passwordFlag{{flag: "-p"}}
	upperP       = []passwordFlag{{flag: "-P"}}
	lowerW       = []passwordFlag{{flag: "-w"}}
)

// commands has the programs whose passwords hide behind short flags.
var commands = map[string][]passwordFlag{
	"curl": webFlags, "http": webFlags, "https": webFlags, "xh": webFlags, "etcdctl": webFlags,
	"ssh-keygen":             {{flag: "-N"}, {flag: "-P"}},
	"ConvertTo-SecureString": {{flag: "-String"}, {}},
	"mysql":                  mysqlFlags, "mysqldump": mysqlFlags, "mariadb": mysqlFlags,
	"sshpass": lowerP, "mongo": lowerP, "mongosh": lowerP, "mongodump": lowerP, "mongorestore": lowerP,
	"mongoexport": lowerP, "mongoimport": lowerP, "cqlsh": lowerP, "cypher-shell": lowerP,
	"docker login": lowerP, "podman login": lowerP, "registry login": lowerP, "az login": lowerP, "oc login": lowerP,
	"sqlcmd": upperP, "bcp": upperP, "zip": upperP, "unzip": upperP, "ipmitool": upperP,
	"mosquitto_pub": upperP, "mosquitto_sub": upperP, //nolint:misspell // the program is spelled so
	"ldapsearch": lowerW, "ldapadd": lowerW, "ldapmodify": lowerW, "ldapwhoami": lowerW,
	"redis-cli": {{flag: "-a"}}, "valkey-cli": {{flag: "-a"}},
	"smbclient": sambaFlags, "rpcclient": sambaFlags, "smbcacls": sambaFlags,
	"7z": archiveFlags, "7za": archiveFlags, "7zr": archiveFlags, "7zz": archiveFlags, "rar": archiveFlags, "unrar": archiveFlags,
	"xfreerdp": {{flag: "/p:", attached: true}}, "cmdkey": {{flag: "/pass:", attached: true}}, "schtasks": {{flag: "/rp"}}, "signtool": {{flag: "/p"}},
	"psexec": lowerP, "rdesktop": lowerP, "twine": lowerP, "rabbitmqadmin": lowerP, "nerdctl login": lowerP, "buildah login": lowerP,
	"crane auth login": lowerP, "unlock-keychain": lowerP, "create-keychain": lowerP, "security import": upperP, "osql": upperP, "isql": upperP,
	"secret generic": {{flag: "--from-literal", after: "="}}, "gh secret set": {{flag: "-b"}},
	"kv put": {{after: "="}}, "secrets set": {{after: "="}}, "conan remote login": lowerP,
	"ab":       {{flag: "-A", after: ":"}},
	"lftp":     {{flag: "-u", after: ","}},
	"openssl":  {{flag: "-passin", after: ":"}, {flag: "-passout", after: ":"}, {flag: "-pass", after: ":"}, {flag: "-k"}, {flag: "-K"}},
	"snmpwalk": {{flag: "-c"}, {flag: "-A"}, {flag: "-X"}}, "snmpget": {{flag: "-c"}, {flag: "-A"}, {flag: "-X"}},
	"mariadb-dump": mysqlFlags, "mysqlimport": mysqlFlags, "mysqlcheck": mysqlFlags,
	"useradd": lowerP, "usermod": lowerP, "cf login": lowerP, "skopeo login": lowerP, "oras login": lowerP,
	"codecov": {{flag: "-t"}}, "nuget push": {{flag: "-k"}},
	"radius-server": {{flag: "key"}}, "tacacs-server": {{flag: "key"}}, "ACL SETUSER": {{flag: ">", attached: true}},
	"ldapdelete": lowerW, "add-generic-password": lowerW, "plink": {{flag: "-pw"}}, "pscp": {{flag: "-pw"}},
	"sqlplus": oracleFlags, "expdp": oracleFlags, "impdp": oracleFlags, "sqlldr": oracleFlags,
	"slappasswd": {{flag: "-s"}}, "ldappasswd": {{flag: "-w"}, {flag: "-s"}, {flag: "-a"}}, "caddy hash-password": {{flag: "--plaintext"}, {flag: "-p"}},
	"evil-winrm": lowerP, "gitlab-runner register": {{flag: "-r"}}, "mysqladmin": {{flag: "-p", attached: true}, {flag: "password"}},
	"beeline": lowerP, "stats auth": {{after: ":"}},
	"keyvault secret set": {{flag: "--value"}}, "ssm put-parameter": {{flag: "--value", with: "SecureString"}},
}

func commandNames() string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(commands)), maps.Keys(operandCommands))
	slices.Sort(names)
	// The words of a phrase are set apart where its text has a capital.
	return strings.ToLower(strings.Replace(strings.Join(names, ","), "To-SecureS", " To-Secure S", 1))
}

// findCommandPasswords reads the arguments of the program named at m.
func (s *scanner) findCommandPasswords(m mention) {
	text, name := s.text, s.text[m.start:m.end]
	if name == "SSHPASS" || hasFold(name, 0, "wpa") { // a variable that is spelled like its program
		s.findValue(mention{label{topic: aboutPassword}, m.start, m.end})
	}
	i := m.end + prefixAt(text, m.end, ".exe")
	if !is(at(text, i), blank|quote) {
		return
	}
	if before, ok := operandCommands[name]; ok {
		s.findOperandPassword(m, before)
		return
	}
	done := &s.done.command[swar.Count(strings.Contains(name, " "))]
	if m.end < *done {
		return
	}
	flags := commands[name]
	for limit := min(i+2048, len(text)); flags != nil; {
		// Arguments may be the items of a list, or go on after a backslash.
		start := skipAny(text, i, 64, " \t,\"'")
		if at(text, start) == '\\' && endsLine(text, start+1) {
			start = skipLineNumber(text, skip(text, start+1, start+12, space))
		}
		if start == i || start >= limit || !is(text[start], visible|wide) || oneOf(text[start], "|;&") {
			return
		}
		i = argumentEnd(text, start, limit)
		if is(text[start], alnum) && commands[text[start:i]] != nil {
			return // it gets its own turn
		}
		*done = i
		for _, f := range flags {
			if end := s.findFlagValue(f, start, i); end > 0 {
				if i = max(i, end); name == "sshpass" {
					return // the rest belongs to the program it runs
				}
			}
		}
	}
}

func argumentEnd(text string, start, limit int) int {
	end := skip(text, start, limit, visible|wide)
	for end > start+1 && oneOf(text[end-1], ",\"'") {
		end--
	}
	return end
}

// findFlagValue reports the password if text[start:end] is the flag f. It returns
// the end of the flag's value, or 0.
func (s *scanner) findFlagValue(f passwordFlag, start, end int) int {
	text, arg := s.text, s.text[start:end]
	i := start + len(f.flag)
	switch {
	case f.with != "" && arg == f.flag && !strings.Contains(window(text, start-longestValue, end+2*longestValue), f.with), f.after == "/" && !isOracleLogin(arg):
		return 0
	case f.after == ":" && len(arg) <= 6 && arg[0] == '-' && all(arg[1:], letter) && f.flag == "-u" && arg[len(arg)-1] == 'u':
		i = end // the last of several short flags
	case f.flag == "" && is(text[start-1], quote) && start < end-1:
		i--
	case f.flag == "" && f.after != "" && arg[0] == '-':
		return 0
	case !strings.HasPrefix(arg, f.flag), len(f.flag) > 2 && !f.attached && i < end && text[i] != '=', strings.EqualFold(f.flag, "-k") && i < end:
		return 0
	}
	if i == end && !f.attached {
		if is(at(text, i), quote) && at(text, i+1) == ',' {
			i += 2
		}
		i = skip(text, i, i+8, blank)
	}
	i = skipAny(text, i, swar.Count(len(f.flag) > 2), "=")
	v := readArgument(text, i)
	quoted := v.start > i
	if f.after != "" {
		v.start = min(v.start+trace.MarkerLength(text[v.start:]), v.end)
		n := strings.Index(text[v.start:v.end], f.after)
		if n < 0 || prefixAt(text, v.start, "env:", "file:", "${") > 0 && !strings.Contains(text[v.start:v.end], "}:") {
			return 0
		}
		if v.start += n + 1; v.start == v.end && isSecret(label{topic: aboutToken}, text[i:v.end-1], inline) { // a key given as the user
			v.start, v.end = i+swar.Count(quoted), v.end-1
		}
		if inner, ok := readQuoted(text, v.start); ok && !quoted {
			v = inner
		} else if n := strings.LastIndexByte(text[v.start:v.end], '@'); n >= 0 && f.after == "/" {
			v.end = v.start + n
		}
	}
	s.reportArgument(v)
	return v.next
}

// isOracleLogin tells ann/x and ann/x@db from a path.
func isOracleLogin(arg string) bool {
	login, _, _ := strings.Cut(arg, "@")
	user, password, _ := strings.Cut(login, "/")
	return user != "" && all(user, tokenByte) && len(password) >= 4 && !strings.ContainsAny(password, "/.")
}
