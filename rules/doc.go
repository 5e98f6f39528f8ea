// Package rules finds secrets, structured personal data and whatever users
// describe in rules of their own.
//
// One pass over the text sorts bytes into classes and stops only where something
// sensitive could stand: at a telling word, a long token, a run of digits or an
// '@'. A small matcher then reads that place. Regular expressions run only on a
// token that bears a vendor's prefix, and for users' own patterns. Time grows
// linearly with the text, and nothing in the text can switch a rule off.
//
// The package does no decoding: callers undo escapes and encodings first.
//
// # The way through
//
// [Set.Detect] starts the scan. A file's prefix names its stage:
//
//	scan*        stops at a phrase of vocabulary.go or at a rare shape;
//	  │          scan_dispatch.go lists every stop and the matchers that it calls
//	  ├► named*      a name announces a value: finds that value, with a file for each
//	  │              notation (assignment, sentence, table, chat, field)
//	  ├► secret_*    a construct or a shape gives a secret away, with a file for each sort
//	  └► personal_*  the same for personal data, with a file for each kind
//	       │
//	     judge_*   says whether a value is a secret, or code, a placeholder or an order number
//	       │
//	     report.go adds the finding under a rule of builtin.go, unless allow.go exempts it
//
// Every stage reads with the text_* files, which know nothing of secrets. The rules
// that users write (config.go, custom*.go) run after the scan and share only the report.
//
// A function named on… handles a stop of the scan, find… reports what it finds, read…
// takes text apart, is… judges, and …End returns where a value ends, or 0 if none is there.
//
// # Adding to it
//
//   - Another word or language for a known topic: a phrase in vocabulary.go.
//   - A program that takes a password: a line in secret_command.go or secret_operand.go.
//   - A command that stores a setting by name: a phrase under aboutSetting.
//   - A prefix of keys: a word in secret_prefixed.go.
//   - A kind of personal data that has a name: a rule in builtin.go, a topic in topic.go, its
//     phrases, and its entries in [personalRules] and [personalEnd]. Every notation then knows it.
//   - A construct: a topic, the phrase that is rarest in it, and a case in [scanner.onLabel].
//
// A matcher hangs off a stop, and so costs nothing on ordinary text. One that can read far
// notes in scanner.done where it stopped. Hits and near misses go in secrets_test.go or
// personal_test.go, where the property tests pick them up.
package rules
