//go:build integration

// Package integration runs the traceveil binary against real servers. Use
// scripts/integration, which starts them.
package integration

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
)

const (
	kafkaAddress       = "127.0.0.1:19092"
	secureKafkaAddress = "127.0.0.1:19094"
	minioAddress       = "127.0.0.1:19000"
	serverUser         = "tester"

	// patience only bounds a test that is failing; none measures time.
	patience = 3 * time.Minute
)

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func tool(path string) string { return testkit.Must(filepath.Abs("../.tools/" + path)) }

func password(server string) string {
	return strings.TrimSpace(string(testkit.Must(os.ReadFile(tool(server + "/run/password")))))
}

func script(t testing.TB, server, verb string) {
	t.Helper()
	if out, err := exec.Command("../scripts/"+server, verb).CombinedOutput(); err != nil {
		t.Fatalf("%s %s: %v\n%s", server, verb, err, out)
	}
}

func uniqueName(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:10]) }

// kafkaClient is franz-go, so that the tests do not share the product's client.
func kafkaClient(t testing.TB, options ...kgo.Opt) *kgo.Client {
	client := testkit.Must(kgo.NewClient(append([]kgo.Opt{
		kgo.SeedBrokers(kafkaAddress), kgo.ProducerBatchMaxBytes(16 << 20), kgo.ProducerLinger(0),
		kgo.MetadataMinAge(100 * time.Millisecond), kgo.UnknownTopicRetries(-1),
	}, options...)...))

	t.Cleanup(client.Close)
	return client
}

// newTopic takes settings such as "retention.ms=1000".
func newTopic(t testing.TB, partitions int32, settings ...string) string {
	t.Helper()
	topic := kmsg.NewCreateTopicsRequestTopic()
	topic.Topic, topic.NumPartitions, topic.ReplicationFactor = uniqueName("topic"), partitions, 1
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		topic.Configs = append(topic.Configs, kmsg.CreateTopicsRequestTopicConfig{Name: name, Value: &value})
	}
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = append(request.Topics, topic)
	client := kafkaClient(t)
	testkit.Check(t, kerr.ErrorForCode(testkit.Must(request.RequestWith(t.Context(), client)).Topics[0].ErrorCode))
	t.Cleanup(func() {
		remove := kmsg.NewPtrDeleteTopicsRequest()
		remove.Topics = []kmsg.DeleteTopicsRequestTopic{{Topic: &topic.Topic}}
		_, _ = remove.RequestWith(context.Background(), client)
	})
	return topic.Topic
}

func kafkaURL(topic string) string { return "kafka://" + kafkaAddress + "/" + topic }

func produce(t testing.TB, topic string, records ...*kgo.Record) {
	t.Helper()
	testkit.Check(t, kafkaClient(t, kgo.DefaultProduceTopic(topic)).ProduceSync(t.Context(), records...).FirstErr())
}

// committed sums the offsets that the workers of a topic have committed.
func committed(t testing.TB, client *kgo.Client, topic string) (sum int64) {
	request := kmsg.NewPtrOffsetFetchRequest()
	request.Group = "traceveil-" + topic
	if response, err := request.RequestWith(t.Context(), client); err == nil && len(response.Topics) > 0 {
		for _, partition := range response.Topics[0].Partitions {
			sum += max(partition.Offset, 0)
		}
	}
	return sum
}

func awaitCommit(t testing.TB, topic string, want int) {
	t.Helper()
	client := kafkaClient(t)
	eventually(t, "the offsets are committed", func() bool { return committed(t, client, topic) == int64(want) })
}

// A tail collects everything on a topic.
type tail struct {
	mu      sync.Mutex
	records []*kgo.Record
}

func follow(t testing.TB, topic string) *tail {
	client, tail := kafkaClient(t, kgo.ConsumeTopics(topic), kgo.FetchMaxWait(200*time.Millisecond)), new(tail)
	go func() {
		for t.Context().Err() == nil {
			records := client.PollFetches(t.Context()).Records()
			tail.mu.Lock()
			tail.records = append(tail.records, records...)
			tail.mu.Unlock()
		}
	}()
	return tail
}

func (l *tail) all() []*kgo.Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.records
}

func (l *tail) await(t testing.TB, n int) []*kgo.Record {
	t.Helper()
	eventually(t, "the records are on the topic", func() bool { return len(l.all()) >= n })
	return l.all()
}

func header(record *kgo.Record, name string) string {
	for _, h := range record.Headers {
		if h.Key == name {
			return string(h.Value)
		}
	}
	return ""
}

// A testVault is a new bucket in MinIO, and its keys.
type testVault struct {
	keys, bucket string
	store        vault.Store
}

func newVault(t testing.TB) *testVault {
	v := &testVault{keys: t.TempDir(), bucket: uniqueName("vault")}
	testkit.Check(t, vault.MakeKeys(v.keys))
	v.store = testkit.Must(vault.OpenBucket(vault.S3Config{
		Endpoint: minioAddress, Bucket: v.bucket, AccessKey: serverUser, SecretKey: password("minio"),
	}))

	return v
}

// flags give a worker the public key only.
func (v *testVault) flags() []string {
	return []string{
		"--vault", "s3://" + minioAddress + "/" + v.bucket,
		"--vault-key", filepath.Join(v.keys, vault.PublicKeyFile), "--state-key", filepath.Join(v.keys, vault.StateKeyFile),
	}
}

// records opens every pack, and returns the raw records by id.
func (v *testVault) records(t testing.TB) map[string]vault.Record {
	opener := vault.NewOpener(v.store, testkit.Must(vault.ReadPrivateKeys(filepath.Join(v.keys, vault.PrivateKeyFile))))
	records := map[string]vault.Record{}
	for _, name := range testkit.Must(vault.Packs(t.Context(), v.store, time.Time{})) {
		for _, record := range testkit.Must(opener.Records(t.Context(), name)) {
			records[record.ID] = record
		}
	}
	return records
}

// objects returns the bucket as someone without a key sees it.
func (v *testVault) objects(t testing.TB) map[string][]byte {
	objects := map[string][]byte{}
	for object, err := range v.store.List(t.Context(), "") {
		testkit.Check(t, err)
		objects[object.Key], _ = v.store.Get(t.Context(), object.Key) // old memory may just have been pruned
	}
	return objects
}
