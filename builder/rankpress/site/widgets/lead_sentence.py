"""What a ranking says in plain words: who leads, whether that is more than chance, and what it rests on."""

from collections.abc import Sequence

from babel.lists import format_list

from rankpress.ranking.figures import EFFECTIVE, Entry
from rankpress.site.caveats import unranked_ahead
from rankpress.site.context import BuildPage


def lead_sentence(page: BuildPage, entries: Sequence[Entry]) -> str:
    """Empty if no model is ranked."""
    return " ".join(filter(None, [_leader(page, entries), unranked_sentence(page, entries)]))


def unranked_sentence(page: BuildPage, entries: Sequence[Entry]) -> str:
    """Belongs wherever a leader is named. Empty unless a model without a rank scores better."""
    if not (ahead := unranked_ahead(page.build, entries)):
        return ""
    words, _, model = page.words, page.words.gettext, page.name_of(ahead[0].model)
    score = page.figure.amount(ahead[0].score)
    if page.build.is_suite:
        first = _("{model} is unranked, but scores higher on the boards that it has.", model=model)
    elif page.build.figure.better == "lower":
        first = _("{model} is unranked, but scores better: {score}.", model=model, score=score)
    else:
        first = _("{model} is unranked, but scores higher: {score}.", model=model, score=score)
    if more := len(ahead) - 1:
        also = words.ngettext("So does one more unranked model.", "So do {count} more unranked models.", more)
        return f"{first} {also}"
    return first


def _leader(page: BuildPage, entries: Sequence[Entry]) -> str:
    words, ranked = page.words, [entry for entry in entries if entry.rank]
    if not ranked:
        return ""
    leader, *others = ranked
    figure, score = page.figure, page.figure.amount(leader.score)
    if figure.note and figure.meaning.name != EFFECTIVE:
        score = f"{score} ({figure.title})"
    values = {"model": page.name_of(leader.model), "score": score}
    if not others:
        return words.gettext("{model} is the only ranked model, with a score of {score}.", **values)
    level = [entry for entry in others if entry.rank == 1]
    if len(level) == 1:
        other = page.name_of(level[0].model)
        return words.gettext("{model} and {other} share first place with {score}.", other=other, **values)
    if level:
        count = words.number(len(level) + 1)
        return words.gettext("{count} models share first place with {score}.", count=count, **values)
    if not leader.rank_range:
        return words.gettext("{model} leads with {score}.", **values)
    # Its rank range reaches down by one place for each model that it does not beat significantly.
    tied = leader.rank_range[1] - 1
    if not tied:
        return words.gettext(
            "{model} leads with {score}, and its lead is statistically significant.", **values
        )
    ranking = page.build.ranking
    ties = next((own for name, own in ranking.tied_in.items() if ranking.categories[name] is entries), ())
    if tied == 1 and (ties := ranking.tied if entries is ranking.entries else ties):
        [(rival, _)] = ties[0]
        return words.gettext(
            "{model} leads with {score}, but that may be chance: it is statistically tied with {other}.",
            other=page.name_of(entries[rival].model),
            **values,
        )
    return words.ngettext(
        "{model} leads with {score}, but that may be chance: it is statistically tied with another model.",
        "{model} leads with {score}, but that may be chance: it is statistically tied with {count} others.",
        tied,
        **values,
    )


def basis_sentence(page: BuildPage, entries: Sequence[Entry]) -> str:
    """The shares are those of the first model. Others differ from it only where they lack a score."""
    words, _ = page.words, page.words.gettext
    if not entries or (entry := entries[0]).score is None or "reported" in page.caveats.basis:
        return ""
    if page.build.part("settings").ranks_by_votes:
        return _("The ranking rests on votes on which of two answers is better.")
    if page.build.ranking.rank_by in page.build.part("settings").measures or entry.effective is None:
        recorded = _("Recorded results cannot be scored again here.")
        return recorded if "recorded" in page.caveats.basis else ""
    rules = [page.board.privacy.redact(rule) for rule in page.build.part("rules").values() if rule.source]
    sources = format_list(sorted({rule.source for rule in rules} - {""})[:5], locale=words.locale)
    recorded = (
        _("results recorded by {source}", source=sources) if sources else _("results recorded elsewhere")
    )
    shares = {
        _("rules that check each answer"): 1 - entry.judged_share - entry.recorded_share,
        _("a model as judge"): entry.judged_share,
        recorded: entry.recorded_share,
    }
    used = {basis: share for basis, share in shares.items() if share > 1e-9}
    parts = [
        f"{basis} ({words.percent(share, 0)})" if len(used) > 1 else basis for basis, share in used.items()
    ]
    sentence = _("The scores rest on {basis}.", basis=format_list(parts, locale=words.locale))
    caveat = _("Recorded results cannot be scored again here.")
    return f"{sentence} {caveat}" if recorded in used else sentence
