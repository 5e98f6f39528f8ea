package rules

// A topic is what a telling word announces.
type topic uint8

const (
	noTopic topic = iota

	// Credentials, from the word that says least about its value to the one
	// that says most.
	aboutParameter // a secret only as a parameter of a URL
	aboutKey
	aboutToken
	aboutSecretID // a secret only if it is a UUID, as in Vault and Consul
	aboutSecret
	aboutPIN
	aboutPassword
	aboutPassphrase
	aboutAuthorization
	aboutCookie

	// Personal data.
	aboutPhone
	aboutCard
	aboutCVV
	aboutIBAN
	aboutBankAccount
	aboutSSN
	aboutSSNEnd
	aboutNationalID
	aboutPassport
	aboutLicence
	aboutInsurance
	aboutPlate
	aboutVehicle
	aboutDevice
	aboutCoordinates
	aboutBirth
	aboutSalary
	aboutHandle
	aboutUser

	// Words that are part of a construct, not the name of a value.
	aboutBearer
	aboutAssertion
	aboutKeyBlock
	aboutHexKeys
	aboutCommand
	aboutSetting
	aboutBundler
	aboutHome
	aboutProfile
	aboutComputer
	aboutWebhook
	aboutLogin
	aboutStdin
	aboutMask
	aboutHash
	aboutFileMode
	aboutUserID
	aboutDisguise
	aboutInsert
	aboutDuplicate
	aboutAccount
	aboutUserFlag
	aboutCopy
	aboutJar
	aboutManifest
	aboutFirstArgument
	aboutSecondArgument
	aboutThirdArgument
	aboutCall
	aboutRole
	aboutEncodedPair
	aboutPatient
	aboutWiFi
	aboutKeyBytes
	aboutDialUp
)

func (t topic) hasValue() bool { return t != noTopic && t < aboutBearer }
func (t topic) personal() bool { return t >= aboutPhone && t <= aboutUser }

// A label is what a word or name says about the value that goes with it.
type label struct {
	topic topic
	// weak is set if the word has other meanings, so that the value itself
	// must look the part.
	weak bool
}

func (l label) outranks(other label) bool {
	if l.topic == noTopic || other.topic == noTopic {
		return other.topic == noTopic
	}
	if l.weak != other.weak {
		return other.weak
	}
	return l.topic > other.topic
}
