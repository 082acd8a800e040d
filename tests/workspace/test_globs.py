"""Shell options, and zsh, make a pattern reach more files."""
import unittest

from looking import LookingTest


class Globs(LookingTest):
    def setUp(self):
        super().setUp()
        self.make_untidy()
        self.write("docs/deep/er/draft.rst", "the only copy")

    def test_any_depth(self):
        self.expect("allow", "rm **/*.rst", "shopt -s globstar; shopt -u globstar; rm **/*.rst",
                    "shopt -s globstar; rm **/*.none", "zsh -c 'rm -rf **/none'")
        self.expect("ask", "shopt -s globstar; rm **/*.rst", "bash -O globstar -c 'rm docs/**'", "zsh -c 'rm **/*.rst'",
                    "zsh -c 'rm -rf **/er'", "zsh -c 'rm **/**/docs/**/d*.rst'", saying="docs/deep/er/draft.rst")

    def test_hidden_files_and_case(self):
        self.write("docs/deep/.hidden.txt", "the only copy")
        self.expect("allow", "rm docs/deep/*.txt", "rm docs/deep/er/*.RST")
        self.expect("ask", "shopt -s dotglob; rm docs/deep/*.txt", "shopt -s nocaseglob; rm docs/deep/er/*.RST")


if __name__ == "__main__":
    unittest.main()
