package rules

import "strings"

var (
	// keyPrefixes start keys and little else, so what follows need not look random.
	keyPrefixes = newWordSet(`sk rk whsec ghp gho ghu ghs ghr glpat glrt xoxb xoxp xoxa xoxs xoxr xapp hf npm pypi gsk
		xai pplx tvly nvapi shpat dckr tskey gocspx sbp lsv2 pcsk sntrys sq0csp e2b nrak tgp`)
	// keyParts mark a key anywhere in its prefix, if a generated part follows.
	keyParts = newWordSet(`sk ak secret sec pat live apikey key token tok`)
	// idPrefixes start the ids of API objects.
	idPrefixes = newWordSet(`toolu srvtoolu mcptoolu tooluse tool call msg message req request resp response rs fc ws ctc
		ci ig mcp mcpl mcpr run step thread asst file batch msgbatch chatcmpl cmpl gen conv cntr container vs item
		event evt sess ses session span trace prt part task job user org proj acct cus ch pi pm sub in price prod
		txn order id sha256 sha384 sha512 sha1 h1 pk cursor bdrk vrtx`)
)

func hasIDPrefix(v string) bool  { return hasPrefixIn(v, &idPrefixes) }
func hasKeyPrefix(v string) bool { return hasPrefixIn(v, &keyPrefixes) }

func hasPrefixIn(v string, prefixes *wordSet) bool {
	n := skip(v, 0, 8, alnum)
	return is(at(v, n), dash) && prefixes.has(v[:n])
}

// findPrefixedKey finds keys that the pack does not: cut short, too regular, or
// of a vendor that it does not know.
func (s *scanner) findPrefixedKey(start, end int) bool {
	text := s.text
	start = skip(text, start, end, dash)
	token := text[start:end]
	found := isAWSID(token)
	if found {
		s.awsID = end
	}
	found = found || strings.HasPrefix(token, "AKID") && len(token) == 36 || // Tencent Cloud
		strings.HasPrefix(token, "LTAI") && len(token) <= 24 && mixed(token) || // Alibaba Cloud
		hasFold(token, 32, "-us") && all(token[:32], hexDigit) && all(token[35:], digit) || // Mailchimp
		strings.HasPrefix(token, "pat-") && isUUID(window(token, 8, 64)) || // HubSpot
		hasShortPrefix(token)
	for i, n := start, 0; n < 3 && !found; n++ {
		next := skip(text, i, min(end, i+13), alnum)
		if next >= end || !is(text[next], dash) {
			break
		}
		part, rest := text[i:next], text[next+1:end]
		switch {
		case n == 0 && keyPrefixes.has(part), n == 1 && (part == "secret" || part == "pat") && i-start <= 7 && text[next] == '_':
			found = longestGenerated(rest) >= 8
		case keyParts.has(part) && !hasIDPrefix(token) && !harmlessKeys.has(window(text, start, i-1)):
			found = longestGenerated(rest) >= 20 || len(rest) >= 24 && random(rest)
		}
		i = next + 1
	}
	if found && !isMask(token) {
		s.report(rulePrefixedKey, start, end)
	}
	return found
}

// hasShortPrefix knows the keys whose prefix says too little without their length.
func hasShortPrefix(token string) bool {
	switch size := len(token); window(token, 0, 3) {
	case "fc-": // Firecrawl
		return size == 35 && all(token[3:], hexDigit)
	case "pa-": // Voyage
		return size == 46 && random(token)
	case "fw_": // Fireworks
		return size == 27 && random(token)
	case "re_": // Resend
		return size == 36 && token[11] == '_' && random(token)
	case "nse": // Nostr
		return size == 63 && strings.HasPrefix(token, "nsec1")
	case "EAA": // Meta
		return size >= 100 && all(token, alnum) && random(token)
	}
	return strings.HasPrefix(token, "ABSK") && len(token) >= 60 // Amazon Bedrock
}

func isAWSID(token string) bool {
	return len(token) == 20 && (token[:4] == "AKIA" || token[:4] == "ASIA") && all(token, upper|digit)
}
