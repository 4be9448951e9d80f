"""ROS occupancy maps: a YAML file and the image that it names, as map_server and Nav2 read them."""

import re
from contextlib import suppress
from math import inf, isfinite, nan
from numbers import Real
from pathlib import Path, PureWindowsPath
from typing import Any

from attrs import evolve

from plansearch.errors import InputError
from plansearch.files import FilePath, naming, read_text
from plansearch.wording import brief

from .frame import DIGITS, Frame
from .images import deep_grey, holds_numbers, open_image
from .margin import Margin, within
from .model import Floor, Point
from .rasters import as_rows

YAML = (".yaml", ".yml")
MODES = ("trinary", "scale", "raw")
UNKNOWN, FREE, OCCUPIED = -1, 0, 100  # an occupancy is a percentage
NEGATIONS = dict.fromkeys(("0", "false", "no", "off"), False) | dict.fromkeys(("1", "true", "yes", "on"), True)
ORIENTATION = 0x112
UNMAPPED_GREY = 205  # what the map savers write for an unknown cell
MAX_YAML_BYTES = 1 << 16


def load_occupancy(
    file: FilePath, start: Any, goal: Any, facing: str, goal_facing: str | None, radius: float, unknown: float
) -> Floor:
    """`start`, `goal` and `radius` are in metres. A free cell costs 1, and one that is half occupied 2."""
    import numpy as np

    if not (isinstance(radius, Real) and 0 <= radius < inf):
        raise InputError(f"the radius is a number of metres, at least 0; not {brief(radius)}")
    if not (isinstance(unknown, Real) and float(unknown) >= 0):
        raise InputError(f"an unknown cell costs at least 0, or inf if it is blocked; not {brief(unknown)}")
    occupancy, frame = _read(file)
    is_occupied, cells = occupancy == OCCUPIED, round(radius / frame.resolution, DIGITS)
    is_near = within(is_occupied, cells)
    by_occupancy = np.array([*(OCCUPIED / (OCCUPIED - each) for each in range(OCCUPIED)), inf, unknown], float)
    costs = by_occupancy[occupancy]
    mask = is_occupied if unknown == 0 else None  # with one, 0 is a cost
    margin = Margin(min(cells, sum(costs.shape)), is_occupied, as_rows(costs, mask)) if cells >= 1 else None
    costs[is_near] = inf
    frame = evolve(frame, is_unknown=occupancy == UNKNOWN, margin=margin)

    def tile_of(point: Any, role: str) -> Point:
        if not _is_point(point):
            raise InputError(f"on a ROS map the {role} is two numbers (x, y) in metres, not {brief(point)}")
        x, y = frame.tile_at(point[0], point[1], role)
        if costs[y, x] < inf:
            return x, y
        cause = "in an unknown cell, which is blocked unless --unknown gives it a cost"
        if is_near[y, x]:
            cause = "in an occupied cell" if is_occupied[y, x] else f"within {radius:g} m of an occupied cell"
        raise InputError(f"the {role} {float(point[0]):g},{float(point[1]):g} is {cause}")

    if start is None or goal is None:
        raise InputError("a ROS map marks no start or goal; give --start X,Y and --goal X,Y in metres")
    goals = goal if isinstance(goal, list | tuple | set | np.ndarray) and not _is_point(goal) else [goal]
    ends = tile_of(start, "start"), [tile_of(each, "goal") for each in goals]
    return Floor(costs, *ends, facing, goal_facing, blocked=mask, frame=frame)


def image_of(file: FilePath) -> Path:
    """The image that a ROS map names."""
    return Path(file).parent / str(_settings(read_text(file)).get("image"))


def yaml_beside(image: FilePath) -> Path | None:
    """A file in the same folder that makes this image a ROS map."""
    for file in sorted(Path(image).parent.glob("*")):
        with suppress(OSError):
            if file.suffix.lower() in YAML and file.is_file() and file.stat().st_size <= MAX_YAML_BYTES:
                text = file.read_text("utf-8-sig", "replace")
                if "resolution" in text.lower() and _names(text, Path(image).name.lower()):
                    return file
    return None


def _names(text: str, image: str) -> bool:
    try:
        named = str(_settings(text).get("image"))
    except InputError:  # a slip in the file does not make the image a plain one
        return re.search(rf"(?<![\w.-]){re.escape(image)}", text.lower()) is not None
    return PureWindowsPath(named).name.lower() == image  # which splits at either slash


def _is_point(point: Any) -> bool:
    is_pair = hasattr(point, "__getitem__") and hasattr(point, "__len__") and len(point) == 2
    return is_pair and all(isinstance(part, Real) for part in point)


def _settings(text: str) -> dict[str, Any]:
    """All values are text: PyYAML would not take 5e-2 as a number, though ROS does."""
    import yaml

    try:
        settings = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "it is nested too deeply")
        raise InputError(f"this is not YAML: {cause}", line=mark and mark.line + 1) from None
    if not isinstance(settings, dict):
        raise InputError("a ROS map has lines such as `image: map.pgm` and `resolution: 0.05`")
    return {key.lower(): value for key, value in settings.items()}


def _read(file: FilePath) -> tuple[Any, Frame]:
    """Each cell's occupancy, from the top left, and where the cells lie."""
    settings = _settings(read_text(file))
    required = ("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh")
    if missing := [key for key in required if not settings.get(key)]:
        raise InputError(f"a ROS map needs {', '.join(missing)}")
    if not (isinstance(origin := settings["origin"], list) and len(origin) == 3):
        raise InputError(f"origin is [x, y, yaw], not {brief(origin)}")
    x, y, yaw = (_number(each, "each part of origin") for each in origin)
    resolution, occupied, free = (_number(settings[key], key) for key in ("resolution", *required[-2:]))
    if resolution <= 0:
        raise InputError(f"resolution is the side of a cell in metres, not {resolution:g}")
    if (mode := str(settings.get("mode", "trinary")).lower()) not in MODES:
        raise InputError(f"mode is {', '.join(MODES)}; not {brief(settings['mode'])}")
    if (negate := NEGATIONS.get(str(settings["negate"]).lower())) is None:
        raise InputError(f"negate is 0 or 1, not {brief(settings['negate'])}")
    with naming(image := image_of(file)):
        levels, white, is_opaque = _grey_levels(image)
    by_level = _occupancies(white, mode, negate, occupied, free)
    occupancy, notes = by_level[levels], []
    if mode != "raw":
        occupancy[~is_opaque & ((occupancy != OCCUPIED) | (mode == "scale"))] = UNKNOWN
    grey = UNMAPPED_GREY * white // 255
    if mode == "trinary" and not negate and by_level[grey] == FREE and (levels == grey).any():
        notes.append(
            f"With free_thresh {free:g}, the grey that map savers write for unknown cells counts as free, "
            "as it does in ROS. With 0.196 it stays unknown."
        )
    notes.append(f"Costs count cells of {resolution:g} m.")
    return occupancy, Frame(levels.shape[1], levels.shape[0], resolution, (x, y), yaw, tuple(notes))


def _number(text: Any, name: str) -> float:
    value = nan
    with suppress(TypeError, ValueError):
        value = float(text)
    if not isfinite(value):
        raise InputError(f"{name} must be a number, not {brief(text)}")
    return value


def _grey_levels(file: Path) -> tuple[Any, int, Any]:
    """Each pixel's level, that of white, and whether the pixel is opaque. Red, green and blue count alike."""
    import numpy as np

    with open_image(file) as image:
        if image.getexif().get(ORIENTATION, 1) != 1:
            raise InputError("viewers turn this image by its orientation tag, and ROS does not; save it upright")
        if holds_numbers(image):
            raise InputError("this image holds numbers, and not shades of grey; save the map as PGM or PNG")
        if image.mode.startswith("I"):
            levels, white = deep_grey(image)
            return levels, white, levels != image.info.get("transparency", -1)
        pixels = np.asarray(image.convert("RGBA"))
    return pixels[..., 0].astype(np.uint16) + pixels[..., 1] + pixels[..., 2], 3 * 255, pixels[..., 3] == 255


def _occupancies(white: int, mode: str, negate: bool, occupied: float, free: float) -> Any:
    """By level, from black to white."""
    import numpy as np

    levels = np.arange(white + 1)
    if mode == "raw":
        percent = np.floor(255 * levels / white + 0.5)
        return np.where(percent <= OCCUPIED, percent, UNKNOWN).astype(np.int8)
    darkness = (levels if negate else white - levels) / white
    between = (
        np.rint(OCCUPIED * (darkness - free) / (occupied - free)) if mode == "scale" and occupied > free else UNKNOWN
    )
    return np.select([darkness > occupied, darkness < free], [OCCUPIED, FREE], between).astype(np.int8)
