package exec

import "github.com/spv2nir/spv2nir/nir"

// Clocks count steps rather than time, and tick at each reading too. So those of a work-group
// read the same in every run. The device's adds up what all work-groups have reported to it.

type groupClock struct{ readings, reported uint64 }

type deviceClock struct{ now uint64 }

func decodeClock(d *decoder, v nir.Value) {
	halves, shared := d.dests(v), v.MemoryScope() > nir.ScopeWorkgroup
	read := func(w *worker, on items) error {
		group := stateOf[groupClock](&w.group.state)
		group.readings++
		now := uint64(w.steps) + group.readings
		if shared {
			device := stateOf[deviceClock](&w.run.state)
			device.now += now - group.reported
			group.reported = now
			now = device.now
		}
		for _, i := range on {
			w.col(halves[0])[i] = uint64(uint32(now))
			w.col(halves[1])[i] = now >> 32
		}
		return nil
	}
	if shared {
		read = atomically(read)
	}
	d.emit(read)
}
