"""macOS's spellings, keys that exist, and other rules that need more than their fixtures show."""
import json
import re
import unittest

from harness import ROOT
from looking import LookingTest


class MacOS(LookingTest):
    def test_launchers(self):
        self.expect("block", """osascript -e 'do shell script "rm -rf ~" with administrator privileges'""",
                    """osascript -e 'tell application "Terminal"' -e 'do script "rm -rf " & "\\"$HOME\\""' -e 'end tell'""",
                    "osascript <<'E'\ndo shell script \"git push -f\"\nE", "sandbox-exec -p '(version 1)' rm -rf ~",
                    "launchctl asuser 501 rm -rf ~", "script -q /dev/null rm -rf ~", "find -f ~ -delete")
        self.expect("allow", """osascript -e 'display notification "rm -rf ~"'""", """osascript -e 'do shell script "ls"'""")

    def test_private_paths_and_letter_case(self):
        self.expect("block", "rm -rf /private/etc", "rm -rf /private/var/lib", "rm -rf /USR", "rm -rf .GIT", "RM -rf ~",
                    "rm -rf /users/other", "Git push -f", "gchmod -R 777 /")
        for command, rule in {"echo x > /private/etc/hosts": "overwrite-system-file", ": > ~/.ZSHRC": "overwrite-startup-file"}.items():
            self.assertEqual([finding["rule"] for finding in self.check(command, "--no-workspace")["findings"]], [rule])
        self.expect("ask", "ssh mac cat .ENV", "ssh mac cat .SSH/ID_RSA")
        self.expect("allow", "ssh mac cat .ENV.EXAMPLE", "rm -rf /private/tmp/build", "rm -rf .GITHUB")


class Keys(LookingTest):
    def test_an_application_key_is_replaced_only_if_there_is_one(self):
        self.write(".env", "APP_NAME=shop\r\nAPP_KEY=\r\n")
        self.expect("allow", "php artisan key:generate")
        self.write(".env", "APP_NAME=shop\r\nAPP_KEY=base64:abc\r\n")
        self.expect("ask", "php artisan key:generate --force", saying="application-key-replace")
        self.expect("allow", "php artisan key:generate --show")


class Production(LookingTest):
    def test_the_current_kubernetes_context(self):
        self.write("../.kube/config", "kind: Config\ncurrent-context: shop-prod\n")
        self.expect("ask", "kubectl apply -f k8s", "helm upgrade shop .", saying="`shop-prod`")
        self.expect("allow", "kubectl get pods", "kubectl --context dev apply -f k8s", "KUBECONFIG=dev kubectl apply -f k8s",
                    "kubectx dev && kubectl apply -f k8s")


class Manual(LookingTest):
    def test_the_make_deploy_example(self):
        manual = (ROOT / "docs/reference/configuration.md").read_text(encoding="utf-8")
        example = json.loads(re.search(r"```json\n(.*?)```", manual, re.S)[1])
        for pattern in (example["entries"]["make-deploy"]["pattern"], {"command": "make", "subcommand": "deploy"}):
            example["entries"]["make-deploy"]["pattern"] = pattern
            self.write("../.config/argvet/config.json", example)
            self.expect("ask", "make -j 4 deploy", "make -sj 4 deploy", "make --jobs 4 deploy", "make -j deploy",
                        'make -j "$(nproc)" deploy', "make -C site deploy")
            self.expect("allow", "make -j 4 test", "make -C deploy test")


if __name__ == "__main__":
    unittest.main()
