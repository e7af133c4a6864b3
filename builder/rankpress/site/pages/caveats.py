"""Shows a build's caveats: above each of its pages, above its ranking, and wherever the build is listed."""

from markupsafe import Markup

from rankpress.model.problems import stop_at
from rankpress.ranking.graders.rule_fit import failed_rules
from rankpress.site.context import BuildPage, Section, Site
from rankpress.site.notes.errata import erratum_links, erratum_of, read_errata
from rankpress.site.notes.links import plainly_dead

_MOST_RULES = 3  # of each kind; thousands of tests may each have a rule of their own


def _check(site: Site) -> None:
    dead = (plainly_dead(site, link) for link in erratum_links(site))
    stop_at([*read_errata(site)[1], *filter(None, dead)])


def _notices(page: BuildPage) -> str:
    if not (page.caveats.draft or page.caveats.errata):
        return ""
    return page.part("caveats.html", "notices", erratum=erratum_of(page))


def _mark(page: BuildPage) -> str:
    return page.part("caveats.html", "mark") if page.caveats.errata else ""


def _warnings(page: BuildPage) -> Markup:
    judge = page.part("caveats.html", "judge") if page.caveats.judges else Markup()
    if "reported" in page.caveats.basis:
        judge = page.site.macro("caveats.html", "reported")(page) + judge
    if not page.caveats.unfit:
        return judge
    if page.build.is_suite:
        return judge + page.part("caveats.html", "unfit_boards")
    failed = failed_rules(page.build.calibration, page.build.snapshot.settings)
    # Labels are the better evidence, so a rule that fails against them gets that notice alone.
    named = {report.rule for report in failed}
    strict = [each for each in page.build.ranking.strict_rules if each.rule not in named]
    strict.sort(key=lambda each: -each.rejected)
    more = len(failed[_MOST_RULES:]) + len(strict[_MOST_RULES:])
    listed = {"failed": failed[:_MOST_RULES], "strict": strict[:_MOST_RULES]}
    return judge + page.part("caveats.html", "unfit_rules", more=more, **listed)


SECTION = Section(
    check=_check, slots={"notices": _notices, "mark": _mark, "warnings": _warnings}, for_suites=True
)
