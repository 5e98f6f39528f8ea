// Package audit keeps an append-only, hash-chained log in the vault's store.
//
// # Stored format, version 1
//
// Every later release reads this.
//
//	audit/log/SEQ.jsonl   up to 128 entries, one a line, from number SEQ (12 digits) on
//	audit/head.json       the number and hash of the last entry
//
// An entry's "prev" is the SHA-256 of the line before it. Entries and the head end
// in "sig", the HMAC-SHA256 of what comes before that field. The last signature
// vouches for the whole chain, so only the newest key is needed to verify it.
//
// A second copy of the head lies in another store. It shows when the log and its
// head were both put back to an earlier state.
package audit

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

const (
	version = 1
	folder  = "audit/log/"
	headKey = "audit/head.json"
	perFile = 128
	// afterBreak is the "prev" of the first entry added to a log that was found
	// broken, so that adding to a log never mends it.
	afterBreak = "broken"
)

// An Entry is one event. It holds no text from a trace.
type Entry struct {
	Version int       `json:"traceveil"`
	Seq     int       `json:"seq"` // from 1
	Time    time.Time `json:"time"`
	Event   string    `json:"event"`
	Actor   string    `json:"actor"`
	Trace   string    `json:"trace,omitempty"`
	Record  string    `json:"record,omitempty"`
	Token   string    `json:"token,omitempty"`
	Reason  string    `json:"reason,omitempty"` // the actor's
	Detail  string    `json:"detail,omitempty"`
	// Data is whatever the writer needs to rebuild its state from the log.
	Data json.RawMessage `json:"data,omitempty"`
	Prev string          `json:"prev"`

	// Signed reports, of an entry that was read, whether its own signature holds.
	Signed bool `json:"-"`
}

type head struct {
	Version int    `json:"traceveil"`
	Seq     int    `json:"head"`
	Hash    string `json:"hash"`
}

func fileKey(first int) string { return fmt.Sprintf("%s%012d.jsonl", folder, first) }

func hashOf(line []byte) string {
	sum := sha256.Sum256(line)
	return hex.EncodeToString(sum[:])
}

const sigField = `,"sig":"`

// sign encodes a struct as one line of JSON that ends in its signature.
func sign(key []byte, value any) ([]byte, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return withSignature(key, body[:len(body)-1]), nil
}

func withSignature(key, body []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(body)
	return fmt.Appendf(slices.Clip(body), "%s%x\"}\n", sigField, mac.Sum(nil))
}

// signer returns which of the keys signed a line, or -1.
func signer(keys [][]byte, line []byte) int {
	body := line[:max(0, bytes.LastIndex(line, []byte(sigField)))]
	return slices.IndexFunc(keys, func(key []byte) bool { return hmac.Equal(withSignature(key, body), line) })
}
