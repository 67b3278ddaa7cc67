package siting

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// Shortlist returns layouts that are worth a run: the best that keep within the margin, at several distances from the
// drones, then the one with the most coverage, and some that give coverage up. It also returns the start, to hold them against.
//
// A search fits its own samples, so the forecasts that it returns are from five times as many, under the next seeds.
func (s *Search) Shortlist(ctx context.Context) (layouts []Layout, start Layout, err error) {
	adding := func(margins float64) allowance { // see [Forecast.AddedOutage]
		return allowance{s.start.Unserved + margins*s.Margin/holeCost, s.start.Weak + margins*s.Margin/weakCost}
	}
	careful := adding(0.7)
	layouts, err = s.explore(ctx, []preference{
		{careful, 0, 3}, {careful, 5, 1}, {careful, 10, 1}, {careful, 20, 1}, {adding(0.35), 0, 1}, {allowance{}, 0, 1},
		{adding(8), 0, 1}, {allowance{1, 1}, 0, 1},
	})
	if err != nil {
		return nil, start, err
	}
	layouts = s.withNeighbours(layouts)
	problem := s.Problem
	problem.Seed, problem.Samples = s.Seed+mostSeeds, 5*s.Samples
	problem.Workers = min(s.Workers, 4) // each has a cache of all samples
	second := New(problem)
	second.each(ctx, "checking the best sites", len(layouts), func(f *forecaster, i int) { layouts[i].Forecast = f.forecast(layouts[i].Poses, 1) })

	// A compass search stalls where coverage begins to fail, short of the best place along that edge.
	bold, advanced := slices.MinFunc(layouts, adding(16).order), slices.Clone(layouts)
	second.each(ctx, "closing on the margin", len(layouts), func(f *forecaster, i int) { advanced[i] = f.advance(layouts[i], bold) })
	advanced = slices.DeleteFunc(advanced, func(l Layout) bool { return slices.ContainsFunc(layouts, l.resembles) })
	slices.SortStableFunc(advanced, allowance{1, 1}.order)
	const mostAdvanced = 3
	advanced = distinct(advanced)
	return append(layouts, advanced[:min(len(advanced), mostAdvanced)]...), second.start, ctx.Err()
}

// withNeighbours fills up a short list with places round its first, as runs show what budgets can't: blockers, interference and the policy.
func (s *Search) withNeighbours(layouts []Layout) []Layout {
	const enough = 8
	for _, direction := range compass {
		for mover := 0; mover < len(s.Movers) && len(layouts) < enough; mover++ {
			if poses, allowed := s.shifted(layouts[0].Poses, mover, r3.Scale(s.pitch(), direction), 0, 0); allowed {
				layouts = distinct(append(layouts, Layout{Poses: poses}))
			}
		}
	}
	return layouts
}

// advance returns the furthest layout on the way from one to a bolder one that keeps within the margin, with some to spare.
func (f *forecaster) advance(from, to Layout) Layout {
	const halvings, spent = 5, 0.9
	best, near, far := from, 0.0, 1.0
	for range halvings {
		share := (near + far) / 2
		poses, allowed := f.blend(from.Poses, to.Poses, share)
		if !allowed {
			far = share
			continue
		}
		layout := Layout{poses, f.forecast(poses, 1)}
		if layout.AddedOutage(f.start.Forecast) > spent*f.Margin {
			far = share
			continue
		}
		if near = share; layout.Rate > best.Rate {
			best = layout
		}
	}
	return best
}

// blend returns the poses a share of the way from some to others, and whether the movers may be there.
func (s *Search) blend(from, to []Pose, share float64) (poses []Pose, allowed bool) {
	mix := func(a, b r3.Vec) r3.Vec { return r3.Add(r3.Scale(1-share, a), r3.Scale(share, b)) }
	poses = slices.Clone(from)
	for i := range poses {
		if poses[i], allowed = s.space.site(&s.Movers[i], mix(from[i].Position, to[i].Position), from[i].On == Air); !allowed || s.crowds(poses, i, poses[i]) {
			return nil, false
		}
		if poses[i].Azimuth, poses[i].Elevation = from[i].Azimuth, from[i].Elevation; s.Turns(i) {
			poses[i] = poses[i].facing(mix(from[i].frame().Normal, to[i].frame().Normal))
		}
	}
	return poses, true
}
