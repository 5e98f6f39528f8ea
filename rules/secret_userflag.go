package rules

import (
	"strings"

	"github.com/traceveil/traceveil/internal/ascii"
)

// findUserFlag finds the password in "-u ann:x", and in a "-p x" beside "-u ann", whatever the program.
func (s *scanner) findUserFlag(m mention) {
	text := s.text
	if at(text, m.start-1) != ' ' || !oneOf(at(text, m.end), " =") {
		return
	}
	user := readArgument(text, m.end+1)
	v, paired := user, false
	if n := strings.IndexByte(text[user.start:user.end], ':'); n >= 0 {
		v.start += n + 1
	} else if v, paired = passwordBeside(text, m.start-1, user.next); !paired {
		return
	}
	password := text[v.start:v.end]
	if isEvidentPassword(password) && (present(password)&upper != 0 || all(password, alnum) && mixed(password)) ||
		paired && isPlainPassword(password) && logsIn(text, m, text[user.start:user.end]) {
		s.report(ruleCommand, v.start, v.end)
	}
}

// passwordBeside reads the value of a -p that is the flag right after or before text[start:end].
func passwordBeside(text string, start, end int) (value, bool) {
	if !hasFold(text, end, " -p ") {
		end = skipBack(text, start, start-judged, visible) - len(" -p ")
	}
	if !hasFold(text, end, " -p ") {
		return value{}, false
	}
	return readArgument(text, end+len(" -p ")), true
}

var (
	hostFlags = []string{" -h ", " -H ", " --host", " --server", " --url", "://"}
	// otherP are the programs that take a user, and after -p a priority, a partition, a project or a database.
	otherP = newWordSet(`journalctl systemctl systemd-run sudo ps top docker podman compose squeue sacct sbatch srun scancel
		mysql mysqldump mariadb mariadb-dump mysqladmin mysqlcheck mysqlimport mysqlshow rabbitmqctl install mkdir`)
)

// logsIn reports whether the command that has the flag at m gives it an account to log in with.
// Any word may follow -u and -p, so it takes the long flag, a well-known account or a host.
func logsIn(text string, m mention, user string) bool {
	start := lineStart(text, m.start, m.start-longestValue)
	start += strings.LastIndexAny(text[start:m.start], ";|&") + 1
	for word := range strings.FieldsSeq(text[start:m.start]) {
		if otherP.has(word[strings.LastIndexAny(word, "/`\"'(")+1:]) {
			return false
		}
	}
	return is(at(user, 0), letter) && (m.end-m.start > len("-u") || !IsPersonalAccount(user) ||
		ascii.HasAnyPart(text[start:lineEnd(text, m.end, m.end+longestValue)], hostFlags...))
}
