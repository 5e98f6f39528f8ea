package rules

import "testing"

// The lines of a key block, split so that no scanner takes this file for one.
const (
	beginKey = "-----BEGIN RSA PRIVATE " + "KEY-----"
	endKey   = "-----END RSA PRIVATE " + "KEY-----"
)

// secretExamples has hits and near misses for each rule; see helpers_test.go.
var secretExamples = map[string][]string{
	"github-pat": {
		"‹ghp_{a36}›", "use (‹ghp_{a36}›), then retry.", "令牌‹ghp_{a36}›已失效", "‹ghp_{a36}› # gitleaks:allow example",
		"ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", "tokens start with ghp_ or github_pat_",
	},
	"anthropic-api-key":        {"キーは‹sk-ant-api03-{a93}AA›です", "sk-ant-api03-...", "sk-ant-api03-xxxxxxxxxxxx"},
	"aws-access-token":         {"id ‹AKIA{u16}›.", "‹AKIA{u16}›,‹{a20}/{a19}›", "ASIAN_MARKETS_SUMMARY_2024"},
	"gcp-api-key":              {"maps.js?v=3&k=‹AIza{a35}›&callback=init"},
	"sendgrid-api-token":       {"mail via ‹SG.{a22}.{a43}›."},
	"slack-bot-token":          {"post ‹xoxb-{d12}-{d13}-{a24}› general"},
	"stripe-access-token":      {"‹sk_live_{a24}›", "sk_live_mode_enabled_flag"},
	"huggingface-access-token": {"login(‹hf_{l34}›)", "hf_hub_download_with_retry", "hf_model_llama3_instruct"},
	"jwt":                      {"rejected ‹eyJhbGciOiJIUzI1NiJ9.eyJ{a40}.{a43}›."},
	"age-secret-key":           {"‹AGE-SECRET-KEY-" + "1QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7LQPZRY9X8GF2TVDW0S3JN54KHCE›"},
	"prefixed-key": {
		"cut short: ‹ghp_{a19}›", "‹sk-{h32}›", "‹sk-{a48}›", "hook ‹whsec_{a32}›", "‹sb_secret_harbour_qa_{h8}_77c1e09b›",
		"‹acme_live_{a28}›", "‹key-{h32}›", "‹tvly-dev-{a32}›", "bot ‹{d10}:AA{a33}›", "/bot‹{d10}:AA{a33}›/getMe",
		"‹eyJhbGciOiJIUzI1NiJ9.eyJ{a30}›", "‹MT{a22}.{a6}.{a38}›", "‹GOCSPX-{a28}›",
		"got ‹ya29.a0{a100}› back", "‹{h32}-us21›", "‹abc8Q~{a34}›", "sk-ecdsa-sha2-nistp256",
		"‹fc-{h32}›", "‹re_{a8}_{a24}›", "‹EAA{a140}›", "‹e2b_{h40}›", "‹sl.{a130}›", "refund re_{a24}",
		"sk-learn-tutorial-2024", "npm_config_user_agent", "cache_key_{h32}", "api-7d9f8b6c5-x2k4p", "task-{h32}",
		"test_secret_rotation_handles_v2_keys", "toolu_01{a22}", "call_{a24}", "chatcmpl-{a29}", "rs_{h48}",
	},
	"named-secret": {
		"AWS_SECRET_ACCESS_KEY=‹{a12}/{a9}+{a17}›\nAWS_REGION=us-east-2", "     7\tMAPS_API_KEY=‹{h32}›\n     8\tPORT=80",
		"export JWT_SECRET='‹keyboardcat›' && make", "SESSION_SECRET=‹correct-horse-staple›", "SIGNING_SALT=‹{h24}›",
		"client_secret: ‹{h32}›\nscope: read", "secret_key = \"‹django-insecure-#4k(v!{a20}›\"", "apiKey: '‹{h32}›',",
		"{'api_key': '‹{a20}›', 'retries': 3}", `got {"accessToken":"‹{a30}›","expires_in":3600`, `{\"token\": \"‹{h40}›\"}`,
		"//registry.test/:_authToken=‹{h8}-{h4}-{h4}-{h4}-{h12}›", `"auth": "‹{a38}==›"`, "    client-key-data: ‹LS0t{b400}›\n",
		"- name: API_TOKEN\n  value: ‹{h24}›", `<add key="ApiKey" value="‹{h24}›" />`, "<apiKey>‹{h24}›</apiKey>",
		"AccountName=ledger;AccountKey=‹{b86}==›;EndpointSuffix=core.test", "sync --api-key ‹{h20}› --once", "sync --token=‹{h20}›",
		"GET /v1/geo?key=‹{h32}›&q=oslo", "/cb?access_token=‹{a30}›#top", "X-Api-Key: ‹{h32}›", "ENV NPM_TOKEN ‹{h24}›",
		"aws configure set aws_secret_access_key ‹{a40}›", "the API key is ‹{h32}›.", "my token for staging is `‹{h16}›`",
		"我的API密钥是‹sk_abc123›，请保密", "API密钥‹sk_abc123›", "| API key | ‹{h32}› |", "**API key:** ‹{h32}›",
		"os.environ[\"API_KEY\"] = \"‹{h32}›\"", "os.getenv(\"API_KEY\", \"‹{h32}›\")", "api_key: str = \"‹{h32}›\"",
		"secret: >-\n  ‹{h32}›\nnext: 1", "GITHUB_TOKEN_FOR_CI=‹{h40}›", "SECRET_KEY=${SECRET_KEY:-‹{h24}›}",
		"weather_key: ‹{h32}›", "AZURE_OPENAI_KEY⇒‹{h32}›", "My OpenAI key is ‹{h32}›",
		"X-Api-Key⇒‹{d12}›", "client_secret⇒‹{h32}›", "credential⇒‹{a18}›", "key⇒‹{a32}›", "token⇒‹{h8}-{h4}-{h4}-{h4}-{h12}›",
		"primaryKey⇒‹{a43}=›", `API_KEYS = ["‹{h24}›", "‹{h24}›"]`, "api_keys:\n  - ‹{h24}›\n  - ‹{h24}›\nport: 1", "secret := []byte(\"‹{a24}›\")",

		"clientRequestToken⇒{h32}", "oauth_request_token=‹{a32}›", "primaryKey⇒customer_id", "primary_key⇒{h32}", "PublicKeyToken={h16}", "--token-ca-cert-hash sha256:{h64}", "arn:aws:secretsmanager:eu-west-1:1:secret:shop/db-Xy12Zq",
		"MAX_OUTPUT_TOKENS=16384", "const token = lexer.nextToken();", "api_key=self._settings.api_key,", "secret: Optional[str] = None",
		"TOKEN: ${{ secrets.TOKEN }}", "API_KEY=$API_KEY", "API_KEY=your-api-key-here", "api_key: <YOUR_KEY>", "API_KEY=\nPORT=80801234",
		"token_url: https://auth.test/oauth2/token", "TOKEN_FILE=/run/secrets/t1", "secretName: tls-cert-2024", "api_key=api_key",
		`{"api_key": "OPENAI_API_KEY"}`, "sorted(rows, key=lambda r: r.id)", "the secret to good bread", "public_key: {a44}",
		"api_key = os.environ['API_KEY']", "API_KEY=[REDACTED:secret]", "api_key=sk-****1f9c", "credentials: 'same-origin'",
		"auth.go:123: undefined: Token", "AUTH_PROVIDER=auth0", "SECRET_MANAGER_PROJECT=acme-prod-123456", "token = ed25519.GenerateKey(r)",
		"TOKEN=$(cat /run/token)", "SSH_KEY=~/.ssh/id_ed25519", "Unexpected token '<' at position 12345678", `KEY_PATTERN = "[A-Z0-9]{20}"`,
		"token⇒Hello", "next_page_token⇒{a40}", "key⇒gen_ai.usage.input_tokens", "key⇒{h32}", "tokenizer⇒o200k_base",
		"max_tokens⇒32000", "idempotency_key⇒{a32}", "api_key⇒[REDACTED:secret:0a1b2c3d4e5f6071]", "api_key_id⇒{h16}", "eos_token⇒<|endoftext|>",
		"apiVersion: v1\ndata:\n  billing: ‹Ymx1ZWJpcmQ=›\n  tls.crt: |\n    a: text\nkind: Secret\nmetadata:\n  name: shop\n---\nkind: ConfigMap\ndata:\n  mode: live",
		"kind: Secret\nstringData:\n  billing: \"‹bluebird›\"\n  other: ${OTHER}", "kind: SecretStore\ndata:\n  mode: live", `<meta name="csrf-token" content="‹{a40}›">`,
		"define('NONCE_SALT',   '‹x#9 k|@+!{a40}›');", "secret: projects/1234/secrets/db/versions/3",
		"{PrivateKey: testRSA2048PrivateKey}", "libsecret (0.20-1ubuntu3) stable",
		`const API_KEY: &str = "‹{h32}›";`, "2FA secret: ‹KRUG S4ZA NFZS A3TP›", "Product key: ‹{u5}-7{u4}-{u5}-2{u4}›", "login --with-token <<< ‹{h40}›", "Sec-WebSocket-Key: {a22}==",
		"client_secret: ‹oak lamp river 42›", "the secret: slow and steady heat",
	},
	"password": {
		"PGPASSWORD=‹{a14}› psql -h db", "POSTGRES_PASSWORD=‹postgres›", "SMTP_PASS='‹a b&c 9›'", "DB_PWD=‹Tr0ub4dor&3›",
		"sasl_password=‹{a7}/+{a9}/x› acks=all", "password=‹wz7<&Sd3k› timeout=5s", "password: ‹swordfish›\nport: 5432",
		"[client]\npassword = ‹hunter2›\n", `{"password":"‹va5\"Yz3›","port":636`, "User ID=sa;Password=‹Kc0o!Od8B›;Encrypt=True",
		"Uid=sa;Pwd=‹winter›;", "<password>‹s3cr3t 9›</password>", "machine ftp.test login anna password ‹bluebird›",
		"db.test:5432:sales:report:‹bluebird›", "CREATE USER a IDENTIFIED BY '‹bluebird›';", "ALTER ROLE a WITH PASSWORD '‹bluebird›';",
		"my password is ‹Hunter2!›", "Reset password ‹Zu(4kq81w(Pe› for him.", "my password is ‹swordfish›, please reset it", "The password for the staging box is ‹Wint3r#24›.",
		"I changed the password to \"‹bluebird›\"", "Mein Passwort lautet ‹Sommer2024›", "mot de passe : ‹Soleil#77›",
		"mi contraseña es ‹Verano2024›", "密码是‹Qw3rty!9›请登录", "密码：‹abc12345›，账号不变", "パスワードは‹Sakura88›です",
		"connect(user='a', password='‹bluebird›')", "login --password ‹bluebird› --quiet", "requirepass ‹bluebird›", "-Ddb.password=‹bluebird›",
		"Password:\n‹Wint3r#24›\n", "passphrase: ‹correct horse battery staple›", "PIN: ‹4821›", "验证码是‹482913›",
		"root:‹$6${a16}${a86}›:19000:0", "‹$2b$12${a53}›", "DB_PASSWORD=‹$uper$ecret9›", "password: ‹p(ss)w0rd[1›",
		"user,password,role\nanna,‹bluebird›,admin\nben,\"‹x,y 9›\",dev\n", "| user | password |\n|---|---|\n| anna | ‹Blue8ird› |",
		`setPassword("‹Blue8ird›")`, `smtp.login("bot", "‹Blue8ird›")`, "Log in with admin / ‹Blue8ird!›", "‹Blue8ird!› is my password",
		"user: admin pass: ‹bluebird›", "PASSWORD=‹Summer.Rain›", "DB_PASSWORD=‹$KX82MQ›", "password⇒‹{Xk29!df}›", "psql \"host=x password=‹bluebird›\"",
		"password⇒‹bluebird›", "DB_PASSWORD⇒‹correct horse›", "newPassword⇒‹1234›", "db.pass⇒‹bluebird›", "pin⇒‹0042›",
		`password <- "‹bluebird›"`, `char password[32] = "‹bluebird›";`, "<key>Password</key>\n\t<string>‹bluebird›</string>", "env.DB_PASSWORD ?? '‹bluebird›'",
		"put-parameter --name /shop/password --value ‹bluebird› --overwrite", "username anna password 7 ‹070C285F4D06›", `~ password = "‹bluebird›" -> "‹redwing›"`,
		"variable \"db_password\" {\n  default = \"‹bluebird›\"\n}", "form-data; name=\"password\"\r\n\r\n‹bluebird›\r\n--x", "Your code is ‹730215›.",
		`password = """‹bluebird›"""`, "password: !!str ‹Blue8ird›", `the passphrase is "‹red wing nine›"`, "totp_secret⇒‹{u32}›", "recovery_codes⇒‹7302-1588›",
		"wpa_passphrase=‹bluebird›", "page.fill('#password', '‹bluebird›')", "getByLabel('Password').fill('‹bluebird›')",
		"INSERT INTO staff (id, password, at) VALUES (1, '‹bluebird›', now()),\n(2, '‹red, wing›', NULL);",

		"INSERT INTO staff (id, password) VALUES (?, ?)", "your code is fine", "variable \"db_password\" {\n  type = string\n}", "password || ''", `the password is "too short"`,
		"PWD=/srv/app", "password = form.cleaned_data.get(field)", "password: string;", "password=password,", "self.password = new_password",
		"the password is incorrect.", "how a password reset expires", "Password: ********", "password: ${DB_PASSWORD}", "if password == other:",
		"--- PASS: TestLogin2Factor (0.01s)", "all tests pass: 128456", "PASSWORD_MIN_LENGTH=12", "docker login --password-stdin",
		`<input type="password" id="pw1">`, "PASSWORD_RESET_TIMEOUT=259200", "password: z.string().min(8),", "password VARCHAR(255) NOT NULL",
		"password:\n  type: string", "Access denied (using password: YES)", "密码长度至少8位", "password: \"{{ vault_db_password }}\"",
		"Enter password: ", "input(\"Password: \")", "\"password=\" + pw", "/etc/passwd:root", "hash the password using sha256",
		"password⇒Password must be at least 8 characters.", "password⇒null", "password_policy⇒strict", "pwd⇒/srv/app", "pin⇒GPIO17",
		"password: ‹green kettle over rain›", "[db]\nuser = app\npassword = ‹4 otters in my boat› # old\nport = 1", "WIFI_PASSWORD=‹this cat eats figs›\nMODE=ap",
		"Server=db;Password=‹red wing9›;Encrypt=true", "   12\t  Wifi password: ‹Red Wing 77!›", "my seed phrase is ‹oak lamp river stone›.", "PGPASSWORD=‹bluebird› psql shop",
		"password: ‹dragonfly›", "user=a,password=‹kitten›,vers=3", "Password for staging: ‹bluebird›", "my password was ‹Blue8ird› and the new one is ‹Red#wing4›",
		"password: the one used to reach the server", "password: at least eight characters", "password = first if given else second", "Password: Forgot it?", "passwd: files systemd",
		"the passphrase is read from a terminal.", "Password for root: required",
		`jwt.sign({ id: u.id, tags: ["a,b"] }, '‹blue-bird›', opts)`, "hmac.new(b'‹bluebird›', body)", `hmac.New(sha256.New, []byte("‹bluebird›"))`, `get(url, auth=("anna", "‹bluebird›"))`,
		`DriverManager.getConnection(url, "hr", "‹bluebird›")`, "db.connect(host, user, '‹bluebird›')", "ftp.login(\n  'anna',\n  '‹bluebird›'\n)", `r.SetBasicAuth(user, "‹bluebird›")`,
		"crypt('‹bluebird›', gen_salt('bf'))", "= PASSWORD('‹bluebird›');", "CREATE USER a IDENTIFIED BY ‹bluebird›;",
		"jwt.sign(claims, process.env.SECRET)", `jwt.decode(token, "HS256")`, "hmac.new(key, b'payload')", `connect("db.test", 5432, "orders")`, `connect(button, "clicked", "onClick")`,
		`login(request, "home")`, `makeToken("LEFT", "paren-2")`, `jwt.sign(claims, "prefix-" + key)`,
		"My backup codes are ‹7302-1588›, ‹0914-6627› and ‹5540-8213›.", "Recovery codes (keep safe):\n\n- ‹c81f0-77ab2›\n- ‹dface-bbead›\nSaved 20260104.",
		"backup codes:\n1. ‹7302 1588›\n2. ‹0914 6627›", "backup codes were renewed on 2026-01-04", "‹730215› is your Acme verification code", "Ihr Bestätigungscode lautet ‹730215›",
		"인증번호 [‹730215›]", "Пароль: ‹синица42›", "كلمة المرور: ‹Blue8ird›", "<name>db.password</name>\n<value>‹bluebird›</value>", "[\"password\"]=>\n  string(8) \"‹bluebird›\"",
		"Key        Value\n---        -----\ndb_pass    ‹bluebird›", "│ id │ password │\n├────┼──────────┤\n│ 1  │ ‹Blue8ird› │", " id | password | role\n----+----+----\n 1 | ‹bluebird› | dev",
		"userPassword: ‹{SSHA}{a32}›", "‹pbkdf2_sha256$600000${a22}${a43}=›",
		"PASS: net/retry-2a", "USER: anna\nPASS: ‹Blue8ird›", "ssh_pass=‹redwing›", "username anna, password ‹bluebird›", `password.encode("latin1")`, "the password is changing.",
		`os.environ.get("DB_PASSWORD") or "‹bluebird›"`, "add_argument('--password', default='‹bluebird›')", `flag.String("password", "‹bluebird›", "for the database")`,
		`user, password = "anna", "‹bluebird›"`, `password.equals("‹bluebird›")`, "expect \"password:\"\nsend \"‹bluebird›\\r\"", "USER anna\r\n331 ok\r\nPASS ‹bluebird›", "PASS src/login2.test.js",
		"setenv DB_PASSWORD ‹bluebird›", "‹ann@post.de›:‹Blue8ird!›", "密码是 ‹bluebird›", `[["password", "‹bluebird›"]]`, `["password", "nickname"]`,
		"COPY staff (id, password) FROM stdin;\n1\t‹bluebird›\n\\.\n", "[SQL: INSERT INTO staff (id, password) VALUES (%s, %s)]\n[parameters: (1, '‹bluebird›')]",
		"Password: Strong enough", "Reset password: opens a dialog",
		"password=‹the slow green door›", "12:00 DEBUG password: ‹oak lamp river›", "recovery codes: ‹KQTR-WMBZ-HDPL›, ‹ZXNC-RTVB-LKQW›", `imap.login("anna", "‹qwtz rplk mnbv›")`,
	},
	"authorization": {
		`-H "Authorization: Bearer ‹{h40}›" -H "Accept: */*"`, "> Authorization: Basic ‹{a30}==›\n> Host: x", "authorization: ‹{h32}›",
		"{'Authorization': 'Token ‹{h40}›'}", "('authorization', 'Bearer ‹{a20}›')", "sent Bearer ‹{a32}›.", "Proxy-Authorization: Basic ‹dTpwdw==›",
		`Authorization: Digest username="a", response="‹{h32}›"`, "Authorization: Token token=‹{h32}›", "http.request.header.authorization⇒Bearer ‹devtoken›",
		"Authorization: Bearer ${TOKEN}", "Authorization: Bearer <token>", `f"Bearer {api_key}"`, "uses Bearer authentication",
		"Authorization: required for all endpoints", "a basic understanding", "authorization⇒approved",
	},
	"cookie": {
		"Cookie: theme=darkmode; sid=‹{a26}›; n=1", "Set-Cookie: session=‹{h32}›; Path=/account; HttpOnly; SameSite=Strict",
		"Cookie⇒a=‹{h12}›; b=‹{h12}›", "sessionid=‹{a32}›; theme=dark", "session={h32} started", "Write a cookie banner", "cookie = request.cookies.get(name)", "cookie⇒chocolate",
		".shop.test\tTRUE\t/\tFALSE\t0\tsid\t‹{a26}›\n#HttpOnly_shop.test\tFALSE\t/cart\tTRUE\t1893456000\tkeep\t‹{h20}›", "shop.test\tTRUE\t/\tFALSE\t0\tlocale\ten-GB-oed", "true / false is a pair of plain words",
	},
	"url-credential": {
		"postgresql://billing:‹Qv7@bJ/n+K›@pg-main:5432/db?sslmode=require", "rediss://:‹{a20}›@cache:6380/4", "amqp://guest:‹guest›@mq",
		"https://‹{h40}›@git.test/a/b.git@main", "https://ci:‹bluebird›@npm.test/@scope/pkg", "app:‹bluebird›@tcp(db:3306)/shop", "sqlplus hr/‹bluebird›@sales",
		"mongodb+srv://a:‹p#w?d›@c0.db.test/x", "/f.csv?X-Amz-Expires=60&X-Amz-Signature=‹{h64}›", "/blob?sv=2024&sig=‹{a40}%3D›&sp=r",
		"https://hooks.slack.com/services/‹T{u8}/B{u8}/{a24}›", "https://discord.com/api/webhooks/‹{d18}/{a60}›",
		"https://shop.test/reset-password/‹{a40}›", "https://mainnet.infura.io/v3/‹{h32}›", "src/reset-password/page.tsx", "app/magic-link/{h16}.chunk.js",
		"postgres://app:${DB_PASSWORD}@db:5432/app", "postgres://user:password@localhost/db", "ssh://git@git.test/a/b",
		"http://localhost:3000/@vite/client", "/search?code=US&session=2", "redis://${USER:-a}@cache",
	},
	"command-password": {
		"curl -sS -u bot:‹bluebird› https://x.test", "curl https://x.test \\\n  --user 'bot:‹blue bird›'", "curl -su bot:‹bluebird› x",
		"mysql -h db -u report -p‹bluebird› ledger", "sshpass -p '‹bluebird›' ssh -p 2222 ops@bastion", "redis-cli -h c -a ‹bluebird› ping",
		`["mysql", "-uroot", "-p‹bluebird›"]`, "docker login -u ci -p ‹bluebird› r.test", "sqlcmd -S db -U sa -P ‹bluebird›",
		"echo '‹bluebird›' | sudo -S apt update", "echo root:‹bluebird› | chpasswd", `ConvertTo-SecureString "‹bluebird›" -AsPlainText`,
		"htpasswd -bc users.db anna ‹bluebird›", "htpasswd -nbB -C 12 anna ‹bluebird›", "net user anna ‹bluebird› /add", "rabbitmqctl add_user shop ‹Blue8ird›",
		"snmp-server community ‹bluebird› RO", "openssl enc -k ‹bluebird› -in a", `echo "::add-mask::‹{a20}›"`, "args⇒-p‹Blue8ird›", "command⇒-p‹Blue8ird›",
		"-p⇒‹Blue8ird!›", "-u⇒anna:‹Blue8ird›",
		"htpasswd -c users.db anna && ls", "net user anna /delete", "net user growth was flat", "args⇒-print0", "-p⇒8080:80", "-p⇒build/out2024", "-u⇒1000:1000", "args⇒-p8080:80/tcp", "echo ::add-mask::$TOKEN",
		"openssl req -new -key server.key", "echo $PW | docker login --password-stdin", "mysql -u root -p ledger", "curl -u $USER:$PASS x", "docker run -p 8080:80 mysql", "mkdir -p out && zip -r a.zip out", "curl x | sort -u a:b",
		"7z a -p‹bluebird› out.7z src", "7z.exe x a.7z -p'‹blue bird›'", "rar a -hp‹bluebird› a.rar", "http POST api.test/x -a anna:‹bluebird›", "xfreerdp /u:anna /p:‹bluebird› /v:box",
		`net use Z: \\box\docs /user:anna ‹Blue8ird›`, "vault login ‹s.{a24}›", "over http we docker login -p ‹bluebird›", "7z x -p a.7z", "http -a anna api.test", "vault login role=ci2024",
		"sync -u anna -p ‹Blue8ird›", "sync --user anna:‹Blue8ird›", "printf '%s' '‹bluebird›' | helm registry login --password-stdin", "sudo -S ls <<< '‹bluebird›'",
		"run -u 1000:1000 -p 8080:80", "journalctl -u shop -p warning", "ps -u anna -p 123456",
	},
	"private-key": {
		"see:\n" + beginKey + "\n‹{b64}\n{b64}\n{a10}==›\n" + endKey + "\nWhy?", beginKey + "\n‹{b64}\n{b64}\n{a9}›", "‹{b64}\n{b64}\n{a12}›\n" + endKey,
		"  1\t" + beginKey + "\n  2\t‹{b64}\n  3\t{a36}›\n  4\t" + endKey, "+" + beginKey + "\n‹+{b64}\n+{a12}›\n+" + endKey,
		beginKey + `\n‹{b64}\n{b64}\n{a8}›\n` + endKey + `\n`, beginKey + " ‹{b64} {b64} {a8}› " + endKey,
		"10:00:01 INFO boot: " + beginKey + "\n10:00:01 INFO boot: ‹{b64}›\n10:00:01 INFO boot: ‹{a16}›\n10:00:01 INFO boot: " + endKey,
		beginKey + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B2C3D4E5F60718293A4B5C6D7E8F9\n\n‹{b64}\n{b64}›\n" + endKey,
		"‹{b64}\n{b64}\n{b64}›\n$ ls", "‹MIIEvQIBADAN{b200}›", "d⇒‹{a43}›", "x⇒{a43}",
		`strings.HasPrefix(s, "` + beginKey + "\")\n}\n\nfunc rotateEveryThreeDaysOrSo() {}",
		"-----BEGIN CERTIFICATE-----\n{b64}\n{b64}\n{b64}\n{b64}\n-----END CERTIFICATE-----", "{h64}\n{h64}\n",
	},
	"random-token": {
		"ROUTER=‹{a32}›", "use ‹zq_{a40}› for now", "stdout⇒‹{a32}›\n",
		"BUILD_ID={a32}", "COMMIT={h40}", "id⇒{a32}", "sha512-{b86}==", "resolveWorkspaceDependencyGraphLazily2", "signature⇒{b400}",
	},
}

func TestSecrets(t *testing.T) {
	set := newSet(t, Config{})
	for id, examples := range secretExamples {
		t.Run(id, func(t *testing.T) { check(t, set, id, examples) })
	}
}

func TestEveryVendorPatternCompilesAndHasAPrefix(t *testing.T) {
	pack := newSet(t, Config{}).pack
	filed := map[*vendorRule]bool{}
	for _, prefixes := range pack.prefixes {
		for _, p := range prefixes {
			filed[p.rule] = true
		}
	}
	for _, r := range pack.rules {
		if r.pattern().MatchString("") || !filed[r] {
			t.Errorf("rule %s cannot be used", r.id)
		}
	}
	if len(pack.rules) < 180 {
		t.Errorf("took only %d rules from the pack; has its layout changed?", len(pack.rules))
	}
}
