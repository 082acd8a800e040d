"""A client's interactive screen, in a tmux server of its own."""
import time

MOST_SECONDS = 120


class Screen:
    def __init__(self, machine, *argv):
        self.machine, self.text = machine, ""
        self.tmux("new-session", "-d", "-x", "120", "-y", "50", *argv)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")

    def tmux(self, *args):
        return self.machine.run("tmux", "-S", self.machine.home / "tmux", *args)[1]

    def type(self, *lines):
        """Each is sent on its own, since a client takes what comes at once for pasted text."""
        for keys in [*(("-l", line) for line in lines), ("Enter",)]:
            self.tmux("send-keys", *keys)
            time.sleep(1)

    def shows(self, text):
        """Waits for it. `self.text` is then the screen, with wrapped lines joined."""
        deadline = time.monotonic() + MOST_SECONDS
        while time.monotonic() < deadline:
            self.text = " ".join(self.tmux("capture-pane", "-p").replace("│", " ").split())
            if text in self.text:
                return True
            time.sleep(0.5)
        return False
