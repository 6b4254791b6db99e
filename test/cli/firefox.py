"""Drives headless Firefox over Marionette, its own protocol: JSON with its length in front."""

import json
import os
import pathlib
import shutil
import socket
import subprocess
import tempfile
import time

from browser import Browser

PREFERENCES = {
    "marionette.port": 0,  # any free one, which it writes into the profile
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
# As WebDriver codes them.
KEYS = {"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010",
        "Home": "\ue011", "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014",
        "ArrowDown": "\ue015"}


class Firefox(Browser):
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")

    def __init__(self):
        self.folder = pathlib.Path(tempfile.mkdtemp())
        (self.folder / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            [self.program, "--headless", "--marionette", "--remote-allow-system-access", "--no-remote",
             "--profile", self.folder],
            env={**os.environ, "HOME": str(self.folder)}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port = self.folder / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None:
                raise RuntimeError("Firefox ended")
            time.sleep(0.05)
        self.connection = socket.create_connection(("127.0.0.1", int(port.read_text())))
        self.answers = self.connection.makefile("rb")
        self.receive()
        self.call("WebDriver:NewSession")

    def close(self):
        self.call("Marionette:Quit", flags=["eForceQuit"])
        self.answers.close()
        self.connection.close()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def receive(self):
        length = b""
        while (digit := self.answers.read(1)) != b":":
            if not digit:
                raise RuntimeError("Firefox ended")
            length += digit
        return json.loads(self.answers.read(int(length)))

    def call(self, method, **parameters):
        text = json.dumps([0, 1, method, parameters]).encode()
        self.connection.sendall(b"%d:%s" % (len(text), text))
        _, _, error, result = self.receive()
        if error:
            raise RuntimeError(f"{method}: {error['message']}")
        return result

    def evaluate(self, script):
        return self.call("WebDriver:ExecuteScript", script=f"return {script}", args=[])["value"]

    def evaluate_in_browser(self, script):
        """In Firefox's own window, around the page."""
        self.call("Marionette:SetContext", value="chrome")
        try:
            return self.evaluate(script)
        finally:
            self.call("Marionette:SetContext", value="content")

    def load(self, url):
        self.evaluate_in_browser("Services.console.reset()")
        self.call("WebDriver:Navigate", url=url)

    def problems(self):
        """The page's exceptions and errors, such as a refusal by the security policy."""
        return self.evaluate_in_browser("""Services.console.getMessageArray()
            .filter((m) => m instanceof Ci.nsIScriptError && m.sourceName.startsWith("file:") && !m.flags)
            .map((m) => m.message)""")

    def act(self, kind, actions):
        self.call("WebDriver:PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def send_clicks(self, x, y, clicks):
        click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *click * clicks])
        self.call("WebDriver:ReleaseActions")

    def send_key(self, key):
        self.act("key", [{"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")])

    def resize(self, width, height):
        """The page learns its size later than the window does, so only the window knows its frame."""
        frame = self.evaluate_in_browser("""[outerWidth - gBrowser.selectedBrowser.clientWidth,
                                             outerHeight - gBrowser.selectedBrowser.clientHeight]""")
        self.call("WebDriver:SetWindowRect", width=width + frame[0], height=height + frame[1])
        while self.evaluate("[innerWidth, innerHeight]") != [width, height]:
            self.settle()

    def prefer(self, scheme):
        self.evaluate_in_browser('Services.prefs.setIntPref("layout.css.prefers-color-scheme.content-override",'
                                 f' {["dark", "light"].index(scheme)})')
