"""How often something is wrong, and how much more often it may be, given the sample's size."""

from math import exp, lgamma, log

CONFIDENCE = 0.95


def upper_bound(wrong: int, tries: int) -> float:
    """Clopper and Pearson's, one-sided: the highest rate that gives so few often enough."""

    def at_most(rate: float) -> float:
        ways = (lgamma(tries + 1) - lgamma(k + 1) - lgamma(tries - k + 1) for k in range(wrong + 1))
        return sum(exp(each + k * log(rate) + (tries - k) * log(1 - rate)) for k, each in enumerate(ways))

    low, high = 0.0, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if at_most(middle) > 1 - CONFIDENCE else (low, middle)
    return high


def error_rate(wrong: int, tries: int) -> str:
    if not tries:
        return "0 of 0, which bounds nothing"
    bound = f"at most {upper_bound(wrong, tries):.2%} with {CONFIDENCE:.0%} confidence"
    return f"{wrong} of {tries} ({wrong / tries:.2%}), {bound}"
