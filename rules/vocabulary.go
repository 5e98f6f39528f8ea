package rules

// vocabulary lists the telling words, in lower case. A space stands for a space,
// '_', '-', '.' or nothing. A leading '*' lets a word of five letters or more end a longer one. A
// phrase needs two ASCII letters in a row, the build of "d.o.b" or "7z", or else six bytes.
var vocabulary = []struct {
	label   label
	phrases string
}{
	{label{topic: aboutPassword}, `*password, *passwd, passwords, pwd, psw, pswd, pw, pass, pass code,
		db pass, pg pass, ssh pass, smtp pass, user pass, admin pass, root pass, db pwd, mysql pwd, root pw, redis pw, rediscli auth, bind pw,
		requirepass, masterauth, authtok, community string, storepass, keypass, psk, : eap, : xauth, pre shared key, identified by, password by,
		security answer, secret answer, security question answer, passw, passwrd,
		redis pass, mysql pass, mongo pass, mail pass, ftp pass, wifi pass, mqtt pass, admin pwd, user pwd, redis auth,
		*passwort, *kennwort, mot de passe, mdp, contraseña, contrasena, clave, senha, palavra-passe,
		*wachtwoord, hasło, haslo, lösenord, adgangskode, passord, salasana, heslo, parola, şifre, ароль,
		jelszó, şifrem, şifresi, kata sandi, mật khẩu, key content, isakmp key, pragma key, pass show, ωδικός πρόσβασης, סיסמה, סיסמא,
		كلمة المرور, كلمة السر, رمز عبور, पासवर्ड, รหัสผ่าน, 密码, 密碼, 口令, パスワード, 비밀번호, 비번`},
	{label{topic: aboutPassphrase}, `*passphrase, pass phrase, mnemonic, seed phrase, recovery phrase, secret phrase,
		app password, wallet seed, seed words, recovery words, 助记词`},
	{label{topic: aboutPIN}, `pin, pin code, otp, totp, verify code, mfa code, 2fa code, verification code, one time code,
		recovery code, recovery codes, backup code, backup codes, scratch codes, 2fa codes, access code, authorization code,
		your code is, digit code, got the code, received the code, login code, sms code, door code, gate code, alarm code, authentication code, puk, geheimzahl,
		bestätigungscode, verifizierungscode, einmalcode, code de vérification, código de verificación, código de verificação,
		wiederherstellungscodes, codes de secours, codes de récupération, códigos de respaldo, códigos de recuperación, 恢复码, 备用码,
		codice di verifica, verificatiecode, од подтверждения, 验证码, 动态码, 校验码, 驗證碼, 暗証番号, 認証コード, 確認コード, 인증번호`},
	{label{topic: aboutSecret}, `*secret, *apikey, api key, api keys, secret key, secret key base, access key,
		access key id, private key, priv key, account key, app key, application key, auth key, master key,
		admin key, signing key, encryption key, license key, licence key, subscription key, consumer key,
		client key, shared key, service key, session key, security key, hmac key, jwt key, aes key, role key,
		api token, access token, auth token, refresh token, id token, bearer token, bot token, session token,
		security token, private token, secret token, oauth token, personal token, csrf token, xsrf token,
		sign key, des key, enc key, admin token, webhook token, verify token, hash salt, password salt,
		product key, recovery key, stream key, activation key, unseal key, vault secret id, erlang cookie, auth user info, sonar login, dsonar login,
		openssl rand, wg genkey, wg genpsk, consul keygen, keyring generate, key:generate, credential, code verifier, honeycomb team, --type secure string, dockerconfigjson, clé api, clé d'api, clé secrète, api schlüssel, clave api, chave api, chiave api, люч доступа,
		授权码, 密钥, 密鑰, 秘钥, 金鑰, 私钥, 令牌, 凭证, apiキー, シークレット, トークン, окен`},
	{label{topic: aboutToken}, `*token, credentials, creds, zugangsdaten, identifiants, credenciales, credenciais, auth, jwt, hmac, device code, phpsessid, jsessionid, connect.sid,
		ntlm, nt hash, lm hash, ntlm hash`},
	{label{topic: aboutSecretID}, `secret id`},
	{label{topic: aboutKey}, `key, ak, sk, wif, pat, salt, pepper, schlüssel, clé, chave, chiave, sleutel, klucz, キー`},
	{label{aboutKey, true}, `keys, tokens, secrets`},
	{label{topic: aboutParameter}, `sig=, signature=, code=, ticket=, sid=, sessionid=, session=, session id=, appid=`},
	{label{topic: aboutAuthorization}, `authorization, authorisation`},
	{label{topic: aboutCookie}, `cookie, cookies`},

	{label{topic: aboutPhone}, `*phone, phones, tel, tlf, tlfno, tfno, tfn, telf, telfs, telef, fax, telefax, mobile number, mobile no,
		cell number, contact number, callback number, msisdn, sms to, sms sent to, code sent to, otp sent to, whatsapp, wa id, wa.me, landline, hotline, *telefon,
		*telefonnummer, *rufnummer, *handynummer, *mobilnummer, téléphone, teléfono, teléfonos, telefono,
		telefone, telemóvel, móvil, movil, celular, cellulare, telefoon, telefoonnummer, telefonu, puhelin, елефон,
		điện thoại, no hp, nomor hp, رقم الهاتف, رقم الجوال, טלפון, เบอร์โทร, ηλέφωνο,
		电话, 電話, 手机, 手機, 座机, 传真, 联系方式, qq号, 携帯, 전화, 연락처, 휴대폰`},
	{label{aboutPhone, true}, `call, called, calling, ring, dial, text me, text us, reach, reached, contact, callback, caller, sms,
		mobile, cell, mob, ph, my number, his number, her number, new number, handy, mobil, portable, appelez,
		joindre, joignable, erreichbar, erreichen, anrufen, llame, llamar, llámame, chiama, chiamami, ligue,
		numéro, número, numero, nummer, звоните, qq, cel, gsm, kom., 号码, 拨打, 致电, 联系`},
	{label{topic: aboutCard}, `card number, card no, card num, credit card, debit card, cc number, cc num, ccn,
		mastercard, amex, *kartennummer, kreditkarte, carte bancaire, carte de crédit, numéro de carte, tarjeta,
		cartão, carta di credito, 卡号, 卡號, 信用卡, 行卡, 储蓄卡, 借记卡, カード番号, 카드번호`},
	{label{aboutCard, true}, `card, cards, visa, pan, cc, carte, karte`},
	{label{topic: aboutCVV}, `cvv, cvc, cvv2, cvc2, csc, cvn, sec code, security code, card code, card verification, on the back,
		prüfnummer, prüfziffer, cryptogramme, código de seguridad, 安全码, セキュリティコード`},
	{label{topic: aboutIBAN}, `iban`},
	{label{topic: aboutBankAccount}, `account number, account no, account num, acct, bank account, checking account,
		savings account, routing number, routing no, aba number, aba:, a/c no, a/c number, acc no, acc number, cbu, chave pix, upi id, upi:, /pay?pa=, sort code, bsb, clabe, transit number, *kontonummer,
		bankleitzahl, blz, numéro de compte, compte bancaire, rib, número de cuenta, cuenta bancaria,
		numero di conto, conto corrente, conta bancária, rekeningnummer, numer konta,
		银行账号, 银行账户, 银行帐号, 收款账号, 收款账户, 銀行帳號, 口座番号, 계좌`},
	{label{aboutBankAccount, true}, `account, routing, a/c, acc, aba, conta, konto, 账号, 帐号, 账户`},
	{label{topic: aboutSSN}, `ssn, ssns, social security, ss number, ss#`},
	{label{aboutSSN, true}, `social`},
	{label{topic: aboutSSNEnd}, `ssn last 4, ssn last four, ssn ends in, ssn ending in, ssn ends with, last 4 ssn, last four ssn, social ends in,
		4 of ssn, 4 of my ssn, four of my ssn, digits of ssn, digits of my ssn, 4 of my social, four of my social, digits of my social,
		4 of your ssn, four of your ssn, digits of your ssn, 4 of your social, four of your social, digits of your social`},
	{label{topic: aboutNationalID}, `national id, national identity, national identification, national number,
		identity card, identity card number, identity card no, identity document, id document, id card number,
		id card no, id card num, identity number, residence permit, alien number, alien registration number, uscis,
		emirates id, voter id, cnic, mykad, iqama, pps number,
		ppsn, ird number, cnp, oib, jmbg, egn, cuit, cuil, rodné číslo, isikukood, kennitala, hetu, nric no, tckn,
		cartão de cidadão, dowód osobisty, dowodu osobistego, rijksregisternummer, documento de identidad,
		 identification number, id card, id number, id no, cert no, sfz, sfzh, personal id, citizen id,
		resident id, government id, state id, tax id, tax number, tax no, taxpayer, tax file number, itin, ein,
		national insurance, ni number, nino, social insurance, aadhaar, aadhar, pan card, pan number, pan no, nric, hkid,
		*ausweis, *ausweisnummer, steuer id, steuernummer, *identifikationsnummer, sozialversicherungsnummer, ahv,
		numéro de sécu, sécurité sociale, securite sociale, carte d'identité, numéro fiscal, nir, dni, nif, curp, cédula,
		seguridad social, nass, codice fiscale, carta d'identità, cpf, bsn, burgerservicenummer, pesel,
		personnummer, fødselsnummer, cpr, henkilötunnus, kimlik, снилс, СНИЛС, ИНН,
		pan:, nip, sozialversicherungsnr, green card number, alien number, visa number, african id, known traveler,
		رقم الهوية, תעודת זהות, บัตรประชาชน, 身份证, 身份證, 身分證, 证件号, 税号, マイナンバー, 個人番号, 주민등록번호, 주민번호`},
	{label{aboutNationalID, true}, `sin, tin, nie, rut, nik, ktp, nin, bvn, rg, rfc:, utr, cni, cccd, tfn number, my id, his id, her id, photo id`},
	{label{topic: aboutPassport}, `passport, reisepass, *passnummer, passeport, pasaporte, passaporto, passaporte,
		paspoort, paspoortnummer, paszport, paszportu, аспорт, 护照, 通行证, 護照, パスポート, 旅券, 여권`},
	{label{topic: aboutLicence}, `driver's license, driver's licence, driver’s license, driver’s licence,
		drivers license, drivers licence, driver license, driver licence, driving licence, driving license,
		license number, licence number, license no, licence no, dl number, dl no, dl#, dln, führerschein,
		führerscheinnummer, permis de conduire, licencia de conducir, permiso de conducir, carnet de conducir,
		patente, cnh, rijbewijs, prawo jazdy, 驾驶证, 驾照, 駕照, 免許証, 운전면허`},
	{label{aboutLicence, true}, `dl, license, licence`},
	{label{topic: aboutInsurance}, `insurance id, insurance number, insurance no, insurance policy, insurance card,
		policy number, policy no, policy #, member number, subscriber id, subscriber number, health plan, health card,
		health insurance, medicare, medicaid, nhs, mrn, medical record, patient id, patient number, *versicherungsnummer,
		*versichertennummer, numéro d'assuré, carte vitale, póliza, polizza, tessera sanitaria, tarjeta sanitaria,
		polisnummer, 医保, 社保, 保单号, 病历号, 住院号, 保险号, 保険証`},
	{label{aboutInsurance, true}, `insurance, member id, policy`},
	{label{topic: aboutPlate}, `license plate, licence plate, number plate, plate number, plate no, registration plate,
		reg plate, vehicle registration, car registration, vehicle plate, car plate, *kennzeichen, nummernschild, immatriculation, matrícula del,
		placa del, placa do, targa, kenteken, numer rejestracyjny, осномер, 车牌, 車牌, 차량번호`},
	{label{topic: aboutVehicle}, `vin, vehicle identification, vehicle id, chassis, fahrgestellnummer, fin:, châssis, bastidor, telaio, chassi, 车架号, 車台番号, 차대번호`},
	{label{topic: aboutDevice}, `imei, imeis, imeisv, imsi, iccid, meid, idfa, idfv, gaid, aaid, advertising id, advertising identifier, android id`},
	{label{topic: aboutCoordinates}, `home coordinates, my coordinates, his coordinates, her coordinates, user coordinates,
		customer coordinates, home location, my location, my current location, his location, her location, user location,
		user's location, customer location, customer's location, patient location, driver location, device location,
		live location, last known location, last known position, home gps, i live at, lives at coordinates, 's coordinates, 's gps, mein standort, ma position,
		mi ubicación, minha localização, 我的位置`},
	{label{topic: aboutBirth}, `dob, d.o.b, birth, birth date, birthday, bday, born, date of birth, geburtsdatum, geboren,
		geburtstag, geb, naissance, né le, née le, nacimiento, fecha de nac, nacido, nacida, nací, nascita, nato il, nata il,
		nascimento, nascido, nascida, geboortedatum, urodzenia, födelsedatum, рождения,
		född, født, fødselsdato, syntymäaika, urodzony, urodzona, narození, doğum tarihi,
		tanggal lahir, ngày sinh, родился, родилась, народження,
		出生, 生日, 生于, 生年月日, 生まれ, 誕生日, 생년월일`},
	{label{topic: aboutSalary}, `*salary, salaries, wage, wages, base pay, gross pay, net pay, annual pay, monthly pay,
		annual income, monthly income, yearly income, household income, my income, annual compensation,
		total compensation, hourly pay, take home pay, *gehalt, salaire, salario, salário, sueldo, stipendio, loonstrook, wynagrodzenie, арплата,
		工资, 工資, 薪资, 薪水, 薪酬, 月薪, 年薪, 月收入, 年收入, 年収, 月給, 給与, 연봉`},
	{label{aboutSalary, true}, `earn, earns, earning, i make, compensation, paycheck, verdiene, verdient, 到手`},
	{label{topic: aboutUser}, `user name, logname, screen name, sam account name, benutzername, nom d'utilisateur, nombre de usuario, 用户名,
		wechat id, 微信号, 微信`},

	{label{topic: aboutBearer}, `bearer, basic`},
	{label{topic: aboutKeyBlock}, `private key-----, private key block-----, private key ----, private-lines:`},
	{label{topic: aboutHexKeys}, `static key v1-----, private keys, accounts: [, priv:, private exponent:, prime1:, prime2:, exponent1:, exponent2:,
		coefficient:, client random, ::server:, ::node:, -cts-hmac-sha1-96:`},
	{label{topic: aboutCommand}, commandNames()},
	{label{topic: aboutLogin}, `log in, logon, sign in, logged in, logged on, logged out, signed in, authenticated, authenticate`},
	{label{topic: aboutAccount}, `accepted publickey for, accepted password for, keyboard-interactive/pam for, failed password for,
		failed publickey for, session opened for, session closed for, [sudo] password for, invalid user, authenticating user,
		disconnected from user, authentication succeeded for, authentication successful for, successful login for,
		user name is, username is, my login is, login name is, screen name is, gamertag is, benutzername ist, angemeldet als,
		connecté en tant que, nombre de usuario es`},
	{label{topic: aboutUserFlag}, `-u, --user`},
	{label{topic: aboutCopy}, `) from stdin;`},
	{label{topic: aboutJar}, "true\t/, false\t/, true    /, false    /"},
	{label{topic: aboutManifest}, `kind: secret`},
	{label{topic: aboutFirstArgument}, `hmac.new(, hmac.digest(, fernet(, secret key spec(, cookie parser(, aes.new(, aes.new cipher(,
		algorithm.hmac256(, algorithm.hmac512(, hmac sha key for(, signed string(, symmetric security key(, timed serializer(,
		bcrypt.hash(, bcrypt.compare(, bcrypt.hash sync(, bcrypt.compare sync(, hashpw(, checkpw(, password hash(,
		generate from password(, make password(, crypt(`},
	{label{topic: aboutSecondArgument}, `jwt.sign(, jwt.verify(, jwt.encode(, jwt.decode(, jwt::encode(, create hmac(, aes encrypt(,
		aes decrypt(, hmac sha256(, sym encrypt(, sym decrypt(, email and password(, password authentication(,
		password authentication token(, simple bind s(,
		wifi.begin(, algoliasearch(, sign with(, hmac.hexdigest(, pw set(, tokens.basic(, credentials.basic(,
		oracle.connect(`},
	{label{topic: aboutThirdArgument}, `mysqli(, new pdo(, new sequelize(, plain auth(, create superuser(, objects.create user(, hash hmac(`},
	{label{topic: aboutCall}, `connect, connection(, ftp(, sftp(, smtp(, imap(, ldap(, bind(, client(, encrypt, decrypt, cipher, unlock,
		pbkdf, scrypt, derive, sign up, signer(, verifier(, keystore, register(, configure(, wallet(, from key(, create user(`},
	{label{topic: aboutRole}, `admin", admin', root", root', "sa", 'sa', administrator", administrator', admin /, root /, admin:, root:`},
	{label{topic: aboutEncodedPair}, `btoa(, 64 encode(, encode64(, | base64`},
	{label{topic: aboutPatient}, `pid|`},
	{label{topic: aboutStdin}, `sudo -s, chpasswd, -password-stdin, passwd --stdin, --with-token, | gh secret set,
		| wrangler secret put, | docker secret create, | gcloud secrets create, | vercel env add`},
	{label{topic: aboutHome}, `users, home`},
	{label{topic: aboutProfile}, `linkedin.com/in/, xing.com/profile/`},
	{label{topic: aboutComputer}, `-mac book, -mbp, -i mac, -mac-mini, -mac-studio, -i phone, -i pad`},
	{label{topic: aboutHash}, `{sha}, {ssha}, {ssha256}, {ssha512}, $krb5tgs$, $krb5asrep$, $krb5pa$, $dcc2$, $nt$`},
	{label{topic: aboutWiFi}, `wifi:t:, wifi:s:, wifi:p:`},
	{label{topic: aboutKeyPair}, `keypair, solana/id.json`},
	{label{topic: aboutDialUp}, `using chap, using pap, chap-secrets, pap-secrets`},
	{label{topic: aboutMask}, `::add-mask::`},
	{label{topic: aboutFileMode}, `rw-, rwx, rwxr, rwxrwxr, rwxrwxrwx, drwx, drwxr, drwxrwx, drwxrwxr, drwxrwxrwx, lrwxr, lrwxrwxrwx`},
	{label{topic: aboutUserID}, `uid=`},
	{label{topic: aboutDisguise}, `[at], (at), {at}, dot`},
	{label{topic: aboutInsert}, `insert into`},
	{label{topic: aboutWebhook}, `hooks.slack.com/, /api/webhooks/, webhook.office.com/, hooks.zapier.com/,
		/bot/v2/hook/, youtube.com/live2/, live.twitch.tv/app/, infura.io/v3/, alchemy.com/v2/, /reset-password/, /password-reset/, /password/reset/, /magic-link/,
		/verify-email/, /confirm-email/, /accept-invite/, /invite/, /activate/`},
}

var (
	// fillers can follow a telling word in a name without changing its sense.
	fillers = newWordSet(`value values val str string text plain plaintext raw b base hex enc encoded encrypted
		number numbers no num nr code key token secret data hash header prod production dev staging stage test live
		old new current confirm confirmation again primary secondary backup v amount usd eur gbp annual monthly
		date home work mobile e equals`)

	// properties follow a telling word in the name of something else.
	properties = newWordSet(`id ids name names file filename path dir url uri endpoint host type kind count counts
		length len limit size expiry expires expiration expired ttl at env var ref arn prefix suffix field policy
		usage used fingerprint version source mode method provider format label placeholder prompt error status
		enabled required index idx pattern regex last stdin helper scope scopes cost budget brand country
		encode decode details digest alias address marker manager strength algorithm`)
	// asides are those of them that can come before the value in a sentence.
	asides = newWordSet(`at last used field prompt required details`)

	// harmlessKeys come before a "key" or "token" that is no credential.
	harmlessKeys = newWordSet(`public pub publishable cache primary foreign sort partition idempotency object row
		routing lookup group dedup dedupe unique hash index map message span trace storage host ssh project
		issue page next prev previous continuation pagination cursor sync resume progress max min num eos bos pad
		unk stop start end first last cancellation design file blob bucket content entity doc item record run
		thread state lock node edge event job task metric crew agent socket recv gpg site asset shard
		forward backward sequence starting change dkim`)

	// secretNames come before a "secret" that is the name of one.
	secretNames = newWordSet(`existing pull`)

	// units show that the number before them is a measure.
	units = newWordSet(`bytes bits kb mb gb kib mib gib ms ns seconds samples rows records tokens lines items total iterations ops hz`)

	// numberWords stand between a name and its number.
	numberWords = newWordSet(`number numbers no num nr is was code value`)

	idWords = newWordSet(`id ids uuid guid uid pid sid run job`)

	// references introduce a number or token that says nothing about a person.
	references = newWordSet(`order orders invoice tracking ticket sku part item product serial isbn issn doi ref
		reference transaction txn confirmation booking reservation shipment parcel case report batch build version commit
		revision sha hash checksum digest etag integrity nonce seed bytes size length count total offset inode epoch
		timestamp time ts ms ns us nano tokens line lines limit port cursor buffer imei ean upc bestellnummer rechnungsnummer
		bestellung rechnung commande facture pedido factura ordine`)
	wideReferences = []string{"订单", "单号", "编号", "流水", "注文"}

	// linkWords lead from a telling word to its value in a sentence.
	linkWords = newWordSet(`is was are be to as now it's c'est its use using try reads equals ist lautet war adalah là est es era
		sería é è jest är er`)

	// commonValues are what code and prose put where a secret could stand.
	commonValues = newWordSet(`null nil none nan undefined true false yes no on off empty unset set missing required
		optional string str text int integer number bool boolean bytes any object dict list varchar char secretstr
		password passwords passphrase passwd pwd pass pw secret token key apikey credential credentials auth value input args arg param option options flag
		env config settings self this data name user username placeholder redacted hidden masked removed omitted
		example dummy fake todo tbd unknown default await new function lambda include omit same-origin bearer basic
		invalid incorrect wrong correct valid weak strong secure insecure safe blank different the and for not
		present absent available sensitive mandatory necessary unchanged short long here below above ok error
		failed fail passed reset prompt ask bcrypt scrypt verifier n/a all either confirm creds
		passwort kennwort contraseña senha wachtwoord hasło lösenord пароль Пароль`)

	// messageWords show that a phrase is about a password, and is not one.
	messageWords = newWordSet(`password passwords passphrase enter your must required invalid please not the is too incorrect cannot forgot should characters blank
		passwort kennwort passe contraseña senha wachtwoord hasło lösenord redacted`)
)
