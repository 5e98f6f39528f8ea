package rules

import "testing"

// personalExamples has hits and near misses for each rule; see helpers_test.go.
var personalExamples = map[string][]string{
	"email": {
		"‹a@b.co›", "Ann <‹ann.lee+tag@mail.example.org›>.", "邮箱‹li.wei88@post.cn›改好后", "to='‹o'brien@post.ie›'", "‹josé.garcía@correo.es›",
		"/customers/‹ann@post.de›/orders", "mailto:‹ann@post.de›?subject=x", "‹ann@post.de›,‹bo@post.se›", `line\n‹ann@post.de›`, "‹ANN@POST.DE›",
		"https://x.test/find?email=‹ann@post.de›&page=2", "‹6174829035@sms.post.net›;", "b'‹ann@post.de›'",
		"‹ann@post.de›.Then", "‹li@163.com›", "pkg@1.2.3-beta.rc", "logo@2x.png", "@scope/pkg@5.59.13", "git@github.com:a/b.git", "ops@bastion", "+@pytest.mark.skip", "x@self.weight", "getty@tty1.service",
		"mail ‹li [at] post [dot] de› now", "‹li.wei(at)post.co.uk›.", "‹li dot wei at post dot com›", "look at example dot com", "hosted at post dot de", "xs[at].to_list", "the dot product",
		"actions/checkout@v4.1", "image@sha256:0c74", "a @ b.T",
		"Committer: GitHub <noreply@github.com>", "‹204816+akim@users.noreply.github.com›", "‹noreply@annkim.de›", "‹ann.noreply@github.com›", "‹noreply@github.com.post.de›",
	},
	"phone": {
		"‹+33 6 12 34 56 78›, ‹+91 98765 43210› and ‹+55 11 91234-5678›.", "‹+14155550134›", "‹+1 (415) 555-0134›", "‹+49 (0)30 1234567›",
		"‹(415) 555-0134›", "‹415-555-0134› ‹415.555.0135›", "‹1-800-555-0199›", "‹415-555-0134 x12›", "‹020 7946 0958›", "‹06 12 34 56 78›",
		"障害時は‹090-1234-5678›まで", "请联系‹13912345678›谢谢", "‹139 1234 5678›", "‹010-61234567›", "‹(11) 91234-5678›", "‹07700900123›", "‹(+34) 612 345 678›",
		"Tel.: ‹91 234 56 78› Fax ‹912345679›", "my phone number is ‹5550134›", "call me at ‹4155550134›", "Telefon: ‹030/123456›", "电话是‹61234567›，‹4001234567›。",
		"号码是‹13912345678›haha", "‹001-415-555-0134›", "phone⇒‹4155550134›", "customer.mobile⇒‹9876543210›", "name;phone\nAnn;‹4155550134›\nBo;‹612345678›",
		"epoch=1791296529 bytes=13867420591", "2026-10-06 14:22:09 +0200", "+0.123456789", "1e+1234567890", "@@ -120,7 +120,9 @@", "order 415-555-0134",
		"100 200 3000 400", "01 02 03 04 05 06", "call 1234567 failed", "phone: null, id: 4155550134", "phone_count⇒12345678", "+2026-10-06", "05-12-2024 10",
		"height 180.79155222", "pp. 292-303 (1992)", "5→080110120000,A3", "pool-west-20261006-14", "ISBN 0-306-40615-2", "+1791296529", "iPhone 15 costs 1099",
		"page.fill('#phone', '‹4155550134›')",
		"phone 20260104",
		"my number's ‹4155550134›", "Duplicate entry '‹13912345678›' for key", "no run '13912345678'", "<Buffer 04 12 33 56 78>",
		"Phone\n‹4155550134›", "手机出货34000000台",
		"7,Ann,‹ann@post.de›,‹4155550134›", "li\t‹13912345678›\t‹li@post.cn›", "4155550134,‹ann@post.de›,‹4155550135›", "Ann,4155550134,York", "SMS sent to ‹4155550134›",
		"the direct line is ‹(03) 9123 4567›",
		"DETAIL:  Key (phone)=(‹4155550134›) already exists.", "Duplicate entry '‹4155550134›' for key 'index_users_on_phone'", "Key (id)=(4155550134) already exists",
	},
	"card": {
		"‹4111 1111 1111 1111› 731 exp", "‹5555-5555-5555-4444›", "‹378282246310005›", "‹3782 822463 10005›", "卡号‹6222020200112233445›", "paid with ‹4111111111111111›.",
		"my card number is ‹4111 1111 1111 1112›", "payment.card_number⇒‹4111111111111112›", "1 ‹4111111111111111› 12",
		"4111 1111 1111 1112", "order_id⇒4111111111111111", "tracking number 4111111111111111", "0.4111111111111111", "1790412377654048023",
		"2aa81e65-b03f-4034-4111-111111111111", "card ending in 1111", "订单号4111111111111111",
		"%B‹4111111111111111›^",
		"read 4111111111111111 bytes",
	},
	"cvv":  {"CVV ‹123›", "cvc: ‹0421›,", "the security code is ‹987›", "cvv⇒‹123›", "‹4111111111111111› 12/28 ‹123›", "the CVV is 3 digits", "cvv⇒***"},
	"iban": {"to ‹DE89 3704 0044 0532 0130 00› on", "‹GB82WEST12345698765432›", "‹FR14 2004 1010 0505 0001 3M02 606›", "iban: ‹nl91abna0417164300›", "DE89 3704", "AB12CDEF34567890123456"},
	"bank-account": {
		"routing ‹{d9}›, account ‹310055217788›", "account 310055217788 assumed the role",
		"My UPI ID is ‹kavya.n@okaxis›.", "upi://pay?pa=‹98450{d5}@ybl›&am=10", "upi_id⇒‹kavya@paytm›", "account root@localhost",
		"account number ‹12345678›, sort code ‹12-34-56›", "routing number: ‹021000021›", "Kontonummer ‹532013000›", "bank_account⇒‹000123456789›",
		"AWS account 123456789012", "account_id⇒12345678", "fc563aba-3a49-4a44-9f21-61f432148d76", "the account has 1500 users",
		"A/C No: ‹50100987654321›", "AWS account number 123456789012",
		"account: 1234567890123 bytes used", "ABA ‹021000021›",
		"ACC-123456789", "Acc ‹12345678›",
		"limits-per-account-1791296529000",
	},
	"ssn": {
		"[09:15] Bot: Enter the last four digits of your SSN.\n[09:16] User: it's ‹7302›",
		"‹541-73-2086›", "SSN: ‹541732086›", "social security number is ‹541 73 2086›.", "ssn⇒‹541732086›", "000-12-3456", "part 541-73-2086", "541732086", "a-541-73-2086",
		"id ssn city\n1 ‹541732086› York", "name       ssn city\n Ann ‹541732086› New York", "[('id', 'ssn'), (1, '‹541732086›'),\n (2, '‹541732087›')]", "id,note,ssn\n1,\"one\ntwo\",‹541732086›",
		"<tr><td>id</td><td>SSN</td><td>city</td></tr><tr><td>1</td><td>‹541732086›</td><td>York</td></tr>", `[["ssn", "‹541732086›"]]`, "the ssn is\nnow 541732086 long",
		"the last four of my social are ‹2086›", "ssn_last4⇒‹2086›", "one of my social posts from 2024",
	},
	"national-id": {
		"是‹11010519491231002X›的", "身份证号‹110105194912310021›", "‹123.456.789-09›", "‹12345678Z›", "‹RSSMRA85T10A562S›", "‹AB 12 34 56 C›", "‹756.1234.5678.97›",
		"‹811228-9874›", "‹900101-1234567›", "PESEL ‹44051401359›", "Aadhaar: ‹2345 6789 0123›", "numéro de sécurité sociale ‹1 85 05 78 006 084 36›", "tax_id⇒‹12-3456789›",
		"USCIS A-Number: ‹A730215449›", "my ID card number is ‹K7730215›", "NIK: ‹3201014504900002›", "CNIC ‹42101-7654321-3›", "rodné číslo ‹905612/4321›", "RFC: 7231",
		"110105194912310021", "12345678A", "sin(12345678)", "ein Auto für 12500 Euro",
		"ID card ‹ID-WKQZTRPL› opens it", "identity card number: ‹TQXR4MKL›", "ID card REQUIRED", "ID card: XXXXXXXX", "ein 12345678 Byte großes Abbild",
		"‹LOPM790509MDFRRN04›", "PAN: ‹BKTPS4821M›",
		"certNo⇒‹110105194912310021›", "path nip-0a41{h13}",
		"STATE_ID: 0 0 0 0 0 0 0 0", "tax id: 00-0000000",
	},
	"passport": {
		"passport number is ‹X1234567›.", "Passport No. ‹533380006›", "Reisepass ‹C01X00T47›", "护照号码‹E12345678›", "passport.number⇒‹X1234567›", "passport_no⇒‹AB1234567›", "passport expires 2031-04-02", "passport@0.7.0",
		"‹K4820173› is my passport number",
		"P<UTO‹VANTERPOOL<<IMKE<<<<<<<<<<<<<<<<<<<<<<<›\r\n‹K4820173X3UTO7905096F3104027<<<<<<<<<<<<<<04›",
		"P<UTO\n‹K482017<<3UTO7905096F3104027<<<<<<<<<<<<<<04›", "‹K4820173X3UTO7905096F3104027<<<<<<<<<<<<<<04›",
		"<th>Passport no.</th><td>‹K4820173›</td>",
	},
	"driving-licence": {"driver's license ‹D123-4567-8901›", "driving licence: ‹MORGA753116SM9IJ›", "driversLicense⇒‹F1234567›", "License: Apache-2.0", "license⇒BSD-3-Clause"},
	"insurance-id": {
		"policy number ‹POL-88213345›", "NHS number ‹943 476 5919›", "member ID ‹XJH123456789›", "insurance_id⇒‹A123456789›", "policy 2024", "member_id⇒1234567",
		"your insurance policy ‹POL-2023-0458›", "policy ‹POL-2023-0458› has an open claim", "Policy POL-2023-0458 needs two approvals",
		"subscriber_id⇒{d8}-{d4}-{d4}-{h4}-{h12}",
	},
	"licence-plate": {
		"my number plate is ‹KD68 WRT›.", "Kennzeichen: ‹HH-KL 482›", "license plate ‹6TRJ244› I think", "车牌号沪‹B7K219›", "vehicle.license_plate⇒‹6TRJ244›",
		"license plate recognition with YOLO11", "plate number 3", "number plate UNKNOWN", "a 96-well plate A12B",
		"车牌是沪‹B·7K219›",
	},
	"vehicle-id": {
		"VIN: ‹WVWZZZ1KZ6W482913›", "vehicle.vin⇒‹WVWZZZ1KZ6W482913›", "sold ‹1FTRX18W8NA482913› today",
		"WVWZZZ1KZ6W482913", "order 1FTRX18W8NA482913", "Vin 12.5 V", "chassis 1", "un verre de vin 2019",
	},
	"device-id": {
		"idfa=‹{h8}-{h4}-{h4}-{h4}-{h12}›&os=17", "advertisingId⇒‹{h8}-{h4}-{h4}-{h4}-{h12}›", "android_id: ‹ab7de1fcca0be3fd›", "advertising_id_type⇒idfa",
		"IMEI: ‹356938104729153›", "IMEI ‹35-693810-472915-3›", "imei1=‹356938104729153›", "sim.iccid⇒‹8944501234729153068F›", "IMSI ‹234150472915306›",
		"the IMEI has 15 digits", "356938104729153", "imei_count⇒356938104729153",
		"IMEI (slot 2): ‹356938104729153›",
	},
	"patient": {
		"MSH|^~\\&|LAB\rPID|1||‹730215^^^GH^MR›||‹Marsh^Ada›||‹19790509›|F|||‹4 Elm Way^^York›||‹5550134›\rNK1|1|‹Marsh^Bo›|SPO\rOBX|1|NM|2345-7^Glucose||5.4",
		"PID|USER|CMD\n1|root|a^b", "PID|1|2|3",
	},
	"coordinates": {
		"home coordinates: ‹53.80076, -1.54908›", "my location is ‹-33.8688,151.2093›.", "last known location: lat ‹53.80076 lon -1.54908›", "user_location⇒‹53.80076,-1.54908›",
		"the tower is at 48.85837, 2.29448", "my location is 53.8, -1.5", "coordinates: 12.50000, 34.25000", "user location 120.50000, 340.25000",
	},
	"birth-date": {
		"Clerk: And your date of birth?\nGuest: sure, ‹9 June 1980›", "Clerk: And your date of birth?\nGuest: see order 20260104",
		"DOB: ‹04/19/1987›", "born on ‹March 3rd, 1985› in Leeds", "date of birth is ‹3 March 1985›.", "geboren am ‹12. März 1985›", "nacido el ‹3 de mayo de 1985›",
		"出生日期：‹1985年3月12日›，", "dob⇒‹1987-04-19›", "birthDate⇒‹19870419›", "   name         dob\n0   Ann  ‹1987-04-19›\n1    Bo  ‹1990-01-02›",
		"born ‹May the 9th, 1979›", "data urodzenia: ‹9 października 1979›", "дата рождения: ‹9 сентября 1979›", "fødselsdato ‹09.05.1979›",
		"D.O.B. ‹19.04.1987›", "born Juliet Marion Hulme", "born in 1985", "created 1987-04-19", "birth rate 12.5",
		"D.O.B.: ‹9 May 1979›", "<th>Date of birth</th>\n<td>‹09/05/1979›</td>", "dob=datetime.date(‹1979, 5, 9›)", " Birth: 2026-01-04 10:00:00.000000000 +0000",
		"我是‹1979年5月9日›出生的", `dob: ISODate("‹1979-05-09›T00:00:00Z")`, "id,dob\n1,‹1979-05-09›\n...\n9,‹1980-01-02›", "id  city  dob\n1   York  ‹1979-05-09›\n2         ‹1980-01-02›",
		"born out of a 2019-03-04 meeting",
		"birth_year⇒‹1979›",
		"Date of birth\n‹09/05/1979›\nCity", "Sie ist am ‹9. Mai 1979› geboren", "‹05/09/1979›, that's my birthday", "Date of birth\nUpdated 09/05/2026",
	},
	"salary": {
		"my salary is $‹85,000› a year", "Gehalt: ‹62.000› €", "月薪‹2.5万›", "she earns £‹48k›", "salary⇒‹85000›", "base_salary=‹120000.50›",
		"salary rose 12% in 2024", "earn 500 points",
	},
	"ip": {
		"Disconnected by ‹4.19.3.88› port 50110", `‹6.2.11.40› - - [09/Jan/2026:08:00:00 +0000]`, "scp a.txt ops@‹3.9.27.5›:", "www 60 IN A ‹3.11.4.20›", "peer ‹4.3.9.21›, ‹5.6.1.9›",
		"version 4.19.3.88 port to arm", "widget@4.19.3.88", "Warehouse 21.7.0.0", "org.quay:driver:17.2.5.40", "image: quay/agent:17.2.5.40", "Quay.Core.17.2.5.40/lib",
		"logs/access:‹17.2.5.40›", "tcp:edge:‹17.2.5.40›", "Name   Version    Host\nalpha  17.2.5.40  ‹44.2.5.41›\nbeta   18.1.1.9   ‹44.2.5.42›",
		"from ‹86.147.203.58› in", "http://‹52.4.10.7›:8080/", "(‹203.0.113.9›)", "client ‹8.8.4.4›", "‹2a02:8109:b6c0:4d17:9c3e:71ff:fe28:a5d4›", "[‹2600:1702::7b3c›]:443",
		"0.0.0.0:8080 127.0.0.1 10.42.7.19 172.20.0.3 192.168.1.1 255.255.255.0", "[::1] fe80::1", "opencv==4.10.0.84", "Chrome/131.0.6778.85", "Edg/120.0.60.71",
		"cublas 12.4.5.8", "1.3.6.1.4.1.311", "std::fs::File rows[1::2]", "version 86.147.203.58", "2026:10:06", "Linux 5.15.167.4-generic",
		"libcudnn.so.18.9.2.26", `AssemblyVersion("17.4.33.12")`,
		"Office 16.0.171.26",
		"upgraded to 6.48.85.25",
		"Setting up libshop (2:3.68.2.1-4) ...", "libshop 23.4.56.7-1ubuntu2", "shop-23.4.56.7-2.el9.x86_64", "14:‹81.2.69.142›", "‹81.2.69.142›-‹81.2.69.160›",
		"Microsoft SQL Server 15.0.41.53", "Bump shop from 15.2.41.53 to 15.2.42.10", "versions: 15.2.41.53, 15.2.42.10 and 15.3.40.1", "The version of the agent is 15.2.41.53", "shop 15.2.41.53-beta",
		"版本号：15.2.41.53", "versión 15.2.41.53", `C:\Program Files\Shop\15.2.41.53\shop.exe`, "  - Installing shop (15.2.41.53)",
		"server ‹15.0.41.53›", "SQL Server ‹81.2.69.142›", "record updated from ‹81.2.69.142› to ‹81.2.69.160›", "upgrade request from ‹81.2.69.142›", "version 15.2.41.53, ‹81.2.69.142›",
		"upgraded the host from ‹81.2.69.142› to ‹81.2.69.160›", "the new version of the IP is ‹81.2.69.142›", "Connecting to shop (‹81.2.69.142›)", `D:\logs\‹81.2.69.142›\a.log`, "该版本的地址：‹81.2.69.142›",
	},
	"mac": {
		"ether ‹3c:22:fb:9a:10:e7› txq", "‹3C-22-FB-9A-10-E7›", "ff:ff:ff:ff:ff:ff", "00:00:00:00:00:00", "3c:22:fb:9a:10:e7:55:01", "26-10-06-14-22-09",
		"Gi0/1 ‹00a4.7be1.c90f› DYNAMIC", "2026.1006.1422", "app.00a4.7be1.c90f",
	},
	"username": {
		"member: uid=‹akim›,ou=staff,dc=shop", "uid=svc_sync,ou=apps", "uid=1000,gid=1000", "Bot: What is your username?\nUser: sure, ‹akim204816›",
		"/Users/‹akim›/dev", "cd /home/‹a.kim›.", `C:\Users\‹Ann Kim›\Desktop`, `C:\\Users\\‹akim›\\x`, "projects/-Users-‹akim›-dev-shop", "/mnt/c/Users/‹akim›", "file:///home/‹akim›/a",
		"drwxr-xr-x  5 ‹akim›  staff  160 Oct  6 src\n-rw-r--r--@ 1 ‹akim› ‹akim› 12 Oct  6 a.txt", "‹akim›@box:~/dev$ ls", "[‹akim›@box dev]$ ls", "‹akim›@Anns-Air dev % ls",
		"host=‹Annikas›-MacBook-Air.local", "‹Toms›-iPhone joined", "Office-iMac", "tests-ipad-layout", "https://www.linkedin.com/in/‹ann-kim-41b7›/", "加我微信‹annk_77›吧",
		"uid=501(‹akim›) gid=501(‹akim›) groups=27(sudo)", "USER=‹max›\nHOME=/home/‹max›\nmax(a, b)",
		"-rw------- 1 postgres postgres 8 Oct 6 a", "-rw-r--r-- 1 1000 1000 8 Oct 6 a", "root@box:/app# ls", "scp a akim@box:/tmp", "uid=0(root)",
		"/api/users/akim", "src/home/index.ts", "/home/runner/work", "/Users/Shared", "/home/$USER/x", "https://x.test/home/about", "/Users/[REDACTED:username]/dev",
		"You are logged in as ‹akim›.", "Logged in to git.test account ‹akim› (keyring)", "Accepted publickey for ‹mohammed› from 10.0.0.4", "Failed password for invalid user ‹akim› from 10.0.0.4",
		"session opened for user ‹akim›(uid=1001)", "user ‹akim› authenticated", "User '‹a.kim›' has logged in", "[sudo] password for ‹akim›:", "my username is ‹red_wing_7›", "login failed for user '‹akim›'",
		"logged in as root", "logged in as an editor", "signed in as expected.", "each user is authenticated", "the user never logged in", "the username is ignored.", "a login for testing",
		"logged in as svc_billing", "logged in as $USER", "authenticated as soon as possible",
		"drwx------ 2 svc_etl svc_etl 40 Oct 6 a", "-rw-r----- 1 systemd-timesync adm 8 Oct 6 a", "-rw-r--r-- 1 quillmq quillmq 8 Oct 6 quillmq.pid", "ls -l /var/lib/quillmq\n-rw------- 1 quillmq quillmq 8 Oct 6 a",
		"uid=112(quillmq) gid=118(quillmq)",
		"Username: ‹akim›\n", "USER=‹akim›\nLOGNAME=‹akim›", "username⇒‹a.kim›", "id,username\n1,‹akim›", `10.0.0.4 - ‹akim› [04/Jan/2026:10:00:00 +0000]`,
		"DB_USERNAME=billing", "host: db\nusername: billing", "username = form.name", "username: string", "username=who", "db_username⇒billing",
		"type T struct {\n\tusername  string\n\tgroups    []string\n}",
		"-rw-r--r-- 1 ‹akim-dev› staff 8 Oct 6 a", "userName⇒‹akim›",
		"I am logged in as ‹Zorblat›; ask", "whose username is '‹red_wing_7›'.",
		"I'm logged in as ‹akim› right now", "logged in as: ‹akim›", `logged in as CORP\‹akim›`, "logged in as domain admin", "-rw-r----- 1 quillmq adm 8 Oct 6 a",
		"Invalid user ‹akim› from 10.0.0.4", "error: invalid user token2",
		"我的微信号是‹red_wing7›，", "/home/travis/build", "import HTTPAuthenticate as Challenge",
		"用户名 ‹akim07› 已锁定", "{'username': ['‹akim›']}",
		"DETAIL:  Key (username)=(‹akim›) already exists.",
	},
	"handle": {
		"see https://www.facebook.com/‹ann.kim.47›.", "facebook.com/profile.php?id=‹1000{d11}›&sk=about", "https://t.me/‹annk_77›", "[me](https://instagram.com/‹ann.kim_›/)", "https://de-de.facebook.com/‹annkim›",
		"https://twitter.com/‹annk77›/status/17", "tiktok.com/@‹ann.kim›", "https://old.reddit.com/user/‹red_wing_7›/", "主页 t.me/‹annk_77›欢迎",
		"https://developers.facebook.com/tools", "https://www.facebook.com/sharer/sharer.php?u=a", "https://twitter.com/intent/tweet", "https://t.me/ShopHelperBot", "https://instagram.com/p/a1", "https://start.me/pages7", "https://t.me/${name}",
		"Telegram: @‹annk_77›", "my telegram is @‹annkim›, write there", "on Instagram (@‹ann.kim›)", "Skype: ‹live:annk_1988›", "Discord: ‹redwing#4821›", "Facebook: ‹ann.kim.47›", "Мой телеграм: @‹annkim›",
		"twitter_handle⇒‹annkim›", "instagram⇒@‹annkim›", "telegram_user_id⇒‹{d9}›", `{'twitter': '‹annk_77›'}`, "id,telegram\n1,@‹annkim›\n2,‹tomk_12›",
		"telegram: enabled", "facebook/opt-125m", "npm i facebook/react@canary", "class Telegram:\n    @property", "twitter = row.owner", "twitter: user.twitter", "discord: v2.3.1", "on Discord, @everyone is off",
		`<meta name="twitter:card" content="summary_large_image">`, "Twitter is x.com now", "telegram_timeout⇒120000", "Telegram: @shop_alerts_bot",
		"by [@‹annkim›](https://twitter.com/‹annkim›), see github.com/annkim/shop",
		"ping @‹annkim› on Telegram", "ping @everyone on Discord", "Facebook: OAuth2 login failed", "sent to Discord: order_created event",
		"Twitter handle @‹annkim›", "a TikTok clip of @shopname", "we left Twitter. @shopname stayed",
	},
}

func TestPersonalData(t *testing.T) {
	set := newSet(t, Config{})
	for id, examples := range personalExamples {
		t.Run(id, func(t *testing.T) { check(t, set, id, examples) })
	}
}

func TestURLsAreFoundOnlyWhenEnabled(t *testing.T) {
	check(t, newSet(t, Config{}), "url", []string{"see https://wiki.test/a?b=1."})
	check(t, newSet(t, Config{Enable: []ID{"url"}}), "url", []string{"see (‹https://wiki.test/a?b=1›).", "打开‹http://a.test›吧", "a :// b"})
}

func TestEveryBuiltinRuleHasExamples(t *testing.T) {
	for _, r := range builtins {
		if r != ruleURL && r != ruleVendor && secretExamples[r.id] == nil && personalExamples[r.id] == nil {
			t.Errorf("no examples for %s", r.id)
		}
	}
}
