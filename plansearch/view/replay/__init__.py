"""The replay page: one HTML file that holds its data, style and scripts, and needs no network."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from plansearch.view.replay.data import replay_data
from plansearch.view.subject import Subject


def page(subject: Subject) -> str:
    """The page. Users' text reaches it only through Jinja's escaping, and the scripts set it only as text."""
    data, notes = replay_data(subject)
    return _render("page.html", subject, caption=subject.caption, notes=notes, data=data)


def still_page(subject: Subject, svg: str) -> str:
    """A page that holds a picture, in which Matplotlib has escaped users' text."""
    return _render("still.html", subject, svg=svg[svg.index("<svg") :])


def _render(template: str, subject: Subject, **values: Any) -> str:
    environment = Environment(loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False, "ensure_ascii": False}
    return environment.get_template(template).render(title=subject.title or "A plan", **values)
