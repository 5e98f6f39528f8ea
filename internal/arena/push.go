package arena

import (
	"slices"
	"unsafe"
)

// Push is append for lists that one record can make very long. It doubles their room,
// where append would add a quarter and so copy each item five times.
func Push[T any](list []T, item T) []T { return append(Spare(list), item) }

// Spare returns the list with room for one more item, which it makes as [Push] does.
func Spare[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return double(list)
}

func double[T any](list []T) []T { return slices.Grow(list, len(list)+1) }

// AsString returns b, which must not change while the string is in use, without copying it.
func AsString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
