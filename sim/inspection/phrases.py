"""Facts and actions in an artist's words, from the way in which the language of classes writes them."""

import re

from ..minds import AT, CONNECTED, EVERYWHERE, JOINS, ME
from ..planning.task import names_in

# Of the built-in classes, by name and number of arguments. "{0}" is an action's owner.
_RELATIONS = {
    (AT, 2): ("{0} is in {1}", "{0} is not in {1}"),
    (CONNECTED, 2): ("{0} opens onto {1}", "{0} does not open onto {1}"),
    (JOINS, 3): ("{0} leads from {1} to {2}", "{0} does not lead from {1} to {2}"),
    ("took", 3): ("{0} has {1} from {2}", "{0} does not have {1} from {2}"),
    ("moved", 2): ("{0} has moved {1}", "{0} has not moved {1}"),
}
ACTIONS = {
    ("walk", 2): "Walk from {1} to {2}",
    ("go_through", 3): "Go through {0} to {3}",
    ("unlock", 5): "Unlock {3} with {0}",
    ("look_for", 2): "Look for {0} in {2}",
    ("wait_for", 2): "Wait for {0} in {2}",
    ("take", 3): "Take {0} in {3} with {2}",
    ("put_back", 3): "Put {0} back in {3}",
    ("put_on", 4): "Put {3} on {0}",
    ("fill", 4): "Fill {3} at {0}",
    ("drink", 2): "Drink from {0}",
    ("rest", 2): "Rest on {0}",
    ("serve", 2): "Be served at {0}",
}
_CALL = re.compile(r"(\w+)\((.*)\)", re.DOTALL)
_PLACING = re.compile(r"(.* )?(above|at|behind|below|beside|by|for|from|in|inside|near|of|on|over|to|under|with)")
_VERB = re.compile(r"(\w+[^isu])s( .*)?")  # as in "holds" and "belongs to", but not "across" or "dangerous"


def statement(fact: str, is_true: bool = True) -> str:
    """As in "Glass is not taken". A relation whose name fits no sentence stays as it is written."""
    if not (call := _CALL.fullmatch(fact)):
        owner, _, name = fact.rpartition(".")
        return f"{_called(names_in(owner)[0])} {_predicate(name, is_true)}"
    name, arguments = call[1], [_called(one) for one in names_in(call[2])]
    if forms := _RELATIONS.get((name, len(arguments))):
        return forms[not is_true].format(*arguments)
    words = name.replace("_", " ")
    if len(arguments) == 1 and call[2]:
        return f"{arguments[0]} {_predicate(name, is_true)}"
    if len(arguments) == 2 and (_VERB.fullmatch(words) or _PLACING.fullmatch(words)):
        return f"{arguments[0]} {_predicate(name, is_true)} {arguments[1]}"
    return f"{fact} is {'true' if is_true else 'false'}"


def deed(action: str) -> str:
    """As in "Fill Glass at Tap" for a built-in action, and "Lamp: switch on (Hall)" for any other."""
    head, *arguments = names_in(action.removeprefix("action(").removesuffix(")"))
    owner, _, name = head.rpartition(".")
    if form := ACTIONS.get((name, len(arguments))):
        return form.format(*map(_called, (owner, *arguments))).replace(f" in {EVERYWHERE}", "")
    verb, others = name.replace("_", " "), ", ".join(_called(one) for one in arguments if one not in (ME, EVERYWHERE))
    return opening(verb if owner == ME else f"{_called(owner)}: {verb}") + (f" ({others})" if others else "")


def located_in(fact: str) -> str:
    """The thing whose place a fact is about, if it is such a fact."""
    call = _CALL.fullmatch(fact)
    return thing if call and call[1] == AT and (thing := names_in(call[2])[0]) != ME else ""


def opening(text: str) -> str:
    """For the start of a line. Unlike `capitalize`, it leaves the names in it alone."""
    return text[:1].upper() + text[1:]


def _called(instance: str) -> str:
    if instance.startswith(f"{ME}."):
        return f"the {instance.removeprefix(f'{ME}.').replace('_', ' ')}"
    return "the person" if instance == ME else instance


def _predicate(name: str, is_true: bool) -> str:
    words = name.removeprefix("is_").replace("_", " ")
    if name.startswith("is_") or not (verb := _VERB.fullmatch(words)):
        return f"is {words}" if is_true else f"is not {words}"
    if is_true:
        return words
    if verb[1] == "ha":
        return f"has no{verb[2]}" if verb[2] else "does not have"
    stem = re.sub(r"(?<=\w\w)ie$", "y", re.sub(r"(ch|sh|ss|x|o)e$", r"\1", verb[1]))
    return f"does not {stem}{verb[2] or ''}"
