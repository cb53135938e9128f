"""Each statistic of `cases/statistics.json`, as a function from a case's input to its result.

This imports only evalcore, so that the page can run it too.
"""

from evalcore.stats import agreement, differences, exact, multiple, planning, repeats, times
from evalcore.stats.betting import Betting
from evalcore.stats.distributions import z_for
from evalcore.stats.wilson import wilson


def ends(interval, **more):
    return interval and {"low": interval[0], "high": interval[1], **more}


def named(name, value):
    return None if value is None else {name: value}


def ordered(values):
    if isinstance(values, dict):
        numbers = range(1, values["count"] + 1)
        values = [i * values["multiplier"] % values["modulus"] / 10 for i in numbers]
    return sorted(values)


def clopper_pearson(k, n, conf):
    both = (1 + conf) / 2
    return named("low", exact.lower_bound(k, n, both)) and {
        "low": exact.lower_bound(k, n, both),
        "high": exact.upper_bound(k, n, both),
        "one_sided_low": exact.lower_bound(k, n, conf),
        "one_sided_high": exact.upper_bound(k, n, conf),
    }


def cohen_kappa(a, b):
    n, observed, kappa = agreement.cohen_kappa(zip(a, b, strict=True))
    return {"observed_agreement": observed, "kappa": kappa} if n else None


def krippendorff_alpha(raters, level):
    items = zip(*raters, strict=True)
    return named("alpha", agreement.krippendorff_alpha(items, level))


def median_interval(values, conf):
    values = ordered(values)
    interval = times.quantile_interval(values, 0.5, conf) or (None, None)
    return ends(interval, median=times.quantile(values, 0.5)) if values else None


def kaplan_meier(status, tau, conf, **given):
    def those(kind):
        return [time for time, how in zip(given["times"], status, strict=True) if how == kind]

    curve = times.kaplan_meier(those("success"), those("censored"), len(those("failed")), conf)
    return curve and {
        "steps": [ends(step[2:], t=step.time, survival=step.survival) for step in curve.steps],
        "median": curve.median,
        "rmst": curve.restricted_mean(tau),
    }


def sequential(a, b, alpha):
    test = Betting(alpha, (second - first for first, second in zip(a, b, strict=True)))
    return ends(
        test.interval(),
        decision=test.winner,
        decided_at=test.decided_at,
        log_e_a=test.log_wealth("A"),
        log_e_b=test.log_wealth("B"),
        anytime_p=test.p,
    )


STATISTICS = {
    "wilson": lambda k, n, conf: ends(wilson(k, n, z_for(conf))),
    "clopper_pearson": clopper_pearson,
    "newcombe_difference": lambda conf, **counts: ends(
        differences.newcombe(**counts, confidence=conf)
    ),
    "fisher_exact": lambda **counts: named("p", differences.fisher(**counts)),
    "mcnemar_exact": lambda only1, only2, n: named("p", differences.mcnemar(only1, only2, n)),
    "tango_paired_difference": lambda only1, only2, n, conf: ends(
        differences.tango(only1, only2, n, conf)
    ),
    "holm": lambda p: {"adjusted": multiple.holm(p)},
    "compact_letters": lambda n, significant_pairs: {
        "letters": multiple.compact_letters(n, significant_pairs)
    },
    "sample_size_zero_failures": lambda max_rate, conf: {
        "n": planning.trials_for_bound(max_rate, conf)
    },
    "sample_size_wilson": lambda p, half_width, conf: {
        "n": planning.trials_for_margin(p, half_width, conf)
    },
    "cohen_kappa": cohen_kappa,
    "krippendorff_alpha": krippendorff_alpha,
    "quantile": lambda values, q: named("value", times.quantile(ordered(values), q)),
    "median_interval": median_interval,
    "kaplan_meier": kaplan_meier,
    "poisson_rate": lambda count, exposure, conf: ends(
        exact.poisson_interval(count, exposure, conf)
    ),
    "pass_k": lambda successes, n, k: named("pass_hat_k", repeats.pass_hat_k([(successes, n)], k)),
    "sequential": sequential,
    "sequential_plan": lambda pa, pb, max_pairs, alpha: planning.betting_outlook(pa, pb, alpha)(
        max_pairs
    )._asdict(),
}
# Plain quotients, and a figure that the product does not give.
NOT_COMPUTED = {"difference", "rate", "pass_at_k"}


def matches(got, expected, tolerance):
    if isinstance(expected, dict):
        wanted = expected.keys() - NOT_COMPUTED
        return got is not None and all(matches(got[k], expected[k], tolerance) for k in wanted)
    if isinstance(expected, list):
        pairs = zip(got, expected, strict=True)
        return all(matches(one, other, tolerance) for one, other in pairs)
    if isinstance(expected, float) and got is not None:
        return abs(got - expected) <= tolerance["abs"] + tolerance["rel"] * abs(expected)
    return got == expected


def failures(statistics):
    """The id and the result of each case that is not met."""
    for name, statistic in statistics.items():
        for case in statistic["cases"]:
            got = STATISTICS[name](**case["input"])
            if not matches(got, case["expected"], statistic["tolerance"]):
                yield case["id"], got, case["expected"]
