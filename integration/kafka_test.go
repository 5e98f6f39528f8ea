//go:build integration

package integration

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/kafka"
	"github.com/traceveil/traceveil/pipeline/service"
)

func TestKafkaToKafka(t *testing.T) {
	t.Parallel()
	in, out, review, v := newTopic(t, 1), newTopic(t, 3), uniqueName("review"), newVault(t)
	tooDeep := strings.Repeat(`{"a":`, 600) + `"` + plantedPrompt + `"` + strings.Repeat("}", 600)
	var sent []*kgo.Record
	for i, value := range slices.Concat([][]byte{[]byte(tooDeep)}, realFormats()) {
		sent = append(sent, &kgo.Record{Key: fmt.Append(nil, "trace-", i), Value: value, Headers: []kgo.RecordHeader{
			{Key: "region", Value: []byte("eu-west")}, {Key: "authorization", Value: []byte("Bearer " + plantedToken())},
		}})
	}
	sent[1].Key, sent[2].Key = []byte("a."+plantedEmail), []byte("b."+plantedEmail)
	produce(t, in, sent...)

	w := startWorker(t, v, "--from", kafkaURL(in), "--to", kafkaURL(out), "--review", kafkaURL(review))
	got := follow(t, out).await(t, len(sent))
	awaitCommit(t, in, len(sent))
	w.stop()

	raw := v.records(t)
	for i, record := range got {
		wantNoMarker(t, "the output", fmt.Sprintf("%s %s %s", record.Key, record.Value, record.Headers))
		if kept := bytes.Contains(record.Value, []byte(keptQuestion)); kept != (i > 0) {
			t.Errorf("record %d is %s", i, record.Value)
		}
		if hashed := !bytes.Equal(record.Key, sent[i].Key); hashed != (i == 1 || i == 2) || bytes.Equal(got[1].Key, got[2].Key) {
			t.Errorf("record %d has key %q", i, record.Key)
		}
		if header(record, "region") != "eu-west" || header(record, delivery.PolicyHeader) == "" {
			t.Errorf("record %d has headers %s", i, record.Headers)
		}
		sealed := raw[header(record, kafka.RecordHeader)]
		if !bytes.Equal(sealed.Data, sent[i].Value) || !bytes.Equal(sealed.Key, sent[i].Key) || !bytes.Equal(sealed.Headers[1].Value, sent[i].Headers[1].Value) {
			t.Errorf("record %d is sealed as %+v", i, sealed)
		}
	}
	var flagged service.Review
	message := follow(t, review).await(t, 1)[0].Value
	if json.Unmarshal(message, &flagged) != nil || flagged.RecordID != header(got[0], kafka.RecordHeader) || len(flagged.Reasons) == 0 {
		t.Errorf("review message = %s", message)
	}
	wantNoMarker(t, "the review topic or the log", string(message)+w.log.String())
	wantStockRecovery(t, v, raw)
}

// wantStockRecovery runs the recipe in docs/vault.md on every pack.
func wantStockRecovery(t *testing.T, v *testVault, want map[string]vault.Record) {
	_, recipe, _ := strings.Cut(string(testkit.Must(os.ReadFile("../docs/vault.md"))), "```sh\n# recover\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	for key, data := range v.objects(t) {
		if strings.HasPrefix(key, "packs/") {
			testkit.Check(t, os.WriteFile(filepath.Join(v.keys, "pack.zst.age"), data, 0o600))
			cmd := exec.Command("bash", "-euo", "pipefail", "-c", recipe)
			cmd.Dir, cmd.Env = v.keys, []string{"PATH=" + tool("age/bin") + ":" + os.Getenv("PATH")}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
		}
	}
	for id := range want {
		if got := testkit.Must(os.ReadFile(filepath.Join(v.keys, id+".raw"))); !bytes.Equal(got, want[id].Data) {
			t.Errorf("age and zstd recovered %q", got)
		}
	}
}

func TestRecordTooLargeForItsTopic(t *testing.T) {
	t.Parallel()
	in, out, v := newTopic(t, 1), newTopic(t, 1, "max.message.bytes=20000"), newVault(t)
	var counts []int
	for range 20000 {
		counts = append(counts, int(rand.Text()[0])*int(rand.Text()[0]))
	}
	large := toJSON(object{"counts": counts, "note": plantedQuestion})
	key := []byte("trace")
	produce(t, in, &kgo.Record{Key: key, Value: large}, &kgo.Record{Key: key, Value: chatRequest(2)})
	startWorker(t, v, "--from", kafkaURL(in), "--to", kafkaURL(out))
	got := follow(t, out).await(t, 2)
	var notice struct{ Traceveil struct{ Object string } }
	testkit.Check(t, json.Unmarshal(got[0].Value, &notice))
	aside := string(testkit.Must(v.store.Get(t.Context(), notice.Traceveil.Object)))
	wantNoMarker(t, "the record set aside", aside)
	if !strings.Contains(aside, keptQuestion) || !strings.Contains(aside, string(toJSON(counts))) || !bytes.Contains(got[1].Value, []byte(keptQuestion)) {
		t.Errorf("set aside %.200s, and then published %s", aside, got[1].Value)
	}
}

func TestTLSAndSASL(t *testing.T) {
	t.Parallel()
	in, out, v := newTopic(t, 1), newTopic(t, 1), newVault(t)
	flags := func(password string) []string {
		return []string{
			"--from", "kafka://" + secureKafkaAddress + "/" + in + "?tls=true",
			"--to", "kafka://" + serverUser + ":" + password + "@" + secureKafkaAddress + "/" + out + "?tls=true",
			"--ca", tool("kafka/run/cert.pem"), "--kafka-user", serverUser, "--kafka-password", password,
		}
	}
	produce(t, in, &kgo.Record{Value: chatRequest(1)})
	w := startWorker(t, v, flags(password("kafka"))...)
	follow(t, out).await(t, 1)
	if _, metrics := w.get("/metrics"); strings.Contains(w.log.String()+metrics, password("kafka")) {
		t.Error("the password is in the log or the metrics")
	}
	output, err := command(t, slices.Concat([]string{"run"}, v.flags(), flags(marker))...).CombinedOutput()
	if wantNoMarker(t, "the error", string(output)); err == nil || !strings.Contains(string(output), "access denied") {
		t.Errorf("with a wrong password: %v\n%s", err, output)
	}
	if output, err = command(t, "check", "--from", kafkaURL(in)+"?tls=true").CombinedOutput(); err == nil || !strings.Contains(string(output), "?tls=false") {
		t.Errorf("with a broker that has no TLS: %v\n%s", err, output)
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	out, v := newTopic(t, 1), newVault(t)
	testkit.Check(t, v.store.(*vault.Bucket).Create(t.Context()))
	for _, test := range []struct{ setting, key, objection string }{
		{"retention.ms=3600000", "trace", ""},
		{"retention.ms=3600000", "", "no key"},
		{"retention.ms=-1", "trace", "longer than the vault"},
		{"retention.ms=2592000000", "trace", "longer than the vault"},
		{"cleanup.policy=compact", "trace", "longer than the vault"},
	} {
		in := newTopic(t, 2, test.setting)
		produce(t, in, &kgo.Record{Key: []byte(test.key), Value: chatRequest(1)})
		output, err := command(t, append([]string{"check", "--from", kafkaURL(in), "--to", kafkaURL(out)}, v.flags()...)...).CombinedOutput()
		if (err == nil) != (test.objection == "") || !strings.Contains(string(output), test.objection) {
			t.Errorf("%+v: %v\n%s", test, err, output)
		}
	}
	if left := v.objects(t); len(left) > 0 {
		t.Errorf("check left %v in the vault", slices.Collect(maps.Keys(left)))
	}
}
