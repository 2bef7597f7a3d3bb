"""What tests do in a browser that speaks some form of WebDriver."""

import json

from .processes import wait_for

# The first match that is drawn.
FIND = """const found = document.evaluate(arguments[0], document);
for (let node; (node = found.iterateNext()); ) if (node.getClientRects().length) return node;"""


class Refused(Exception):
    """The browser could not do it, as when a page has drawn the element anew."""


class Driven:
    """A subclass has `open`, `run`, `click_element` and `type_in_element`."""

    def find(self, xpath):
        return next(iter(wait_for(lambda: self.run(FIND, xpath), xpath).values()))

    def click(self, name, within="main"):
        """Presses the button or link that has this label, or these words in it."""
        words = json.dumps(name, ensure_ascii=False)
        xpath = f"//{within}//*[self::button or self::a][@aria-label={words} or contains(., {words})]"
        refusals = []

        def press():
            try:
                self.click_element(self.find(xpath))
            except Refused as refusal:
                return refusals.append(refusal)
            return True

        wait_for(press, refusals)

    def type(self, label, text):
        self.type_in_element(self.find(f"//input[@aria-label={json.dumps(label)}]"), text)

    def see(self, text, within="main"):
        self.find(f"//{within}[contains(., {json.dumps(text, ensure_ascii=False)})]")
