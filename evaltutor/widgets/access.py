"""Keyboard and screen-reader support that ipywidgets' controls lack, added in the browser.

ipywidgets cannot set ARIA attributes from Python, but its HTML widget runs an image's `onload`.
Where a page forbids that, the controls work as before.
"""

import html
from importlib.resources import files

import ipywidgets

_BLANK_IMAGE = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


def access_aid(package: str = __package__, stem: str = "access") -> ipywidgets.HTML:
    """An invisible widget whose script and style mend the controls of the widget that holds it."""
    script, style = (
        files(package).joinpath(f"{stem}.{kind}").read_text(encoding="utf-8")
        for kind in ("js", "css")
    )
    return ipywidgets.HTML(
        f'<style>{style}</style><img alt="" src="{_BLANK_IMAGE}" onload="{html.escape(script)}">',
        layout={"display": "none"},
    )
