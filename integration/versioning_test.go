//go:build integration

package integration

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/traceveil/traceveil/internal/testkit"
	"github.com/traceveil/traceveil/internal/vault"
)

func TestErasureLeavesNoOldVersion(t *testing.T) {
	t.Parallel()
	v, data, ctx := newVault(t), t.TempDir(), t.Context()
	client := testkit.Must(minio.New(minioAddress, &minio.Options{Creds: credentials.NewStaticV4(serverUser, password("minio"), "")}))
	testkit.Check(t, client.MakeBucket(ctx, v.bucket, minio.MakeBucketOptions{}))
	testkit.Check(t, client.EnableVersioning(ctx, v.bucket))
	run := command(t, append([]string{"run", "--from", "-"}, v.flags()...)...)
	run.Stdin = strings.NewReader(`{"trace_id":"t1","text":"one"}` + "\n" + `{"trace_id":"t2","text":"two"}` + "\n")
	testkit.Check(t, run.Run())
	startConsole(t, command(t), slices.Concat(v.flags(), []string{"--data", data, "--private-key", filepath.Join(v.keys, vault.PrivateKeyFile)})...)

	eraseLeaves := func(trace string, want int) {
		output(t, "erase", "--data", data, trace, "--reason", "a test")
		versions := slices.Collect(client.ListObjectsIter(ctx, v.bucket, minio.ListObjectsOptions{Prefix: "packs/", Recursive: true, WithVersions: true}))
		if len(versions) != want || len(v.records(t)) != want {
			t.Errorf("after erasing %s: %+v", trace, versions)
		}
	}
	eraseLeaves("t1", 1)
	testkit.Check(t, client.SuspendVersioning(ctx, v.bucket))
	eraseLeaves("t2", 0)
}
