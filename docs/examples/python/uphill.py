"""A trajectory policy: fly the first flier whichever way best serves the drones that the first route can't reach."""

import numpy as np

import skybeam


class Uphill(skybeam.TrajectoryPolicy):
    def steer(self, seen: skybeam.Situation) -> skybeam.Steering:
        shadowed = self.site.blocked((self.site.routes[0].pose.position, drone.position) for drone in seen.drones)
        links = [(self.site.fliers[0].routes[0], i, d.position) for i, d in enumerate(seen.drones) if shadowed[i]]
        steps = 5 * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
        layouts = [[skybeam.Placement(0, seen.fliers[0].position + step)] for step in steps]
        worth = [sum(p.efficiency for p in ahead if not p.blocked) for ahead in self.site.forecasts(layouts, links)]
        return skybeam.Steering([skybeam.Manoeuvre(steps[np.argmax(worth)] / 2)], operations=2000 * len(seen.drones))


Uphill().serve()
