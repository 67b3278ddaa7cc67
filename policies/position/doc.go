// Package position is the link policy that knows where the drone is: a Kalman
// [Filter] on position reports and probed angles tells it which few beams to
// probe, and the city's map tells it which route will be next.
//
// It trusts neither a hovering surface's pose nor the map. The drones of one run
// together estimate each surface's sway, and how far each building's edge is from its mapped place.
//
// # The filter
//
// position runs an extended Kalman filter for each drone, on its position, its velocity and the
// error of its navigation. A report measures position plus error. A probed angle measures position
// alone, so it reveals the error, and that shortens the search on every other route. drift is how
// much the velocity may wander in straight flight. Sharp turns are a second hypothesis, which is
// weighed at each measurement.
//
// # How many beams it probes
//
// A full round is the three codebook beams nearest to the prediction, which fix both angles and the
// peak SNR (probes: 4 adds the fourth). With thrift, the default, it probes a single beam when both
// of these hold:
//
//   - The filter is confident that the best beam is one of the nearest four. The dearer a probe is,
//     the less confidence it asks for.
//   - The SNR is high enough for the link to survive a sharp turn that goes unnoticed for three
//     periods.
//
// The single probe lies on the slope of the main lobe, in the direction in which the filter knows
// least. If its reading is unexpected, more probes follow at once. thrift=false costs throughput,
// and notices turns a little sooner.
//
// # A surface that hovers
//
// A hovering surface turns with its airframe, and strays from its planned position by its
// navigation error. Both move the best beam, and on both legs. A sway of 1° moves the beam of a 128
// × 128 surface by about two beamwidths.
//
// While a drone probes such a surface, its filter holds six more states: the sway, the sway's rate
// and the drift, each along the surface's rows and columns. The sway is modelled as a damped
// oscillator. The filter holds two surfaces at once; a third is followed as track would.
//
// The controller is told the surface's navigation error, but neither the size nor the period of its
// sway. It estimates those in flight, from all drones that use the surface. The variances of the
// angle and of its rate are re-estimated from the filters' own states, and Rice's formula, period =
// 2π·σ(angle)/σ(rate), gives the period.
//
// No prediction helps once the beam moves by about its own width in one decision period, as it does
// at 1° and 0.5 s in downtown. That needs a shorter control.period, or a smaller surface.
//
// # A map with errors
//
// position looks up each line of sight in the map lookahead ahead, and starts to search the next
// route before the present one is blocked. With hard shadows (radio.diffraction: false) it also
// hands off before the cut. margin is the clearance at which it counts a line as blocked. Otherwise
// it hands off when another route measures hysteresis better.
//
// A building's edge is metres from where the map has it (control.map), while a shadow's edge at 200
// GHz is only decimetres wide. So the controller learns each edge's offset in flight, and shares it
// between the drones:
//
//   - An edge that no drone has met may be 1.5 standard deviations from its mapped place. With hard
//     shadows, a drone in that zone keeps the next route's beam ready, which costs a probe each
//     period.
//   - A link that is still clear close to the edge narrows the zone.
//   - A link that is cut there fixes the edge's place. Later drones prepare, and hand off, just in
//     time.
//
// For example, if a link is cut while the map still shows 1.8 m of clearance, the next drone treats
// 1.8 m as that edge's shadow. If a later link is clear at 1 m, something else made the cut, and
// the edge is unknown again. Nothing is kept from one run to the next.
//
// A measurement always overrules a map with errors. A route that could be better is searched every
// 10 periods (50 through a surface) even where the map calls it blocked. Once a link has been clear
// deep inside a mapped shadow, that route's deep shadows are ignored for 5 s.
//
// With control.map: none the policy reacts to blockage as track does, but its filter still finds
// the new beam sooner. [Guide.Remembering] adds a memory of where routes were lost, for gru.
package position
