"""A program written against a release's OpenAPI document still works.

In the records, `<` is a request's body, `>` a reply or a feed's item, `!` an error and `?` a parameter.
"""

import re

import pytest
from harness.released import assert_kept, read, record, releases


@pytest.fixture
def document(hearthcast):
    hearthcast.serve("--no-player")
    return hearthcast.api("GET", "/openapi.json")


def operations(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield f"{method.upper()} {path.removeprefix('/api/v1')}", operation


def choices(document, schema):
    """The plain schemas of which a value must match one."""
    if reference := schema.get("$ref"):
        return choices(document, document["components"]["schemas"][reference.rpartition("/")[2]])
    if alternatives := schema.get("anyOf", []) + schema.get("oneOf", []):
        return [choice for alternative in alternatives for choice in choices(document, alternative)]
    return [schema]


def walk(document, schema, path, enclosing=()):
    """Yields the path of each value in a schema, with the value's choices."""
    if schema in enclosing:
        return
    enclosing = (*enclosing, schema)
    yield path, choices(document, schema)
    for choice in choices(document, schema):
        for name, member in choice.get("properties", {}).items():
            yield from walk(document, member, f"{path}.{name}", enclosing)
        if "items" in choice:
            yield from walk(document, choice["items"], f"{path}[]", enclosing)


def values(document, message, path):
    """Walks the JSON of a request, a reply or a feed's items."""
    content = message.get("content", {})
    for schema in content.get("application/json", {}).get("schema"), content.get("text/event-stream", {}).get("x-data"):
        if schema:
            yield from walk(document, schema, path)


def inputs(document, route, operation):
    for parameter in operation.get("parameters", []):
        yield from walk(document, parameter["schema"], f"{route} ?{parameter['name']}")
    yield from values(document, operation.get("requestBody", {}), f"{route} <")


def types(path, choices):
    for choice in choices:
        yield f"{path}: {choice.get('type', 'any')}"
        yield from (f"{path} = {value}" for value in choice.get("enum", []))


def required(path, choices):
    return [f"{path}.{name}" for choice in choices for name in choice.get("required", [])]


def guarantees(path, choices):
    """What a reader may rely on. Null is not among the types, since a reply need not go on having it."""
    others = [choice for choice in choices if choice.get("type") != "null"]
    yield from types(path, others)
    if others == choices:
        yield f"{path} is never null"
    yield from (f"{member} is always there" for member in required(path, choices))


def offers(document):
    for route, operation in operations(document):
        # A released route that stopped answering 200 would lose every fact of its reply.
        reply = operation["responses"].get("200", {})
        yield route
        yield f"{route} is called {operation['operationId']}"
        if operation.get("security") == []:
            yield f"{route} needs no token"
        yield from (
            f"{route} ?{parameter['name']} in {parameter['in']}" for parameter in operation.get("parameters", [])
        )
        yield from (f"{route} takes {kind}" for kind in operation.get("requestBody", {}).get("content", {}))
        yield from (f"{route} gives {kind}" for kind in reply.get("content", {}))
        for value in inputs(document, route, operation):
            yield from types(*value)
        for value in values(document, reply, f"{route} >"):
            yield from guarantees(*value)
        for value in values(document, operation["responses"]["default"], "!"):
            yield from guarantees(*value)


def demands(document):
    """What a request must have."""
    for route, operation in operations(document):
        parameters = operation.get("parameters", [])
        yield from (f"{route} ?{parameter['name']}" for parameter in parameters if parameter.get("required"))
        if operation.get("requestBody", {}).get("required"):
            yield f"{route} <"
        for value in inputs(document, route, operation):
            yield from required(*value)


def holder(demand):
    """The fact that a release has if it knew the route or the object that makes this demand."""
    if member := re.fullmatch(r"(.* [<?].*)\.[^.]+", demand):
        return f"{member[1]}: object"
    return demand.rpartition(" ")[0]


def test_routes_and_their_members_are_kept(document):
    assert_kept("routes.txt", set(offers(document)))


def test_a_released_request_needs_nothing_more(document):
    demanded = set(demands(document))
    record("required.txt", demanded)
    for release in releases():
        offered = read(release, "routes.txt")
        added = sorted(demand for demand in demanded - read(release, "required.txt") if holder(demand) in offered)
        assert not added, f"Required now, but not by {release.name}:\n" + "\n".join(added)
