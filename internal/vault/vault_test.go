package vault

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/trace"
)

func stateKey(seed string) StateKey {
	sum := sha256.Sum256([]byte(seed))
	return testkit.Must(ParseStateKey([]byte(hex.EncodeToString(sum[:]))))
}

func eachStore(t *testing.T, test func(*testing.T, Store)) {
	t.Run("folder", func(t *testing.T) { test(t, testkit.Must(OpenFolder(t.TempDir()))) })
	t.Run("bucket", func(t *testing.T) { test(t, newBucket(t)) })
}

func newBucket(t *testing.T) *Bucket {
	server := httptest.NewServer(gofakes3.New(s3mem.New()).Server())
	t.Cleanup(server.Close)
	t.Setenv("AWS_ACCESS_KEY_ID", "tester")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "tester")
	bucket := testkit.Must(OpenBucket(S3Config{Endpoint: server.Listener.Addr().String(), Bucket: "vault", Prefix: "/team/"}))
	testkit.Check(t, bucket.Create(t.Context()))
	testkit.Check(t, bucket.Create(t.Context()))
	return bucket
}

func keysIn(t *testing.T, store Store, folder string) []string {
	var keys []string
	for object, err := range store.List(t.Context(), folder) {
		testkit.Check(t, err)
		keys = append(keys, object.Key)
	}
	return keys
}

func newVault(store Store) (*Sealer, *Opener) {
	identity := testkit.Must(age.GenerateHybridIdentity())
	return NewSealer(store, []age.Recipient{identity.Recipient()}, stateKey("test")), NewOpener(store, []age.Identity{identity})
}

// samplePack is also the content of testdata/v1, so it must not change.
func samplePack() Pack {
	at := time.Date(2027, 1, 2, 9, 30, 0, 0, time.UTC)
	return Pack{
		Name: "2027-01-02T09/093001.000-SAMPLE",
		Records: []Record{
			{
				ID: "record-1", Time: at, Origin: "kafka://raw/0/7", Traces: []string{"plaintext-trace", "plaintext-session"},
				Key: []byte("plaintext-key"), Headers: []Header{{"note", []byte{0, 0xff}}},
				Data: []byte("{\"text\": \"plaintext\",\r\n \"n\": 1}\n"),
			},
			{ID: "record-2", Time: at.Add(-time.Minute), Origin: "otlp", Data: []byte{0x0a, 0, 0xfe, '\n', '\n'}},
			{ID: "record-3", Time: at, Origin: "otlp", Data: []byte{}},
		},
		Flagged: []Flagged{{
			ID: "record-1", Time: at, Route: trace.Hold, Reasons: []string{"unsure"}, Level: trace.LevelMedium, Policy: "p1",
			Data:     []byte(`{"text": "plaintext [REDACTED:email]"}`),
			Removals: []Removal{{Start: 10, End: 19, Role: trace.User, Kind: "email", Tier: trace.TierMedium, Confidence: 0.5, Action: trace.Redact}},
		}},
		Counts: []Count{
			{Kind: "skill", Tier: trace.TierHigh, Skill: "pricing", N: 1},
			{Kind: "email", Tier: trace.TierMedium, Service: "shop", N: 2},
			{Kind: "email", Tier: trace.TierMedium, Service: "shop", N: 3},
		},
	}
}

// wantSample reads the sample back the way the console does: with the private key alone.
func wantSample(t *testing.T, store Store, opener *Opener) {
	t.Helper()
	ctx, want := t.Context(), samplePack()
	if names := testkit.Must(Packs(ctx, store, want.Name.Time())); !slices.Equal(names, []Name{want.Name}) {
		t.Fatalf("packs = %v", names)
	}
	if got := testkit.Must(opener.Records(ctx, want.Name)); !reflect.DeepEqual(got, want.Records) {
		t.Errorf("records = %+v", got)
	}
	if got := testkit.Must(opener.Flagged(ctx, want.Name)); !reflect.DeepEqual(got, want.Flagged) {
		t.Errorf("flagged = %+v", got)
	}
	index := testkit.Must(ReadIndex(ctx, store, want.Name))
	counts := []Count{{Kind: "email", Tier: trace.TierMedium, Service: "shop", N: 5}, want.Counts[0]}
	if index.Records != 3 || index.Flagged != 1 || index.Last.Sub(index.First) != time.Minute || !slices.Equal(index.Counts, counts) {
		t.Errorf("index = %+v", index)
	}
	key := testkit.Must(opener.StateKey(ctx, index.KeyID))
	for id, listed := range map[string]bool{"record-2": true, "plaintext-trace": true, "plaintext-session": true, "other": false} {
		if found := bytes.Contains(index.IDs, binary.BigEndian.AppendUint64(nil, uint64(key.Digest(id)))); found != listed {
			t.Errorf("index lists %s: %v", id, found)
		}
	}
}

func TestStore(t *testing.T) {
	eachStore(t, func(t *testing.T, store Store) {
		ctx := t.Context()
		for _, key := range []string{"a/b/1", "a/b/2", "a/bc/3", "a/b/1"} {
			testkit.Check(t, store.Put(ctx, key, []byte(key)))
		}
		if got := keysIn(t, store, "a/b/"); !slices.Equal(got, []string{"a/b/1", "a/b/2"}) {
			t.Errorf("list = %v", got)
		}
		if got := keysIn(t, store, "nothing/"); got != nil {
			t.Errorf("list of a missing folder = %v", got)
		}
		if got := testkit.Must(store.Get(ctx, "a/b/2")); string(got) != "a/b/2" {
			t.Errorf("get = %q", got)
		}
		testkit.Check(t, store.Delete(ctx, "a/b/2"))
		testkit.Check(t, store.Delete(ctx, "a/b/2"))
		if _, err := store.Get(ctx, "a/b/2"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("get after delete: %v", err)
		}
	})
}

func TestFolderKeepsKeysInside(t *testing.T) {
	if err := testkit.Must(OpenFolder(filepath.Join(t.TempDir(), "vault"))).Put(t.Context(), "../outside", nil); err == nil {
		t.Error("wrote outside the folder")
	}
}

func TestSealAndOpen(t *testing.T) {
	eachStore(t, func(t *testing.T, store Store) {
		sealer, opener := newVault(store)
		testkit.Check(t, sealer.Register(t.Context()))
		testkit.Check(t, sealer.Seal(t.Context(), samplePack()))
		testkit.Check(t, sealer.Memory("place").Save(t.Context(), 1, []byte("plaintext"), true))
		wantSample(t, store, opener)
		for _, key := range keysIn(t, store, "") {
			if bytes.Contains(testkit.Must(store.Get(t.Context(), key)), []byte("plaintext")) {
				t.Errorf("%s can be read without a key", key)
			}
		}
	})
}

func TestAnyBytesComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sealer, opener := newVault(testkit.Must(OpenFolder(t.TempDir())))
	pack := Pack{Name: NewName(time.Now())}
	for range 300 {
		data := make([]byte, random.IntN(2000))
		for i := range data {
			data[i] = "\n\r{}\"\x00\xffa"[random.IntN(8)]
		}
		pack.Records = append(pack.Records, Record{Data: data})
	}
	testkit.Check(t, sealer.Seal(t.Context(), pack))
	if !reflect.DeepEqual(testkit.Must(opener.Records(t.Context(), pack.Name)), pack.Records) {
		t.Error("records changed")
	}
}

func TestUnreadablePacks(t *testing.T) {
	store, ctx, name := testkit.Must(OpenFolder(t.TempDir())), t.Context(), samplePack().Name
	sealer, opener := newVault(store)
	testkit.Check(t, sealer.Seal(ctx, samplePack()))
	_, stranger := newVault(store)
	if _, err := stranger.Records(ctx, name); !errors.Is(err, ErrWrongKey) {
		t.Errorf("another key: %v", err)
	}
	rotated := NewOpener(store, slices.Concat(stranger.identities, opener.identities))
	testkit.Must(rotated.Records(ctx, name))

	sealed := testkit.Must(store.Get(ctx, name.packKey()))
	testkit.Check(t, store.Put(ctx, name.packKey(), sealed[:len(sealed)-1]))
	if _, err := opener.Records(ctx, name); !errors.Is(err, ErrDamaged) {
		t.Errorf("cut short: %v", err)
	}
	if _, err := expandFrames[recordFrame, Record](compressor().EncodeAll([]byte("{\"traceveil\":1}\n{\"size\":9}\nshort\n"), nil)); !errors.Is(err, ErrDamaged) {
		t.Errorf("wrong size: %v", err)
	}
	testkit.Check(t, store.Put(ctx, name.indexKey(), []byte(`{"traceveil":2,"ids":{}}`)))
	if _, err := ReadIndex(ctx, store, name); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("newer version: %v", err)
	}
}

func TestMemory(t *testing.T) {
	store, ctx := testkit.Must(OpenFolder(t.TempDir())), t.Context()
	sealer, _ := newVault(store)
	memory := sealer.Memory("p")
	if got := testkit.Must(memory.Load(ctx, 0)); got != nil || !memory.NeedsWhole(1) {
		t.Errorf("fresh memory = %q", got)
	}
	testkit.Check(t, memory.Save(ctx, 9, []byte("whole"), true))
	testkit.Check(t, memory.Save(ctx, 100, []byte("+a"), false))
	late := sealer.Memory("p") // a worker that has lost the partition
	testkit.Must(late.Load(ctx, 9))
	testkit.Check(t, late.Save(ctx, 20, []byte("+b"), false))
	for position, want := range map[int64]string{0: "whole", 19: "whole", 20: "whole+b", 100: "whole+a", 500: "whole+a"} {
		if got := bytes.Join(testkit.Must(sealer.Memory("p").Load(ctx, position)), nil); string(got) != want {
			t.Errorf("at %d loaded %q, want %q", position, got, want)
		}
	}
	memory = sealer.Memory("p")
	testkit.Must(memory.Load(ctx, 100))
	testkit.Check(t, memory.Prune(ctx))
	if got := keysIn(t, store, "memory/"); !slices.Equal(got, []string{"memory/p/100", "memory/p/9"}) {
		t.Errorf("after pruning: %v", got)
	}
	if memory.NeedsWhole(101) || !memory.NeedsWhole(100) {
		t.Error("changes may only follow the last link")
	}

	testkit.Check(t, store.Put(ctx, "memory/copied/9", testkit.Must(store.Get(ctx, "memory/p/9"))))
	wantDamaged := func(what string, memory *Memory) {
		if _, err := memory.Load(ctx, 100); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: %v", what, err)
		}
	}
	wantDamaged("from another place", sealer.Memory("copied"))
	wantDamaged("under another key", NewSealer(store, nil, stateKey("other")).Memory("p"))
	testkit.Check(t, store.Delete(ctx, "memory/p/9"))
	wantDamaged("with a link missing", sealer.Memory("p"))
}

func TestKeys(t *testing.T) {
	dir := t.TempDir()
	read := func(name string) []byte { return testkit.Must(os.ReadFile(filepath.Join(dir, name))) }
	testkit.Check(t, MakeKeys(dir))
	public, state := read(PublicKeyFile), read(StateKeyFile)
	testkit.Check(t, os.Remove(filepath.Join(dir, PublicKeyFile)))
	testkit.Check(t, MakeKeys(dir))
	if !bytes.Equal(public, read(PublicKeyFile)) || !bytes.Equal(state, read(StateKeyFile)) {
		t.Error("a key was replaced")
	}
	saved := func(text []byte) []byte { return []byte("\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n\r\n")) }
	testkit.Must(ParsePublicKeys(saved(public)))
	key := testkit.Must(ParseStateKey(saved(state)))
	if printed := fmt.Sprintf("%v %#v %x", key, key, key); strings.Contains(printed, string(state[:8])) {
		t.Errorf("the state key prints as %s", printed)
	}
	if _, err := ParsePublicKeys(read(PrivateKeyFile)); err == nil || strings.Contains(err.Error(), "AGE-SECRET") {
		t.Errorf("a private key as public: %v", err)
	}
}

// Deleting a folder's last object removes the folder, which another writer may be about to use.
func TestPutAndDeleteInOneFolderAtOnce(t *testing.T) {
	folder := testkit.Must(OpenFolder(t.TempDir()))
	testkit.Check(t, several([]string{"held/a", "held/b", "held/c"}, func(key string) (err error) {
		for i := 0; i < 200 && err == nil; i++ {
			err = errors.Join(folder.Put(t.Context(), key, nil), folder.Delete(t.Context(), key))
		}
		return err
	}))
}
