"""Watching players through the product's own commands."""

from .processes import wait_for


def wait_for_status(hearthcast, condition, device=None, timeout=30):
    """Polls `status` until `condition` holds of it, and returns that status."""
    seen = [None]

    def check():
        seen[0] = hearthcast.json("status", *(["-d", device] if device else []))
        return condition(seen[0] | {"position": seen[0]["position"] or 0}) and seen[0]

    return wait_for(check, seen, timeout)


def queued(hearthcast, *words):
    """The titles in a player's queue."""
    return [entry["title"] for entry in hearthcast.json("queue", *words)["entries"]]
