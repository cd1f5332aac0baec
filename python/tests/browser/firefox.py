"""Drives an ordinary Firefox through its own remote control, Marionette. Playwright needs a special build."""

import json
import socket
import subprocess
import time

PATIENCE = 120
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


def eventually(attempt, what):
    """The first true result of an attempt that is made again and again."""
    deadline = time.monotonic() + PATIENCE
    while not (result := attempt()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


class Firefox:
    """A headless browser whose profile and downloads are in one folder."""

    def __init__(self, binary, folder):
        self.folder = folder
        folder.mkdir()
        settings = {
            "marionette.port": 0,
            "network.dns.disabled": True,
            "network.proxy.type": 0,
            "browser.download.folderList": 2,
            "browser.download.dir": str(folder),
            "browser.download.alwaysOpenPanel": False,
        }
        lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in settings.items()]
        (folder / "user.js").write_text("\n".join(lines))
        command = [binary, "--headless", "--marionette", "--no-remote", "--profile", folder]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.stream = None

    def connect(self):
        file = self.folder / "MarionetteActivePort"
        port = eventually(lambda: file.exists() and file.read_text(), "Firefox to start")
        with socket.create_connection(("127.0.0.1", int(port)), PATIENCE) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()
        self.call("NewSession")
        self.call("SetWindowRect", width=1280, height=1000)

    def close(self):
        if self.stream:
            self.stream.close()
        self.process.terminate()
        self.process.wait()

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error["message"]
        return result.get("value")

    def run(self, script, *arguments):
        return self.call("ExecuteScript", script=script, args=arguments)

    def find(self, selector):
        """The element, once it is there and the page has no request out."""
        script = "return document.readyState == 'complete' && document.querySelector(arguments[0])"
        return eventually(lambda: self.run(script, f"body:not([aria-busy]) {selector}"), selector)

    def text(self, selector):
        return self.run("return arguments[0].innerText", self.find(selector))

    def click(self, selector):
        self.call("ElementClick", id=self.find(selector)[ELEMENT])

    def type(self, selector, text):
        self.call("ElementSendKeys", id=self.find(selector)[ELEMENT], text=text)

    def drag(self, selector, right, down):
        moves = [
            {"type": "pointerMove", "origin": self.find(selector), "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": "pointer", "x": right, "y": down, "duration": 100},
            {"type": "pointerUp", "button": 0},
        ]
        self.call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])

    def downloaded(self, name):
        file = self.folder / name
        eventually(
            lambda: file.exists() and file.stat().st_size and not list(self.folder.glob("*.part")), name
        )
        return file
