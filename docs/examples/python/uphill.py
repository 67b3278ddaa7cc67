"""A trajectory policy: fly the first flier whichever way best serves the drones that the first route can't reach."""

import numpy as np

import skybeam


class Uphill(skybeam.TrajectoryPolicy):
    def steer(self, seen: skybeam.Situation) -> skybeam.Steering:
        shadowed = self.site.blocked((self.site.routes[0].pose.position, drone.position) for drone in seen.drones)
        links = [(self.site.fliers[0].routes[0], i, d.position) for i, d in enumerate(seen.drones) if shadowed[i]]
        steps = 5 * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
        layouts = [[skybeam.Placement(0, seen.fliers[0].position + step)] for step in steps]
        ahead = self.site.forecasts(layouts, links)  # the map is metres out, so a near miss counts for little
        worth = [sum(np.log(0.1 + p.efficiency * np.clip(p.clearance_m / 8, 0, 1)) for p in each) for each in ahead]
        return skybeam.Steering([skybeam.Manoeuvre(steps[np.argmax(worth)] / 2)], operations=2000 * len(seen.drones))


Uphill().serve()
