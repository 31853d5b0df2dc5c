"""The campaign's sections, by name: the trial, and how many of them a full run makes."""

from . import calculus, forgeries, models, numerics, statements, steps, texts

SECTIONS = {
    trial.__name__: (trial, size)
    for trial, size in {
        statements.spoiled_statement: 2_000,
        statements.spoiled_sum: 400,
        statements.random_statement: 2_000,
        models.spoiled_model: 200,
        models.random_model: 600,
        models.shorthand: 10_000,
        models.granted: 2_000,
        steps.rule_application: 25_000,
        calculus.analysis_step: 10_000,
        steps.wild_arguments: 15_000,
        numerics.enclosure: 30_000,
        numerics.lower_bound: 10_000,
        numerics.taylor_model: 2_000,
        numerics.slope: 10_000,
        numerics.expansion: 3_000,
        numerics.normal_form: 6_000,
        numerics.sign: 3_000,
        numerics.judgement: 20_000,
        texts.spelling: 30_000,
        texts.echo: 20_000,
        forgeries.forgery: 3_000,
    }.items()
}
