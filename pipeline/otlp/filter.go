package otlp

import (
	"strconv"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

// Filter returns the payload with only the items of the traces that keep picks, or
// nil if there are none. Keep gets a [Part.Trace]. A payload that cannot be divided
// gives [ErrMalformed].
func Filter(data []byte, format delivery.Format, keep func(trace string) bool) ([]byte, error) {
	p, err := open(data, format)
	if err != nil {
		return nil, ErrMalformed
	}
	for _, part := range p.split(func(_ int, item node) string { return strconv.FormatBool(keep(p.id(item.data, p.traceID))) }) {
		switch part.Trace {
		case "true":
			return part.Data, nil
		case "":
			return nil, ErrMalformed
		}
	}
	return nil, nil
}
