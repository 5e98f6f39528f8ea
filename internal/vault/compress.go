package vault

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// maxPlain bounds what one object may expand to. A pack holds a few megabytes,
// or one record of at most 64 MiB.
const maxPlain = 1 << 30

// Both are made on first use, and their options are constants that cannot fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		// Whatever is compressed is then authenticated, so it needs no checksum.
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxPlain))
		return decoder
	})
)
