// Package pipeline is Traceveil's engine: it takes records from agent traces and
// returns them safe to ship.
//
// A record goes one way through it. It is parsed into segments with roles; its
// trace's memory learns from it; detectors find what is sensitive; the policy
// decides; and the edits are spliced into the record's own bytes, so that all
// else stays as it was.
//
// [Engine.Redact] takes a record or a whole trace, [Engine.Copy] a file or pipe,
// and a [Stream] the records of many traces as a service receives them. None of
// them returns raw text on failure: what cannot be processed becomes a notice.
package pipeline

// The files, in the order in which a record meets them:
//
//	copy*      reads files and pipes, and runs their batches on all cores
//	worker*    parses a batch, and later splices it
//	stream*    holds records back until streamed text is whole, and answers are known
//	learn*     updates each trace's memory, with calls* and skills; memory* keeps it
//	sanitize   takes each segment through decide, detect*, guard, outline and model*
//	replace*   turns what was decided into edits
//
// draft* is the same for the gateway, which decides for itself.
