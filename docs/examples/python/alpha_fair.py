"""A scheduler between round robin (alpha = 1) and equal throughputs (a large alpha), for full buffers.

skybeam compare --scheduler round-robin --scheduler 'exec:command=python3 alpha_fair.py 2'
"""

import sys

import numpy as np

import skybeam


class AlphaFair(skybeam.Scheduler):
    def schedule(self, seen: skybeam.Round) -> skybeam.Grants:
        weights = np.array([demand.rate_bps for demand in seen.demands]) ** (1 / float(sys.argv[1]) - 1)
        return skybeam.Grants(seen.pool * weights / weights.sum(), hold_s=0.01)


AlphaFair().serve()
