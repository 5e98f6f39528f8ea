package files

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

// Ledger returns the name of the file that says which policy made the records at path.
// They have no place for that themselves, since what is not removed stays byte for byte.
func Ledger(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		path = target
	}
	return path + ".policy"
}

// An entry is a line of a ledger. It holds from its offset, in bytes, to that of the next.
type entry struct {
	Offset int64     `json:"offset"`
	Policy string    `json:"policy"`
	Level  string    `json:"level"`
	Time   time.Time `json:"time"`
}

type ledger struct {
	records *os.File
	last    entry
}

// note adds an entry if the records that come next have another policy than the last,
// or begin the file, as they do after it was truncated.
func (l *ledger) note(headers []delivery.Header) error {
	info, err := l.records.Stat()
	if err != nil {
		return err
	}
	next := entry{Offset: info.Size(), Time: time.Now().UTC()}
	for _, header := range headers {
		switch header.Name {
		case delivery.PolicyHeader:
			next.Policy = string(header.Value)
		case delivery.LevelHeader:
			next.Level = string(header.Value)
		}
	}
	if next.Policy == "" || next.Policy == l.last.Policy && next.Level == l.last.Level && next.Offset > 0 {
		return nil
	}
	file, err := os.OpenFile(Ledger(l.records.Name()), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	switch {
	case errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS):
		err = nil // only the file itself may be written, so the log must do
	case err == nil:
		err = errors.Join(json.NewEncoder(file).Encode(next), file.Sync(), file.Close())
	}
	if err == nil {
		l.last = next
	}
	return err
}
