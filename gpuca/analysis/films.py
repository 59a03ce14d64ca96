"""Some generations of a group of cells, and the clusters of the places that they visit."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gpuca.analysis.clusters import Numbers, clusters_in, members, unwrapped
from gpuca.analysis.patches import Plane, Points
from gpuca.base.geometry import Region
from gpuca.rules.randomness import hash64

MOST_POINTS, MOST_UPDATES = 1 << 25, 1 << 29
"""A film is cut short once it has kept so many live cells, or stepped so many cells."""
SPAN_FOR_POINTS, SPAN_FOR_UPDATES = 4, 64
"""But for each of those, not before so many generations."""


class Film:
    def __init__(
        self,
        future: Iterable[tuple[Points, int]],
        span: int,
        plane: Plane,
        edges: Region | None = None,
        torus: bool = False,
    ) -> None:
        """`future` has each generation's cells, and how many were stepped to get them."""
        frames: list[Points] = []
        kept = updates = 0

        def is_past_limit(times: int) -> bool:
            """If it were so many times as long."""
            span = times * (len(frames) - 1)
            too_many = span > SPAN_FOR_POINTS and times * kept > MOST_POINTS
            return too_many or (span > SPAN_FOR_UPDATES and times * updates > MOST_UPDATES)

        for points, cost in islice(future, span + 1):
            frames.append(points)
            kept, updates = kept + len(points.xs), updates + cost
            if is_past_limit(1):
                break
        self.is_dear = is_past_limit(2)
        """Whether a longer one would soon be cut short."""
        self.span, self._beat, self._torus = len(frames) - 1, plane.beat, edges if torus else None
        box, reach = edges or box_round(frames), plane.rule.reach
        self._frames = [frame.moved(-box.x, -box.y) for frame in frames]
        gap = 0 if torus else 2 * reach
        visited = np.zeros((box.height + gap, box.width + gap), bool)
        for xs, ys, _ in self._frames:
            visited[ys, xs] = True
        self._numbers = clusters_in(visited, 2 * reach)
        visited[reach : box.height - reach, reach : box.width - reach] = False
        self._at_edge = self._numbers[visited & bool(edges)]
        self.count = int(self._numbers.max()) + 1
        self.clusters = self._numbers[self._frames[0].ys, self._frames[0].xs]
        """For each cell of the first generation."""

    def _hashes(self, frame: Points) -> NDArray[np.uint64]:
        """Of each cluster's cells, wherever they are."""
        clusters = self._numbers[frame.ys, frame.xs]
        places = 2 * self._numbers.shape[1] * frame.ys + frame.xs
        firsts, sums = np.full(self.count, 2 * self._numbers.size), np.zeros(self.count, np.uint64)
        np.minimum.at(firsts, clusters, places)
        np.add.at(sums, clusters, hash64(places - firsts[clusters] << 8 | frame.states))
        return sums

    def hopefuls(self) -> list[Numbers]:
        """The first cells of each cluster that has repeated, or that an edge may have cut."""
        first, hopeful = self._hashes(self._frames[0]), np.zeros(self.count, bool)
        hopeful[self._at_edge] = True
        for frame in self._frames[self._beat :: self._beat]:
            if hopeful.all():
                break
            hopeful |= self._hashes(frame) == first
        return [some for some in members(self.clusters) if hopeful[self.clusters[some[0]]]]

    def made_whole(self, points: Points) -> Points:
        """A cluster in one piece, though it may lie across a torus's edge."""
        return unwrapped_points(points, self._torus) if self._torus else points


def box_round(frames: list[Points]) -> Region:
    xs, ys, _ = Points.together(frames)
    return Region(int(xs.min()), int(ys.min()), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1)


def unwrapped_points(points: Points, torus: Region) -> Points:
    xs, ys, states = points
    return Points(unwrapped(xs, torus.width), unwrapped(ys, torus.height), states)
