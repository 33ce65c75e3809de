"""A contract as an Inspect AI task: one sample for each verdict, and no call to a model."""

# The extra may not be installed.
# mypy: disable-error-code="import-not-found, untyped-decorator"

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, grouped, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from keepword.audit.contracts import check_contracts


@solver
def decided() -> Solver:
    """The decisions were made before the task began. Without a solver, Inspect would ask a model."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        return state

    return solve


@scorer(metrics=[grouped(accuracy(), "family")])
def contract_holds() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        failed, detail = state.metadata["failed"], state.metadata["detail"]
        if failed is None:
            return Score.unscored(explanation=detail)
        return Score(value=INCORRECT if failed else CORRECT, explanation=detail)

    return score


@task
def decision_contracts(file: str, decisions: str | None = None) -> Task:
    """`file` is the contract, and `decisions` a log that replaces its own."""
    samples = [
        Sample(input=f"{verdict.family}: {verdict.subject}", metadata=verdict.model_dump())
        for verdict in check_contracts(file, decisions).verdicts
    ]
    return Task(dataset=samples, solver=decided(), scorer=contract_holds(), model="none/none")
