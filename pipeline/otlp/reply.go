package otlp

import (
	"bytes"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

const (
	protobufType = "application/x-protobuf"
	jsonType     = "application/json"
)

// FormatOf returns the format that a request's Content-Type declares.
func FormatOf(r *http.Request, signal delivery.Signal) (delivery.Format, bool) {
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return delivery.Format{Signal: signal, JSON: mediaType == jsonType}, mediaType == jsonType || mediaType == protobufType
}

// ContentType returns the media type of an OTLP format.
func ContentType(format delivery.Format) string {
	if format.JSON {
		return jsonType
	}
	return protobufType
}

// Success encodes an export response. With a message it is a partial success,
// which a client reports and does not retry.
func Success(format delivery.Format, rejected int64, message string) []byte {
	switch {
	case message == "" && format.JSON:
		return []byte("{}")
	case message == "":
		return nil
	case !format.JSON:
		return appendBytes(nil, 1, numberAndText(rejected, message))
	case format.Signal == delivery.Logs:
		return fmt.Appendf(nil, `{"partialSuccess":{"rejectedLogRecords":"%d","errorMessage":%s}}`, rejected, quote(message))
	}
	return fmt.Appendf(nil, `{"partialSuccess":{"rejectedSpans":"%d","errorMessage":%s}}`, rejected, quote(message))
}

// Failure encodes a google.rpc.Status.
func Failure(format delivery.Format, code int, message string) []byte {
	if format.JSON {
		return fmt.Appendf(nil, `{"code":%d,"message":%s}`, code, quote(message))
	}
	return numberAndText(int64(code), message)
}

func numberAndText(number int64, text string) []byte {
	return appendBytes(protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), uint64(number)), 2, []byte(text))
}

// rejected reads partial_success from a reply in either encoding; Langfuse
// answers in JSON whatever it was sent.
func rejected(body []byte) error {
	count := wireInteger(wireValue(wireValue(body, 1), 1))
	if bytes.HasPrefix(body, []byte("{")) {
		count = gjson.GetBytes(body, "partial*uccess.rejected*").Int()
	}
	if count > 0 {
		return delivery.Rejected(count)
	}
	return nil
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	return 0
}
