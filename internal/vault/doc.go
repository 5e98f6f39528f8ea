// Package vault keeps raw records encrypted in a folder or an S3 bucket.
//
// Records are batched into packs, compressed with zstd and encrypted with age.
// A worker holds a [Sealer], which has only public keys: it can write packs but
// not read them. The console holds an [Opener], which has the private keys.
//
// # Stored format, version 1
//
// Every later release reads this. NAME is "2027-01-02T09/150405.000-RANDOM": the
// hour of sealing in UTC, then the time. Expiry removes whole hours.
//
//	packs/NAME.zst.age     the raw records; see [Record]
//	flagged/NAME.zst.age   the records that need review, if any; see [Flagged]
//	index/NAME.json        keyed hashes and counts, in the clear; see [Index]
//	keys/KEYID.age         each [StateKey] that was used here
//	memory/PLACE/POSITION  what a worker learned from traces; see [Memory]
//	memory/forget/         a notice for each erased id; see [Erasures]
//	memory/erased/         the same, for gateways; see [Notices]
//	memory/retention/      who expires raw data, and when; see [ExpireUntended]
//	memory/skills/FILE     the index of a registered skill, in a [Box]
//	aside/RECORDID/LEVEL   sanitized records that a destination refused
//
// The index is written last, so it promises that the other two exist. A pack
// without an index was never acknowledged, and its records are sealed again in a
// later pack. Delivery is at least once: one record id may be in several packs.
package vault
