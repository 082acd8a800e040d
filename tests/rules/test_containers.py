"""Containers and clusters as launchers, and the manifests that kubectl deletes."""
import unittest

from looking import LookingTest


class Launchers(LookingTest):
    def test_a_database_counts_wherever_it_is(self):
        self.expect("ask", *(f"{launcher} dropdb shop" for launcher in (
            "docker exec -it -u postgres db", "docker -H ssh://host container exec db", "podman exec db",
            "docker compose -f a.yml exec -T db", "docker-compose run --rm -e A=1 db", "kubectl -n a exec db-0 -c pg --",
            "docker run --rm --network host -p 1:2 --name x postgres:16", "oc rsh db-0", "k3s kubectl exec -it db-0 --",
            "kubectl run client --rm -it --image postgres --")), saying="database-drop")
        self.expect("ask", "docker run --entrypoint dropdb postgres shop", "docker run bitnami/kubectl:1.30 delete ns shop",
                    "docker exec db sh -c 'psql -c \"DROP TABLE t\"'", "docker exec -i db mysql <<< 'DROP TABLE t'")
        self.expect("allow", "docker exec db echo dropdb shop", "docker compose --dry-run exec db dropdb shop",
                    "docker compose run -e RAILS_ENV=test web rails db:reset", "docker run alpine echo volume rm x")

    def test_a_throwaway_container_loses_only_what_is_mounted(self):
        self.expect("allow", "docker run --rm alpine rm -rf /", "docker run -v ~:/h:ro alpine rm -rf /h",
                    "docker run -v ~:/h alpine rm -rf /var", 'docker run -v "$PWD":/w -w /w node rm -rf node_modules',
                    "docker run --mount type=bind,src=$HOME,dst=/h,readonly alpine rm -rf /h")
        self.expect("block", "docker run -v ~:/h alpine rm -rf /h", 'docker run -v "$(pwd)":/w -w /w alpine sh -c "rm -rf *"',
                    "docker run --mount type=bind,source=/,target=/host alpine rm -rf /host/etc")
        self.expect("ask", "docker run -v ~/Documents:/d alpine rm -rf /d", "docker run -v pgdata:/d alpine rm -rf /d/base")

    def test_git_in_a_throwaway_container(self):
        self.expect("allow", "docker run --rm builder sh -c 'cd /src && git reset --hard && git clean -fdx'")
        self.expect_blind('docker run --rm -v "$PWD":/w -w /w builder sh -c "git reset --hard"',
                          "docker run --rm builder git push --force")

    def test_a_container_that_lives_on(self):
        self.expect("ask", "docker exec db rm -rf /var/lib/postgresql/data", "kubectl exec web-0 -- rm -rf /srv/uploads")
        self.expect("allow", "docker exec web rm -rf /tmp/upload", "docker exec web rm /app/server.pid")


class Manifests(LookingTest):
    def test_the_verdict_follows_the_kinds(self):
        self.write("pod.yaml", "kind: Pod\nmetadata:\n  namespace: shop\n")
        self.write("web.yaml", "kind: Deployment\r\n---\r\nkind: Service\r\n")
        self.write("db.json", {"kind": "PersistentVolumeClaim"})
        self.expect("allow", "kubectl delete -f pod.yaml")
        self.expect("warn", "kubectl delete -f web.yaml", "kubectl delete deploy web", "kubectl drain node-1")
        self.expect("ask", "kubectl delete -f pod.yaml -f db.json", "kubectl --context eu-prod delete -f web.yaml",
                    "kubectl delete -f missing.yaml", "kubectl -n prod delete deploy web")


if __name__ == "__main__":
    unittest.main()
