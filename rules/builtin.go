package rules

import "github.com/traceveil/traceveil/trace"

// A rule holds what all of its findings have in common.
type rule struct {
	id, kind   string
	tier       trace.Tier
	confidence float32
	action     trace.Action
}

const (
	likely   = 0.9
	doubtful = trace.Sure - 0.1
)

// The built-in rules. docs/rules.md describes each.
var (
	ruleVendor      = secretRule("vendor", likely)
	rulePrefixedKey = secretRule("prefixed-key", likely)
	ruleNamedSecret = secretRule("named-secret", likely)
	rulePassword    = secretRule("password", likely)
	ruleAuthHeader  = secretRule("authorization", likely)
	ruleCookie      = secretRule("cookie", likely)
	ruleURLSecret   = secretRule("url-credential", likely)
	ruleCommand     = secretRule("command-password", likely)
	rulePrivateKey  = secretRule("private-key", likely)
	ruleRandomToken = secretRule("random-token", doubtful)

	ruleEmail          = personalRule("email", "email")
	rulePhone          = personalRule("phone", "phone")
	ruleCard           = personalRule("card", "card")
	ruleCVV            = personalRule("cvv", "cvv")
	ruleIBAN           = personalRule("iban", "iban")
	ruleBankAccount    = personalRule("bank-account", "bank_account")
	ruleSSN            = personalRule("ssn", "ssn")
	ruleNationalID     = personalRule("national-id", "national_id")
	rulePassport       = personalRule("passport", "passport")
	ruleDrivingLicence = personalRule("driving-licence", "driving_licence")
	ruleInsuranceID    = personalRule("insurance-id", "insurance_id")
	rulePlate          = personalRule("licence-plate", "licence_plate")
	ruleCoordinates    = personalRule("coordinates", "coordinates")
	ruleBirthDate      = personalRule("birth-date", "birth_date")
	ruleSalary         = personalRule("salary", "salary")
	ruleIP             = personalRule("ip", "ip")
	ruleMAC            = personalRule("mac", "mac")
	ruleUsername       = personalRule("username", "username")
	ruleURL            = personalRule("url", "url")
)

var builtins = []*rule{
	ruleVendor, rulePrefixedKey, ruleNamedSecret, rulePassword, ruleAuthHeader, ruleCookie,
	ruleURLSecret, ruleCommand, rulePrivateKey, ruleRandomToken,
	ruleEmail, rulePhone, ruleCard, ruleCVV, ruleIBAN, ruleBankAccount, ruleSSN, ruleNationalID,
	rulePassport, ruleDrivingLicence, ruleInsuranceID, rulePlate, ruleCoordinates, ruleBirthDate, ruleSalary,
	ruleIP, ruleMAC, ruleUsername, ruleURL,
}

func secretRule(id string, confidence float32) *rule {
	return &rule{id: id, kind: "secret", tier: trace.TierHigh, confidence: confidence}
}

func personalRule(id, kind string) *rule {
	return &rule{id: id, kind: kind, tier: trace.TierMedium, confidence: likely}
}

func builtinIDs() []string {
	ids := make([]string, len(builtins))
	for i, r := range builtins {
		ids[i] = r.id
	}
	return ids
}
