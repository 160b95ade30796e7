package pass

import (
	"context"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/lower"
)

// runKeepingLowered applies passes one by one. A lowering that the target asks for, and that has
// nothing to do before a built-in pass, has nothing to do after it either.
func runKeepingLowered(ctx context.Context, s *nir.Shader, o Options, names []string) error {
	for _, name := range names {
		if _, err := o.find(name); err != nil {
			return err
		}
	}
	asked := lower.Asked(&o.Target)
	for _, name := range names {
		var done nir.Lowerings
		if !slices.Contains(namesOf(o.Custom), name) {
			done = asked &^ lower.Pending(s, &o.Target, asked)
		}
		if err := always(name).run(ctx, s, o); err != nil {
			return err
		}
		if err := lowerAgain(ctx, s, o, done); err != nil {
			return err
		}
	}
	return nil
}

// lowerAgain applies those of some lowerings that have work to do.
func lowerAgain(ctx context.Context, s *nir.Shader, o Options, among nir.Lowerings) error {
	pending := lower.Pending(s, &o.Target, among)
	for _, l := range lowerings {
		if pending&l.asked == 0 {
			continue
		}
		if err := always(l.Name).run(ctx, s, o); err != nil {
			return err
		}
		pending = lower.Pending(s, &o.Target, among)
	}
	return nil
}
