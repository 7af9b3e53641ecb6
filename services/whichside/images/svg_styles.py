"""Resolves the CSS that the renderer cannot read, `var()` and `light-dark()`, as a browser would.

The browser is one that prefers light pages. Both functions depend on what an element inherits, so
this runs the whole cascade, and leaves each element's result in its `style` attribute.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from itertools import count
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from tinycss2.ast import Declaration, FunctionBlock, Node

Tokens = list[Node]
Scope = Mapping[str, Tokens]
"""What an element inherits: the custom properties, and `color-scheme`."""

_FUNCTIONS = re.compile(r"(var|light-dark)\(", re.I)

_SVG = "{http://www.w3.org/2000/svg}"
_HREFS = ("href", "{http://www.w3.org/1999/xlink}href")
_SCHEME = "color-scheme"
_MEDIA = re.compile(r"(only|all|screen|and|\(prefers-color-scheme:light\))*")


class _UndefinedError(Exception):
    """A value needs a variable that is not set, or that is defined by itself."""


def resolve_styles(root: Element) -> None:
    """Rewrites the tree in place. Its references must be known not to loop."""
    _inline_sheets(root)
    originals = {each.get("id"): each for each in deepcopy(root).iter()}
    copies, numbers = Element(f"{_SVG}defs"), count()
    pending: list[tuple[Element, Scope]] = [(root, {})]
    while pending:
        element, inherited = pending.pop()
        scope = _resolve(element, inherited)
        pending += ((child, scope) for child in element)
        # What <use> shows inherits from the <use>, so each needs a copy of its own.
        for href in _HREFS if element.tag == f"{_SVG}use" else ():
            if (original := originals.get(element.get(href, "#")[1:])) is not None:
                copy = _copy_without_ids(original)
                copy.set("id", name := f"whichside-use-{next(numbers)}")
                element.set(href, f"#{name}")
                copies.append(copy)
                pending.append((copy, scope))
    root.append(copies)


def _copy_without_ids(original: Element) -> Element:
    copy = deepcopy(original)
    for element in copy.iter():
        element.attrib.pop("id", None)
    return copy


def _inline_sheets(root: Element) -> None:
    """Gives each element all its declarations, with the one that wins last."""
    matcher = cssselect2.Matcher()
    sheets = root.findall(".//{*}style")
    for sheet in sheets:
        for rule in _rules_in_force(tinycss2.parse_stylesheet(sheet.text or "")):
            with suppress(cssselect2.SelectorError):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, _declarations(rule.content))
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = wrapper.etree_element
        matched = [each for *_, pseudo, own in matcher.match(wrapper) if not pseudo for each in own]
        ranked = sorted(
            [*matched, *_declarations(element.get("style", ""))], key=lambda each: each.important
        )
        element.set("style", ";".join(f"{d.name}:{tinycss2.serialize(d.value)}" for d in ranked))
    for sheet in sheets:
        sheet.clear()


def _rules_in_force(rules: Tokens) -> Iterator[Node]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content and _holds(rule):
            yield from _rules_in_force(tinycss2.parse_rule_list(rule.content))


def _holds(rule: Node) -> bool:
    condition = "".join(tinycss2.serialize(rule.prelude).lower().split())
    if rule.lower_at_keyword == "media":
        return any(map(_MEDIA.fullmatch, condition.split(",")))
    if rule.lower_at_keyword == "supports":
        return not condition.startswith("not")
    return bool(rule.lower_at_keyword == "layer")


def _declarations(block: str | Tokens) -> list[Declaration]:
    return [each for each in tinycss2.parse_blocks_contents(block) if each.type == "declaration"]


def _resolve(element: Element, inherited: Scope) -> Scope:
    declared: dict[str, Tokens] = {}
    for each in _declarations(element.get("style", "")):
        name = each.name if each.name.startswith("--") else each.lower_name
        declared.pop(name, None)  # Order matters between a shorthand and its parts.
        declared[name] = each.value
    passed_on = {name: declared.pop(name) for name in [*declared] if name.startswith("--")}
    if _SCHEME in declared:
        passed_on[_SCHEME] = declared.pop(_SCHEME)
    scope = _scope(passed_on, inherited)

    for name, text in [*element.items()]:
        if name != "style" and name not in _HREFS and _FUNCTIONS.search(text):
            del element.attrib[name]
            with suppress(_UndefinedError):
                element.set(name, _computed(tinycss2.parse_component_value_list(text), scope))
    style = []
    for name, tokens in declared.items():
        try:
            style.append(f"{name}:{_computed(tokens, scope)}")
        except _UndefinedError:  # The property is then unset, whatever an attribute says.
            element.attrib.pop(name, None)
    element.set("style", ";".join(style))
    return scope


def _scope(declared: Scope, inherited: Scope) -> Scope:
    """Variables are substituted where they are declared, and inherited as values."""
    visible, scope = {**inherited, **declared}, dict(inherited)
    for name, tokens in declared.items():
        try:
            scope[name] = _substituted(tokens, visible, (name,))
        except _UndefinedError:
            scope.pop(name, None)
    return scope


def _computed(tokens: Tokens, scope: Scope) -> str:
    schemes = tinycss2.serialize(scope.get(_SCHEME, [])).lower().split()
    is_dark = "dark" in schemes and "light" not in schemes
    return str(tinycss2.serialize(_in_scheme(_substituted(tokens, scope), is_dark))).strip()


def _substituted(tokens: Tokens, scope: Scope, within: tuple[str, ...] = ()) -> Tokens:
    result: Tokens = []
    for token in tokens:
        if token.type != "function":
            result.append(token)
        elif token.lower_name == "var":
            result += _variable(token, scope, within)
        else:
            result.append(_called(token, _substituted(token.arguments, scope, within)))
    return result


def _variable(call: FunctionBlock, scope: Scope, within: tuple[str, ...]) -> Tokens:
    first, fallback = _split_at_comma(call.arguments)
    name = tinycss2.serialize(first).strip()
    if name in within:
        raise _UndefinedError
    with suppress(_UndefinedError):
        if name in scope:
            return _substituted(scope[name], scope, (*within, name))
    if fallback is None:
        raise _UndefinedError
    return _substituted(fallback, scope, within)


def _in_scheme(tokens: Tokens, is_dark: bool) -> Tokens:
    result: Tokens = []
    for token in tokens:
        if token.type != "function":
            result.append(token)
        elif token.lower_name == "light-dark":
            light, dark = _split_at_comma(token.arguments)
            result += _in_scheme((dark or []) if is_dark else light, is_dark)
        else:
            result.append(_called(token, _in_scheme(token.arguments, is_dark)))
    return result


def _called(function: FunctionBlock, arguments: Tokens) -> FunctionBlock:
    return FunctionBlock(function.source_line, function.source_column, function.name, arguments)


def _split_at_comma(tokens: Tokens) -> tuple[Tokens, Tokens | None]:
    if "," not in tokens:
        return tokens, None
    comma = tokens.index(",")
    return tokens[:comma], tokens[comma + 1 :]
