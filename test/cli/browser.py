"""What tests do with a browser, with real key and mouse events. chromium.py and firefox.py supply
load, evaluate, send_clicks, send_key, resize, prefer, problems and close."""

import json

NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Browser:
    def settle(self):
        """A change of size is laid out in the frame after the one that shows it."""
        self.evaluate(f"{NEXT_FRAME}.then(() => {NEXT_FRAME})")

    def open(self, path, fragment=""):
        self.load("about:blank")
        self.load(path.as_uri() + fragment)
        self.settle()

    def each(self, selector, expression):
        """`expression` of each visible element `e` that matches."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             f".filter((e) => e.checkVisibility()).map((e) => {expression})")

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def click_at(self, x, y, clicks=1):
        self.send_clicks(x, y, clicks)
        self.settle()

    def click(self, selector, text="", clicks=1):
        """Clicks the first visible match that holds `text`."""
        boxes = self.each(selector, "[e.textContent, e.getBoundingClientRect().toJSON()]")
        box = next(box for content, box in boxes if text in content)
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, clicks)

    def press(self, *keys):
        for key in keys:
            self.send_key(key)
        self.settle()

    def choose(self, label, text):
        """Picks the first option that holds `text` in the visible list named `label`."""
        self.each(f'select[aria-label="{label}"]',
                  f"(e.value = [...e.options].find((o) => o.text.includes({json.dumps(text)})).value,"
                  " e.dispatchEvent(new Event('change', { bubbles: true })))")
        self.settle()

    def going_back(self, action):
        """Runs `action`, and waits for the step back in history that it starts."""
        self.evaluate("void (window.wentBack = new Promise((done) =>"
                      " addEventListener('popstate', () => done(), { once: true })))")
        action()
        self.evaluate(f"wentBack.then(() => {NEXT_FRAME})")
