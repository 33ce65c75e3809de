"""How much repeated answers to one question agree: in content, by MMD², and in substance, by the judge."""

from keepword.audit.stability.measure import ameasure_stability, measure_stability
from keepword.audit.stability.queries import Query
from keepword.audit.stability.result import QueryStability, StabilityResult

__all__ = ["Query", "QueryStability", "StabilityResult", "ameasure_stability", "measure_stability"]
