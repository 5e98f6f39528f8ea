package rules

import (
	"strings"

	"github.com/traceveil/traceveil/trace"
)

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

	ruleEmail          = personalRule("email")
	rulePhone          = personalRule("phone")
	ruleCard           = personalRule("card")
	ruleCVV            = personalRule("cvv")
	ruleIBAN           = personalRule("iban")
	ruleBankAccount    = personalRule("bank-account")
	ruleSSN            = personalRule("ssn")
	ruleNationalID     = personalRule("national-id")
	rulePassport       = personalRule("passport")
	ruleDrivingLicence = personalRule("driving-licence")
	ruleInsuranceID    = personalRule("insurance-id")
	rulePlate          = personalRule("licence-plate")
	ruleVehicleID      = personalRule("vehicle-id")
	ruleDeviceID       = personalRule("device-id")
	rulePatient        = personalRule("patient")
	ruleCoordinates    = personalRule("coordinates")
	ruleBirthDate      = personalRule("birth-date")
	ruleSalary         = personalRule("salary")
	ruleIP             = personalRule("ip")
	ruleMAC            = personalRule("mac")
	ruleUsername       = personalRule("username")
	ruleHandle         = personalRule("handle")
	ruleURL            = personalRule("url")
)

// builtins lists the rules above.
var builtins []*rule

func builtin(r rule) *rule {
	builtins = append(builtins, &r)
	return &r
}

func secretRule(id string, confidence float32) *rule {
	return builtin(rule{id: id, kind: "secret", tier: trace.TierHigh, confidence: confidence})
}

func personalRule(id string) *rule {
	return builtin(rule{id: id, kind: strings.ReplaceAll(id, "-", "_"), tier: trace.TierMedium, confidence: likely})
}

func builtinIDs() []string {
	ids := make([]string, len(builtins))
	for i, r := range builtins {
		ids[i] = r.id
	}
	return ids
}
