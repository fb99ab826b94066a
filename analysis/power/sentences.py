"""A power calculation in words."""

from analysis.power.designs import PowerResult, Size
from analysis.wording import counted, number, percent


def claim(result: PowerResult) -> str:
    """One sentence, for a methods paragraph."""
    correction = "its one comparison"
    if result.comparisons > 1:
        correction = f"Holm's correction for {result.comparisons} comparisons"
    return (
        f"With {_mix(result.current)}, the design has {_power(result.power)} power to find a "
        f"difference of {number(result.difference)} points in {result.design.plan.primary} "
        f"(noncentral t, level {result.design.plan.alpha:g}, {correction}; variances from "
        f"{result.variances.source})."
    )


def power_sentences(result: PowerResult) -> list[str]:
    target = percent(result.target)
    smallest = f"The smallest difference that it finds {target} of the time is "
    if result.smallest_difference > result.design.scale_range:
        smallest += "wider than the scale."
    else:
        smallest += f"{number(result.smallest_difference)} points."
    sentences = [claim(result), smallest, f"It takes {_cost(result, result.current)}."]
    same, cheapest = result.same_poems, result.cheapest
    if same:
        people = counted(same.participants, "participant")
        sentences.append(f"With these poems, {people} reach {target}: {_cost(result, same)}.")
    else:
        sentences.append(f"With so few poems, no number of participants reaches {target}.")
    if cheapest is None:
        sentences.append("No design within versejury's limits does. Look for a larger difference.")
    elif cheapest != same:
        sentences.append(
            f"The cheapest way to {target} is {_mix(cheapest)}: {_cost(result, cheapest)}."
        )
    if not result.variances.poem:
        sentences.append(
            "These variances say that poems of one condition do not differ at all. A small pilot "
            "often finds that by chance, and the power above is then too hopeful."
        )
    return sentences


def _power(power: float) -> str:
    return "over 99%" if power > 0.99 else percent(power)


def _mix(size: Size) -> str:
    poems = counted(size.poems_per_condition, "poem")
    return f"{counted(size.participants, 'participant')} and {poems} a condition"


def _cost(result: PowerResult, size: Size) -> str:
    return (
        f"{size.minutes:,.0f} minutes in all ({size.minutes_each:.0f} each) and "
        f"{size.pay:,.0f} {result.design.currency} in pay"
    )
