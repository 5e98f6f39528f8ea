package frame

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/traceveil/traceveil/internal/testkit"
)

func readAll(t *testing.T, r io.Reader) (frames []Frame) {
	t.Helper()
	for reader := NewReader(r, -1); ; {
		more, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return frames
		} else if err != nil {
			t.Fatal(err)
		}
		frames = append(frames, more...)
	}
}

func TestFrames(t *testing.T) {
	want := []string{
		"{\"a\":1}\r\n", "\r\n{\n  \"b\": [\n    \"}\"\n  ]\n}\n", "[INFO] plain\n", "event: x\ndata: {}\n",
		"{\"cut\":\"shor\n", "{\"cut\":[1,2\n", "{\"c\":3}",
	}
	text := "\uFEFF" + strings.Join(want, "")
	var got []string
	for _, frame := range readAll(t, strings.NewReader(text)) {
		got = append(got, frame.Text)
	}
	for name, got := range map[string][]string{"Split": Split(text), "Reader": got} {
		if strings.Join(got, "|") != strings.Join(want, "|") {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if slow := readAll(t, iotest.OneByteReader(strings.NewReader(want[1][2:]+want[0]))); len(slow) != 2 || slow[1].Line != 6 {
		t.Errorf("a byte at a time: got %+v", slow)
	}
}

func TestOversizeRecordIsSkipped(t *testing.T) {
	filler := strings.Repeat("x", 1<<20)
	for name, huge := range map[string]string{
		"one line":   `{"a":"` + strings.Repeat(filler, 66) + "\"}\n",
		"many lines": "[\n" + strings.Repeat(`  "`+filler+"\",\n", 66) + "  1\n]\n",
	} {
		frames := readAll(t, strings.NewReader("{\"n\":1}\n"+huge+"{\"n\":2}\n"))
		if len(frames) != 3 || !errors.Is(frames[1].Err, ErrTooLarge) || frames[1].Line != 2 ||
			frames[2].Text != "{\"n\":2}\n" || frames[2].Line != 2+strings.Count(huge, "\n") {
			t.Errorf("%s: got %d frames, the last at line %d", name, len(frames), frames[len(frames)-1].Line)
		}
	}
}

func TestFramesOfAFileDoNotDependOnItsReads(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	text := strings.Repeat("a plain line that goes on for a little while\n", 9000) + testkit.Jumble(rng, 2000, "{\"n\":1}\n", "plain\n", "event: x\ndata: {}\n", "{\n \"n\": 2\n}\n")
	for _, src := range []io.Reader{strings.NewReader(text), iotest.HalfReader(strings.NewReader(text))} {
		var got []string
		for reader := NewReader(src, int64(len(text))); ; {
			frames, err := reader.Next()
			if err != nil {
				break
			}
			for _, frame := range frames {
				got = append(got, frame.Text)
			}
		}
		if want := Split(text); !slices.Equal(got, want) {
			t.Errorf("got %d frames, which are not the %d of the whole text", len(got), len(want))
		}
	}
}

func TestDocumentBrokenAfterAnObjectIsOneFrame(t *testing.T) {
	for _, text := range []string{
		"{\"steps\":[{\"n\":1}\n,{\"thinking\":\"why\"}]}\n",
		"{\"steps\":[{\"n\":1}\r\n  ],\"thinking\":\"why\"}\r\n",
	} {
		if frames := Split(text + `{"n":2}`); len(frames) != 2 || frames[0] != text {
			t.Errorf("%q was cut into %q", text, frames)
		}
	}
}

// FuzzReader checks that a pipe's frames are the whole text, however it arrives.
func FuzzReader(f *testing.F) {
	f.Add("kiln lit\n{\n[\"a\"]\n{\"cut\":\"sh\n0:\"hi\"\nevent: x\ndata: {}\n\n{\n \"n\": 2\n}")
	f.Fuzz(func(t *testing.T, text string) {
		text = "start\n" + text // so that it is neither compressed nor marked
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			var got strings.Builder
			for _, frame := range readAll(t, r) {
				if want := 1 + strings.Count(got.String(), "\n"); frame.Line != want {
					t.Fatalf("line %d is given as %d", want, frame.Line)
				}
				got.WriteString(frame.Text)
			}
			if got.String() != text {
				t.Fatalf("got %q", got.String())
			}
		}
	})
}
