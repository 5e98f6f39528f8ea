package policies

import (
	"context"
	"errors"
	"fmt"
)

// BlockedCategories returns the categories that the user's policies bar from
// release, whatever their cases show: the set traceveil.custom.blocked_categories.
func BlockedCategories(ctx context.Context, custom ...string) ([]string, error) {
	if len(custom) == 0 {
		return nil, nil
	}
	blocked := program{query: "data.traceveil.custom.blocked_categories", schema: "input.schema.json", dialect: engineDialect}
	query, err := blocked.compile(custom)
	if err != nil {
		return nil, fmt.Errorf("policy: %w", err)
	}
	value, err := query.eval(ctx)
	if err != nil {
		return nil, fmt.Errorf("policy: %w", err)
	} else if value == nil {
		return nil, nil
	}
	values, ok := value.([]any)
	names := make([]string, len(values))
	for i := 0; ok && i < len(values); i++ {
		names[i], ok = values[i].(string)
	}
	if !ok {
		return nil, errors.New("policy: blocked_categories must be a set of names")
	}
	return names, nil
}
