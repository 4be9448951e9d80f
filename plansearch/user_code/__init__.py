"""The border to users' Python: loading it, calling it, and telling its errors from ours."""

from plansearch.user_code.loading import load_reference

__all__ = ["load_reference"]
