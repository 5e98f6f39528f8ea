package listener

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
	"github.com/traceveil/traceveil/pipeline/service"
)

const shipTimeout = time.Minute

// grpcCodes are the codes of google.rpc.Status. Of these, clients retry only 14.
var grpcCodes = map[int]int{
	http.StatusBadRequest:            3,
	http.StatusRequestEntityTooLarge: 8,
	http.StatusUnsupportedMediaType:  12,
	http.StatusServiceUnavailable:    14,
	http.StatusUnauthorized:          16,
}

// export serves OTLP/HTTP.
func (h *handler) export(signal delivery.Signal) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		format, ok := otlp.FormatOf(r, signal)
		var reply []byte
		refused := &refusal{status: http.StatusUnsupportedMediaType, text: "Content-Type must be application/x-protobuf or application/json"}
		if ok {
			reply, refused = h.accept(r, format, r.Body, r.Header.Get("Content-Encoding"), r.ContentLength)
		}
		format.JSON = format.JSON || !ok // for the person who sent it
		w.Header().Set("Content-Type", otlp.ContentType(format))
		if refused != nil {
			refused.setHeaders(w.Header())
			w.WriteHeader(refused.status)
			reply = otlp.Failure(format, grpcCodes[refused.status], refused.text)
		}
		_, _ = w.Write(reply)
	}
}

// exportGRPC serves OTLP/gRPC. A unary call is one message each way, behind a flag
// for compression and a length, with the status in trailers. Serving it here gives
// it the credentials, limits and memory budget of the other routes.
func (h *handler) exportGRPC(signal delivery.Signal) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var reply []byte
		refused := unreadable
		var prefix [5]byte
		if _, err := io.ReadFull(r.Body, prefix[:]); err == nil {
			length, encoding := int64(binary.BigEndian.Uint32(prefix[1:])), ""
			if prefix[0] == 1 {
				encoding = r.Header.Get("Grpc-Encoding")
			}
			reply, refused = h.accept(r, delivery.Format{Signal: signal}, io.LimitReader(r.Body, length), encoding, length)
		}
		w.Header().Set("Content-Type", "application/grpc")
		if refused != nil {
			w.Header().Set("Grpc-Status", strconv.Itoa(grpcCodes[refused.status]))
			w.Header().Set("Grpc-Message", refused.text)
			return
		}
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
		_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(reply))), reply...))
	}
}

// accept ships one export request and returns the encoded response.
func (h *handler) accept(r *http.Request, format delivery.Format, body io.Reader, encoding string, length int64) ([]byte, *refusal) {
	if !h.authorized(r) {
		return nil, unauthorized
	}
	wait, stopWaiting := context.WithTimeout(r.Context(), admitTimeout)
	defer stopWaiting()
	data, release, refused := h.shipping.read(wait, body, encoding, length)
	defer release()
	if refused != nil {
		return nil, refused
	}
	if format.JSON {
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	items, err := otlp.Count(data, format)
	switch {
	case len(data) == 0 || err == nil && items == 0 && !foreign(data, format):
		return otlp.Success(format, 0, ""), nil
	case err != nil || items == 0:
		return nil, &refusal{status: http.StatusBadRequest, text: "the body is not an OTLP export request for " + string(format.Signal)}
	}
	return h.ship(r.Context(), delivery.Message{Data: data, Format: format, Credentials: langfuseCredentials(r)})
}

// foreign tells some other JSON from an empty request. OTLP ignores unknown fields,
// but to acknowledge a record that has nothing else would lose it.
func foreign(data []byte, format delivery.Format) bool {
	signal := map[delivery.Signal]string{delivery.Traces: "resource*pans", delivery.Logs: "resource*ogs"}[format.Signal]
	return format.JSON && bytes.ContainsRune(data, '"') && !gjson.GetBytes(data, signal).Exists()
}

// ship takes a large batch as several records, one after another, which bounds the
// memory that it needs.
func (h *handler) ship(ctx context.Context, m delivery.Message) ([]byte, *refusal) {
	rejected, why := int64(0), ""
	for slice, items := range otlp.Slices(m.Data, m.Format) {
		// Shipping outlives a client that gives up. Its share of the budget stays taken,
		// and a destination that hangs is seen to fail.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shipTimeout)
		m.Data = slice
		receipt, err := h.Service.Accept(ctx, m)
		cancel()
		switch {
		case errors.Is(err, service.ErrCredentials):
			return nil, &refusal{status: http.StatusUnauthorized, text: service.ErrCredentials.Error()}
		case err != nil:
			busy, _ := errors.AsType[delivery.Busy](err)
			return nil, &refusal{http.StatusServiceUnavailable, "the vault or a destination is unavailable; try again", busy.Wait}
		case receipt.Unreadable != nil:
			rejected, why = rejected+int64(items), "sealed, but only a notice was published: "+receipt.Unreadable.Error()
		case receipt.SetAside:
			rejected, why = rejected+int64(items), "sealed, but a destination refused it"
		case receipt.Rejected > 0:
			rejected, why = rejected+receipt.Rejected, "sealed, but a destination dropped some of it"
		}
	}
	return otlp.Success(m.Format, rejected, why), nil
}
