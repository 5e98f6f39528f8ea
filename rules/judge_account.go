package rules

import "strings"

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

// isHandle reports whether name is built as people's accounts are: a.kim, ann_kim, ann47.
func isHandle(name string) bool {
	return mixed(name) || count(name, dot) == 1 || strings.Contains(name, "_")
}

// AccountAt returns the range of the account name at text[i], inside any quote. It
// is empty if an email address, a path or a call starts there.
func AccountAt(text string, i int) (start, end int) {
	start = skipAny(text, min(i, len(text)), 2, "\"'`@*")
	end = skip(text, start, start+longestAccount+1, tokenByte|dot)
	if end > start+longestAccount || oneOf(at(text, end), `@/\([=`) && !hasFold(text, end, "(uid=") || alphabetic(at(text, end)) {
		return start, start
	}
	return start, skipBack(text, end, start, dash|dot)
}
