"""Runs shell commands without privileges or a network, where only a fresh /tmp is writable, and says what each changed."""
import ctypes
import json
import os
import signal
import socket
import subprocess
import sys
import threading

NOBODY = 65534
UNSHARE = ["unshare", *([] if os.geteuid() == 0 else ["--map-root-user"]), "--mount", "--net", "--ipc", "--pid", "--kill-child",
           "--mount-proc"]
ENV = {"HOME": "/tmp/home", "PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "TERM": "dumb", "GIT_CONFIG_NOSYSTEM": "1"}


def can_confine():
    try:
        return subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


def run_confined(setup, commands, seconds):
    """For each argv, its status and the paths below /tmp/work that it changed. One that takes over `seconds` is ended."""
    request = {"setup": setup, "commands": commands, "seconds": seconds, "is_root": os.geteuid() == 0}
    done = subprocess.run([*UNSHARE, sys.executable, "-B", __file__], input=json.dumps(request), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def confine(is_root):
    def call(name, *args):
        if getattr(ctypes.CDLL(None, use_errno=True), name)(*args):
            raise OSError(ctypes.get_errno(), f"{name} failed")

    recursive, read_only_and_no_setuid, set_securebits, no_root, no_new_privileges = 0x8000, 3, 28, 3, 38
    call("mount", b"tmpfs", b"/run", b"tmpfs", 0, None)  # hides the machine's sockets
    call("mount_setattr", -1, b"/", recursive, (ctypes.c_uint64 * 4)(read_only_and_no_setuid, 0, 0, 0), 32)
    call("mount", b"tmpfs", b"/tmp", b"tmpfs", 0, b"mode=777,size=64m")
    call("prctl", set_securebits, no_root, 0, 0, 0)
    call("prctl", no_new_privileges, 1, 0, 0, 0)
    if is_root:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    with open("/proc/self/mountinfo", "rb") as mounts:
        writable = [fields[4] for fields in map(bytes.split, mounts) if not fields[5].startswith(b"ro")]
    assert writable == [b"/tmp"] and not any(name.startswith("e") for _, name in socket.if_nameindex()), writable


def snapshot(folder="."):
    state = {}
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            state |= {entry.path: None, **snapshot(entry.path)}
        else:
            status = entry.stat(follow_symlinks=False)
            state[entry.path] = (status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns)
    return state


def run(argv, seconds):
    null = subprocess.DEVNULL
    process = subprocess.Popen(argv, env=ENV, stdin=null, stdout=null, stderr=null, start_new_session=True)
    timer = threading.Timer(seconds, process.send_signal, [signal.SIGKILL])
    timer.start()
    status = process.wait()
    timer.cancel()
    return status


def main():
    request = json.load(sys.stdin)
    confine(request["is_root"])
    os.mkdir("/tmp/home")
    os.mkdir("/tmp/work")
    os.chdir("/tmp/work")
    subprocess.run(["sh", "-ec", request["setup"]], env=ENV, check=True, stdout=sys.stderr)
    results, before = [], snapshot()
    for argv in request["commands"]:
        status, after = run(argv, request["seconds"]), snapshot()
        results.append([status, sorted({path for path, _ in before.items() ^ after.items()})])
        before = after
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
