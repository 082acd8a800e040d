"""What Codex's `/hooks` writes to its config.toml. It runs a hook only if it agrees with the hash."""
import hashlib
import json
import re


def codex_trust(hook_file, source=None):
    """Trusts every hook in the file. `source` is what Codex calls the file, if not by its path."""
    text = ""
    for event, groups in json.loads(hook_file.read_text())["hooks"].items():
        name = re.sub("(?<!^)(?=[A-Z])", "_", event).lower()
        for index, group in enumerate(groups):
            identity = {**group, "event_name": name, "hooks": [group["hooks"][0] | {"async": False}]}
            digest = hashlib.sha256(json.dumps(identity, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
            text += f'[hooks.state."{source or hook_file}:{name}:{index}:0"]\ntrusted_hash = "sha256:{digest}"\n'
    return text
