"""Draw docs/racetrack-heuristics.png: python benchmarks/racetrack_picture.py docs/racetrack-heuristics.png"""

import sys

from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from plansearch import search
from plansearch.domains.racetrack import Racetrack
from plansearch.domains.racetrack.generator import generate
from plansearch.domains.racetrack.geometry.corners import corners_of
from plansearch.domains.racetrack.heuristics.corners.waypoints import Waypoints
from plansearch.domains.racetrack.heuristics.regions.partition import Regions
from plansearch.problems.rules import Preserve

PASTELS = ListedColormap(["#c6dbef", "#fdd0a2", "#c7e9c0", "#dadaeb", "#fcc5c0", "#fff7bc", "#b2e2e2"])


def draw_regions(axes, space):
    regions = Regions(space.walls, corners_of(space.walls))
    owners = [[regions.at(x, y) for x in range(regions.columns)] for y in range(regions.rows)]
    colours = [[owner % PASTELS.N if owner >= 0 else float("nan") for owner in row] for row in owners]
    axes.imshow(colours, cmap=PASTELS, origin="lower", interpolation="nearest")


def draw_routes(axes, space):
    waypoints = Waypoints(space)
    places = waypoints.places.to_array()
    points = list(zip(places[0::2], places[1::2], strict=True))
    legs = [(point, points[after]) for point, after in zip(points, waypoints.next, strict=True) if after >= 0]
    legs.append(((space.start_x, space.start_y), points[waypoints.first]))
    axes.add_collection(LineCollection(legs, colors="#6baed6", linewidths=1))
    axes.plot(*zip(*points, strict=True), ".", color="#2171b5")


def draw_plan(axes, track, result, name):
    axes.add_collection(LineCollection(track.walls, colors="#30343a", linewidths=2))
    axes.plot(*zip(*track.finish, strict=True), color="#1a9850", linewidth=4)
    axes.plot(*zip(*(point for point, _ in result.states), strict=True), "o-", color="#cb181d", markersize=3)
    axes.set(title=f"{name}: {result.cost} moves, {result.stats.expanded:,} expansions", aspect="equal")
    axes.set(xlim=(-1, 61), ylim=(-1, 61))
    axes.set_axis_off()


def main(file):
    domain = Racetrack(generate("maze", 60, seed=3))
    figure = Figure(figsize=(10, 5.5), layout="constrained")
    left, right = figure.subplots(1, 2)
    draw_regions(left, domain.space(Preserve.STATES))
    draw_plan(left, domain.track, search(domain), "regions")
    draw_routes(right, domain.space(Preserve.STATES))
    draw_plan(right, domain.track, search(domain, "gbf", "corners"), "corners")
    figure.savefig(file, dpi=90)


if __name__ == "__main__":
    main(sys.argv[1])
