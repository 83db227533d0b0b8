"""A scenario's graph and words, one question's tables, and the working that its parts share."""

from dataclasses import dataclass
from functools import cache, cached_property

from msgspec import Struct

from mlrd_author.authoring import Prose, Scenario, maths, say
from mlrd_solvers.bayes_nets.graph import Dag
from mlrd_solvers.bayes_nets.inference import Event, Network, enumerated
from mlrd_solvers.working import Node, Step, probability, quiet


class Variable(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    means: str
    otherwise: str
    at: tuple[int, int]
    table: tuple[int, int]
    parents: tuple[str, ...] = ()
    tenths: tuple[int, int] = (1, 4)


class Site(Scenario, frozen=True):
    story: str
    owner: str
    occasion: str
    effect: str
    sign: str
    bypass: str
    bypass_reason: str
    other_cause: str
    sensor: str
    shared_fault: str
    remedy: str
    variables: tuple[Variable, ...]
    setting: str = ""


@cache
def graph_of(site: Site) -> Dag:
    return Dag({variable.name: variable.parents for variable in site.variables})


@cache
def background(site: Site) -> tuple[str, ...]:
    """The ancestors of the effect's two causes. Once they are observed, the causes are independent."""
    dag = graph_of(site)
    causes = dag.parents[site.effect]
    return tuple(node for node in dag.ancestry(causes) if node not in causes)


@dataclass(frozen=True)
class Case:
    """`cause` and `rival` are the effect's parents. `level` is 0, 1 or 2, from easy to hard."""

    scenario: Site
    level: int
    network: Network
    cause: str
    rival: str
    shows_tables: bool

    @property
    def dag(self) -> Dag:
        return self.network.dag

    @cached_property
    def context(self) -> dict[str, bool]:
        """What is taken as known wherever a part needs the two causes to be independent."""
        return dict.fromkeys(background(self.scenario), False)

    @cached_property
    def words(self) -> dict[str, Prose | str]:
        """Placeholders for the cause (A), rival (B), effect (E) and sign (S), their true values and their meanings."""
        site = self.scenario
        known = self.network.spelt(self.context, self.context)
        found: dict[str, Prose | str] = {
            "ctx": maths(known and ", " + known),
            "on": maths(known and r" \mid " + known),
            "these": say("{setting} ($@known$)", setting=site.setting, known=maths(known))
            if known
            else site.occasion + "s",
        }
        for role, node in zip("abes", (self.cause, self.rival, site.effect, site.sign), strict=True):
            found |= {role.upper(): maths(node), role: maths(node.lower()), f"{role}_means": self.meaning(node)}
        return found

    def meaning(self, node: str, value: bool = True) -> str:
        variable = next(variable for variable in self.scenario.variables if variable.name == node)
        return variable.means if value else variable.otherwise

    def symbol(self, event: Event, given: Event | None = None) -> str:
        return self.network.symbol(event, {**(given or {}), **self.context})

    def prior(self, node: str, value: bool = True) -> Node:
        return self.network.entry(node, {**self.context, node: value})

    def strength(self, cause: bool, rival: bool) -> Node:
        """The effect's table."""
        effect = self.scenario.effect
        return self.network.entry(effect, {effect: True, self.cause: cause, self.rival: rival})

    def reading(self, value: bool = True) -> tuple[Node, Node]:
        """The chance of a value of the sign, with the effect and without."""
        site = self.scenario
        true, false = (self.network.entry(site.sign, {site.sign: value, site.effect: state}) for state in (True, False))
        return true, false

    @cached_property
    def effect_chance(self) -> Step:
        return enumerated(self.network, {self.scenario.effect: True}, self.context)

    @cached_property
    def no_effect_chance(self) -> Node:
        return 1 - self.effect_chance

    @cached_property
    def sign_chance(self) -> Step:
        site, (hit, false_alarm) = self.scenario, self.reading()
        terms = (
            self.network.symbol({site.sign: True}, {site.effect: state}) + self.symbol({site.effect: state})
            for state in (True, False)
        )
        value = hit * self.effect_chance + false_alarm * self.no_effect_chance
        return probability(self.symbol({site.sign: True}), value, " + ".join(terms))

    def cause_given(self, rival: bool) -> Step:
        """The cause's posterior once the effect and the rival are known. The rival's prior cancels."""
        effect = {self.scenario.effect: True}
        present, absent = (self.prior(self.cause, state) * self.strength(state, rival) for state in (True, False))
        above, other = (
            self.symbol({self.cause: state}) + self.network.symbol(effect, {self.cause: state, self.rival: rival})
            for state in (True, False)
        )
        symbol = self.symbol({self.cause: True}, effect | {self.rival: rival})
        return probability(symbol, present / (present + absent), rf"\frac{{{above}}}{{{above} + {other}}}")


def both(chance: Node) -> tuple[Node, Node]:
    """A probability and its complement."""
    return chance, quiet(1 - chance)
