package ollama

import (
	"context"
	"errors"
	"math"

	"github.com/ollama/ollama/api"
)

// embed returns a unit vector for each text. One that does not fit the model's
// window gets the mean of its parts.
func (c *Client) embed(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	err = c.call(ctx, func(ctx context.Context) error {
		vectors, err = c.embedBatch(ctx, texts)
		return err
	})
	return vectors, err
}

func (c *Client) embedBatch(ctx context.Context, texts []string) ([][]float32, error) {
	reply, err := c.api.Embed(ctx, &api.EmbedRequest{
		Model: c.cfg.EmbeddingModel + ":local", Input: texts, Truncate: new(false), KeepAlive: &api.Duration{Duration: keepAlive},
	})
	if err != nil {
		if err = reword(err); errors.Is(err, errTooLong) {
			return c.embedInParts(ctx, texts)
		}
		return nil, err
	}
	if len(reply.Embeddings) != len(texts) {
		return nil, ErrNonsense
	}
	for _, vector := range reply.Embeddings {
		if len(vector) != len(reply.Embeddings[0]) || !normalize(vector) {
			return nil, ErrNonsense
		}
	}
	return reply.Embeddings, nil
}

// embedInParts halves the batch until it finds the long text, then splits that.
func (c *Client) embedInParts(ctx context.Context, texts []string) ([][]float32, error) {
	if half := len(texts) / 2; half > 0 {
		first, err := c.embedBatch(ctx, texts[:half])
		if err != nil {
			return nil, err
		}
		second, err := c.embedBatch(ctx, texts[half:])
		return append(first, second...), err
	}
	text := texts[0]
	if len(text) < 2*shortestSentence {
		return nil, errTooLong
	}
	cut := cutBetween(text, len(text)/3, len(text)*2/3)
	halves, err := c.embedBatch(ctx, []string{text[:cut], text[cut:]})
	if err != nil {
		return nil, err
	}
	for i := range min(len(halves[0]), len(halves[1])) {
		halves[0][i] += halves[1][i]
	}
	normalize(halves[0])
	return halves[:1], nil
}

// normalize scales vector to length 1, and reports whether it could.
func normalize(vector []float32) bool {
	length := math.Sqrt(dot(vector, vector))
	if length == 0 || math.IsInf(length, 0) {
		return false
	}
	for i := range vector {
		vector[i] /= float32(length)
	}
	return true
}

func dot(a, b []float32) float64 {
	var sum float32
	for i := range min(len(a), len(b)) {
		sum += a[i] * b[i]
	}
	return float64(sum)
}
