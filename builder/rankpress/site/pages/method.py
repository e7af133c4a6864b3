"""How a build's figures come about, in plain words and with the build's own settings."""

from rankpress.model.messages import say
from rankpress.site.context import BuildPage, Section, Tab


def _write(page: BuildPage) -> None:
    page.below("method/").write(
        "method.html",
        page.words.gettext("Method"),
        page.words.gettext(
            "How scores, intervals and rank ranges are worked out, and what they cannot tell."
        ),
    )


SECTION = Section(tab=Tab("method/", say("Method")), build=_write)
