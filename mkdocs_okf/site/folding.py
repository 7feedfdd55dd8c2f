"""Does once, in a template's syntax tree, the work that is the same for every page."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from jinja2 import Environment, nodes

Known = Mapping[str, object]
"""The variables whose values are the same for every page."""

_TRANSLATE = nodes.Getattr(nodes.Name("lang", "load"), "t", "load")


class Folding:
    """Works out what depends only on `settings`, drops dead branches, and inlines includes.

    `parse` gives the tree of a template that may be inlined, or None.
    """

    def __init__(
        self,
        env: Environment,
        settings: Known,
        translate: Callable[[str], str],
        parse: Callable[[str], nodes.Template | None],
    ) -> None:
        self._env, self._settings, self._translate, self._parse = env, settings, translate, parse
        self._context = nodes.EvalContext(env)
        self._inlining: list[str] = []

    def fold(self, template: nodes.Template) -> nodes.Template:
        template.body = self._statements(template.body, self._settings)
        template.set_environment(self._env)
        return template

    def _statements(self, body: Sequence[nodes.Node], known: Known) -> list[nodes.Node]:
        folded = []
        for statement in body:
            for node in self._statement(statement, known):
                folded.append(node)
                match node:  # Material names each icon in a variable just before it includes it
                    case nodes.Assign(
                        target=nodes.Name(name=name), node=nodes.Const(value=str(text))
                    ):
                        known = {name: text, **self._settings}
                    case nodes.Output():
                        pass
                    case _:
                        known = self._settings
        return folded

    def _statement(self, node: nodes.Node, known: Known) -> Sequence[nodes.Node]:
        if isinstance(node, nodes.If):
            return self._branch(node, known)
        if isinstance(node, nodes.Include):
            return self._include(node, known)
        if isinstance(node, nodes.Block | nodes.For | nodes.Macro):  # may run later, or again
            node.body = self._statements(node.body, self._settings)
        elif isinstance(node, nodes.Output):
            node.nodes = [self._expression(each, known) for each in node.nodes]
        elif isinstance(node, nodes.Assign):
            node.node = self._expression(node.node, known)
        return [node]

    def _branch(self, node: nodes.If, known: Known) -> Sequence[nodes.Node]:
        otherwise = node.else_
        for other in reversed(node.elif_):
            otherwise = [nodes.If(other.test, other.body, [], otherwise, lineno=other.lineno)]
        with suppress(nodes.Impossible):
            taken = node.body if self._value(node.test, known) else otherwise
            if not node.find(nodes.Block):  # which exists even where it isn't shown
                return self._statements(taken, known)
        node.body, node.elif_ = self._statements(node.body, known), []
        node.else_ = self._statements(otherwise, known)
        return [node]

    def _include(self, node: nodes.Include, known: Known) -> Sequence[nodes.Node]:
        name = self._expression(node.template, known)
        if not isinstance(name, nodes.Const) or name.value in self._inlining:
            return [node]
        included = self._parse(name.value)
        if included is None or not node.with_context:
            return [node]
        included.set_lineno(node.lineno, override=True)
        self._inlining.append(name.value)
        body = self._statements(included.body, known)
        self._inlining.pop()
        return [nodes.Scope(body, lineno=node.lineno)]

    def _expression(self, node: Any, known: Known) -> Any:
        if isinstance(node, nodes.TemplateData | nodes.Const):
            return node
        if isinstance(node, nodes.Expr):
            with suppress(nodes.Impossible):
                return nodes.Const.from_untrusted(self._value(node, known), node.lineno)
        return _rebuilt(node, lambda part: self._expression(part, known))

    def _value(self, node: nodes.Node, known: Known) -> Any:
        """Raises Impossible if it depends on the page."""

        def filled(part: Any) -> Any:
            match part:
                case nodes.Name(name=name) if name in known:
                    return nodes.Const(known[name])
                case nodes.Call(args=[nodes.Const(value=key)]) if part.node == _TRANSLATE:
                    return nodes.Const(self._translate(key))
            return _rebuilt(part, filled)

        return filled(node).as_const(self._context)


def _rebuilt(whole: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of a node or list, with each of its parts changed."""
    if isinstance(whole, list):
        return list(map(change, whole))
    if isinstance(whole, nodes.Node):
        return type(whole)(*(change(part) for _, part in whole.iter_fields()), lineno=whole.lineno)
    return whole
