"""The plot of a heuristic's estimates against the true costs."""

from collections import Counter

from plansearch.engine.costs import exceeds
from plansearch.files import FilePath
from plansearch.verify.report import Report
from plansearch.view.figures import load_matplotlib, save_figure

COST_WORDS = "true cost h*", "upper", "h ≤ h*", "h > h*"
REWARD_WORDS = "true reward h*", "lower", "h ≥ h*", "h < h*"


def plot_informedness(report: Report, file: FilePath) -> None:
    """Write a picture with a dot for each (h*, h), larger where states coincide. A perfect h lies on the diagonal."""
    load_matplotlib()
    from matplotlib.figure import Figure

    informedness = report.informedness
    figure = Figure(figsize=(6, 5.5), layout="constrained")
    truth, side, right, wrong = REWARD_WORDS if informedness.maximize else COST_WORDS
    axes = figure.add_subplot(xlabel=truth if informedness.exact else f"{side} bound on h*", ylabel="estimate h")
    sign = -1 if informedness.maximize else 1
    dots = Counter(informedness.sample)
    most = max(dots.values(), default=1)
    for label, colour, is_wrong in ((right, "#1d6fb8", False), (f"{wrong}: not admissible", "#d1495b", True)):
        if chosen := [(cost, h) for cost, h in dots if exceeds(sign * h, sign * cost) == is_wrong]:
            sizes = [8 + 90 * (dots[dot] - 1) / most for dot in chosen]
            xs, ys = zip(*chosen, strict=True)
            axes.scatter(xs, ys, s=sizes, color=colour, alpha=0.6, linewidths=0, label=label)
    axes.axline((0, 0), slope=1, color="#30343a", linewidth=1, linestyle="--", label="h = h*")
    mean = "no state has a plan to compare with" if informedness.mean is None else f"mean h/h* {informedness.mean:.2f}"
    axes.set_title(f"{report.heuristic}: {mean}", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    save_figure(figure, file)
