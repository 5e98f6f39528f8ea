package rules

import (
	"slices"
	"strings"

	"github.com/traceveil/traceveil/internal/swar"
)

var (
	// sharedAccounts belong to nobody in particular.
	sharedAccounts = newWordSet(`sa user users username name me you runner runneradmin ubuntu debian ec2-user admin
		administrator root node app appuser shared public default guest all vscode codespace jovyan linuxbrew www-data
		git docker vagrant jenkins circleci sandbox agent claude openhands postgres airflow gitlab-runner
		travis vsts jupyter nodejs nonroot gitpod azureuser sagemaker-user sandboxuser myuser testuser www ftp foo`)

	// serviceMarks show, as any part of its name, that an account serves a program.
	serviceMarks = newWordSet(`svc service srv server bot daemon systemd exporter runner agent worker etl batch cron proxy`)

	// serviceWords make up the names of accounts that serve a program or a role.
	serviceWords = newWordSet(`mysql redis mongodb nginx apache httpd www web nobody bin sys adm syslog deploy deployer dev developer
		devops ops ci build builder buildkite test tester operator system staff wheel owner group pi kali centos
		fedora alpine azureuser core spark hadoop kafka elasticsearch grafana prometheus tomcat oracle backup
		nonroot python coder codex gitpod workspace anonymous testuser myuser dbuser superuser user app api db sql
		job mail monitor monitoring messagebus sshd ftp sftp ntp chrony postfix dovecot haproxy caddy traefik envoy
		rabbitmq clickhouse cassandra zookeeper memcache memcached mongod mariadb mssql influxdb telegraf opensearch
		kibana logstash solr minio etcd consul vault nomad zabbix nagios splunk datadog loki keycloak gitlab github
		gitea ansible puppet terraform hdfs yarn hive ollama polkitd tss lp uucp lxd libvirt qemu snap nixbld
		bitnami
		pgbouncer nexus sonarqube celery gunicorn uwsgi supervisor unbound bind dnsmasq squid varnish couchdb flink trino nifi`)
)

const longestAccount = 40

// IsPersonalAccount reports whether an account of this name could be one person's,
// unlike root, svc_billing or $USER.
func IsPersonalAccount(name string) bool {
	if len(name) < 2 || !is(name[0], letter) || sharedAccounts.has(name) {
		return false
	}
	own := false // some part could be a person's name
	for i := 0; i < len(name); i++ {
		part := name[i:skipAll(name, i, letter)]
		if serviceMarks.has(part) {
			return false
		}
		own = own || !serviceWords.has(part) && (len(part) > 2 || i == 0)
		i += len(part)
	}
	return own && !isPlaceholder(name)
}

func accountEnd(text string, start int) int {
	return skip(text, start, start+longestAccount, tokenByte|dot)
}

var (
	serviceGroups  = newWordSet(`adm nogroup nobody daemon`)
	serviceFolders = []string{"/var/lib/", "/var/log/", "/var/cache/", "/var/spool/", "/run/", "/etc/", "/opt/", "/srv/"}
	serviceFiles   = []string{".log", ".pid", ".sock", ".conf", ".service", ".db"}
)

// namesProgram reports whether the owner at text[start:end] of a listed file shares
// its name with a program's folder or file nearby.
func namesProgram(text string, start, end int) bool {
	near, name := window(text, start-512, end+512), text[start:end]
	for i := 0; ; {
		n := strings.Index(near[i:], name)
		if n < 0 {
			return false
		}
		i += n + len(name)
		if before := near[:i-len(name)]; prefixAt(near, i, serviceFiles...) > 0 ||
			at(before, len(before)-1) == '/' && slices.ContainsFunc(serviceFolders, func(f string) bool { return strings.HasSuffix(before, f) }) {
			return true
		}
	}
}

// findFileOwner reads a line of ls -l, given the start of its mode. The group goes
// too if it has the owner's name.
func (s *scanner) findFileOwner(m mention) {
	text := s.text
	mode := m.start - swar.Count(text[m.start] == 'r')
	if is(at(text, mode-1), tokenByte) || skipAny(text, mode, 10, "-dlrwxsStT") != mode+10 {
		return
	}
	links := skipAny(text, mode+10, 8, "@+. ")
	start := skipAny(text, skip(text, links, links+6, digit), 8, " ")
	end := accountEnd(text, start)
	if !is(at(text, links), digit) || at(text, end) != ' ' || end == start {
		return
	}
	group := skip(text, end, end+32, blank)
	groupName := text[group:accountEnd(text, group)]
	if name := text[start:end]; name != s.owner {
		s.owner = name
		s.ownerIsPerson = IsPersonalAccount(name) && !serviceGroups.has(groupName) && !namesProgram(text, start, end)
	}
	if !s.ownerIsPerson {
		return
	}
	s.report(ruleUsername, start, end)
	if groupName == text[start:end] {
		s.report(ruleUsername, group, group+end-start)
	}
}

// findPromptUser finds the name in the default prompts of bash and zsh, given the
// '@': "ann@box:~$", "[ann@box src]$" and "ann@box src %".
func (s *scanner) findPromptUser(i int) {
	text := s.text
	start, host := skipBack(text, i, i-32, tokenByte|dot), skip(text, i+1, i+64, tokenByte)
	if host == i+1 || !oneOf(at(text, host), ": ") || !IsPersonalAccount(text[start:i]) {
		return
	}
	end := skip(text, host+1, host+128, visible|wide)
	prompt := at(text, end-1) == '$' || at(text, end-1) == '#'
	if text[host] == ':' {
		prompt = prompt && oneOf(at(text, host+1), "~/")
	} else {
		prompt = prompt && at(text, end-2) == ']' || hasFold(text, end, " %") || hasFold(text, host, " mingw")
	}
	if prompt {
		s.report(ruleUsername, start, i)
	}
}

// findUserID finds the name in "uid=1000(ann) gid=1000(ann) groups=1000(ann)", and in LDAP's "uid=ann,ou=people".
func (s *scanner) findUserID(m mention) {
	if end := accountEnd(s.text, m.end); prefixAt(s.text, end, ",ou=", ",cn=", ",dc=") > 0 {
		s.reportAccount(m.end, end)
	}
	open := skip(s.text, m.end, m.end+10, digit)
	end := accountEnd(s.text, open+1)
	system := open-m.end < 4 && decimal(s.text[m.end:open]) < 500 || hasFold(s.text, m.end, "99") && open-m.end == 3
	if m.start < s.done.userID || system || at(s.text, open) != '(' || at(s.text, end) != ')' || !IsPersonalAccount(s.text[open+1:end]) {
		return
	}
	name, line := s.text[open:end+1], s.text[:lineEnd(s.text, end, end+longestValue)]
	s.done.userID = len(line)
	for n := 0; n >= 0; n = strings.Index(line[open:], name) {
		open += n + len(name)
		s.report(ruleUsername, open-len(name)+1, open-1)
	}
}

// findHomeUserAgain finds the name from a home folder where it stands as USER=ann,
// or alone on a line. Elsewhere it may be an ordinary word.
func (s *scanner) findHomeUserAgain() {
	text, name := s.text, s.homeUser
	for end := 0; ; {
		n := strings.Index(text[end:], name)
		if n < 0 {
			return
		}
		start := end + n
		end = start + len(name)
		introduced := start == 0 || text[start-1] == '\n' || prefixAt(text, start-len("user="), "user=", "name=") > 0
		if introduced && endsLine(text, end) {
			s.report(ruleUsername, start, end)
		}
	}
}
