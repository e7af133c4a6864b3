"""How a build's figures are computed, in plain words and with the build's own settings."""

from rankpress.model.messages import say
from rankpress.ranking.evidence import RESAMPLES
from rankpress.ranking.metrics import metric, named_metrics, needed_coverage, ranking_metric
from rankpress.ranking.metrics.corpus import signatures
from rankpress.ranking.metrics.metric_types import Corpus
from rankpress.record.export import tests_by_basis
from rankpress.site.context import BuildPage, Section, Tab


def _write(page: BuildPage) -> None:
    snapshot = page.build.snapshot
    rank_by = snapshot.settings.rank_by
    # Before revision 3, the board's language chose the tokenizer.
    sacrebleu = page.build.manifest.revision >= 3 and page.build.manifest.versions.get("sacrebleu")
    page.below("method/").write(
        "method.html",
        page.words.gettext("Method"),
        page.words.gettext("How the figures are computed, and what they cannot tell."),
        rank_by=rank_by,
        metrics={name: metric(name, snapshot.settings) for name in named_metrics(snapshot.settings)},
        corpus=isinstance(ranking_metric(snapshot.settings), Corpus),
        signatures=signatures(snapshot, sacrebleu) if sacrebleu else {},
        resamples=RESAMPLES,
        needed_coverage=needed_coverage(snapshot.settings),
        basis=tests_by_basis(page.build),
        judged=any(rule.judged for rule in snapshot.rules.values()),
    )


SECTION = Section(tab=Tab("method/", say("Method")), build=_write)
