#include "expand/braces.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "expand/range.hpp"

namespace argvet {
namespace {

std::size_t saturating_add(std::size_t a, std::size_t b) { return a > SIZE_MAX - b ? SIZE_MAX : a + b; }
std::size_t saturating_multiply(std::size_t a, std::size_t b) { return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b; }

bool is_active(const syntax::Piece& piece) { return piece.kind == syntax::Piece::Kind::text && !piece.quoted; }

struct Size {
  std::size_t words = 1;
  std::size_t bytes = 0;
};

/// One of: plain text, a range, or a choice between products.
struct Term {
  std::string_view text;
  std::optional<Range> range;
  std::vector<std::vector<Term>> choices;
};
using Product = std::vector<Term>;

Size size_of(const Product& product) {
  Size whole;
  for (const Term& term : product) {
    Size size{term.choices.empty() ? 1U : 0U, term.text.size()};
    if (term.range) size = {term.range->size(), saturating_multiply(term.range->size(), term.range->longest_item())};
    for (const Product& choice : term.choices) {
      const Size added = size_of(choice);
      size = {saturating_add(size.words, added.words), saturating_add(size.bytes, added.bytes)};
    }
    whole = {
        saturating_multiply(whole.words, size.words),
        saturating_add(saturating_multiply(whole.bytes, size.words), saturating_multiply(size.bytes, whole.words))};
  }
  return whole;
}

/// `{Z..a}` passes through two characters that mean something to the shell.
std::string source_of_item(const std::string& item, bool ends_word) {
  if (item == "`") return "\\`";
  return item == "\\" && ends_word ? "''" : item;
}

std::vector<std::string> build(const Product& product, bool ends_word) {
  std::vector<std::string> words(1);
  for (const Term& term : product) {
    const bool is_last = ends_word && &term == &product.back();
    std::vector<std::string> items;
    for (std::size_t index = 0; term.range && index < term.range->size(); ++index) {
      items.push_back(source_of_item(term.range->item(index), is_last));
    }
    for (const Product& choice : term.choices) {
      for (std::string& item : build(choice, is_last)) items.push_back(std::move(item));
    }
    if (items.size() <= 1) {
      for (std::string& word : words) word += items.empty() ? term.text : items.front();
      continue;
    }
    std::vector<std::string> longer;
    longer.reserve(words.size() * items.size());
    for (const std::string& word : words) {
      for (const std::string& item : items) longer.push_back(word + item);
    }
    words = std::move(longer);
  }
  return words;
}

/// Finds the groups in a word.
class GroupFinder {
 public:
  GroupFinder(const syntax::Word& word, Budget& budget) : span_(word.span), budget_(budget) {
    const char* copied = word.source.data();
    for (const syntax::Piece& piece : word.pieces) {
      if (!is_active(piece)) continue;
      add_inert({copied, piece.text.data()});
      text_ += piece.text;
      shape_ += piece.text;
      copied = piece.text.data() + piece.text.size();
    }
    add_inert({copied, word.source.data() + word.source.size()});
  }

  Product product() { return product(0, text_.size()); }
  bool found_any() const { return found_any_; }

 private:
  void add_inert(std::string_view source) {
    while (source.starts_with("\\\n")) source.remove_prefix(2);
    while (source.ends_with("\\\n")) source.remove_suffix(2);
    text_ += source;
    shape_.append(source.size(), '"');
  }

  /// The first `wanted` from `at` that no inner braces enclose. A `}` counts only after a comma or `..`.
  std::size_t find_outside_braces(char wanted, std::size_t at, std::size_t end) {
    const std::size_t start = at;
    bool divided = wanted != '}';
    for (std::size_t depth = 0; at < end; ++at) {
      const char c = shape_[at];
      if (c == wanted && depth == 0 && divided) break;
      if (c == '{') {
        ++depth;
      } else if (depth > 0) {
        if (c == '}') --depth;
      } else if (c == ',' || (c == '.' && at + 1 < end && shape_[at + 1] == '.' && shape_[at + 2] != '}')) {
        divided = true;
      }
    }
    budget_.spend_on_text(at - start, span_);
    return at;
  }

  /// As in `find -exec cmd {} +`: bash passes over such a brace at the start or after an escaped blank.
  bool is_bare_brace(std::size_t at, std::size_t start, std::size_t end) const {
    return (at == start || contains(" \t\n", text_[at - 1])) && (at + 1 == end || shape_[at + 1] == '}');
  }

  /// For this test bash minds backslashes, but neither quotes nor inner braces.
  static bool has_comma(std::string_view inside) {
    for (std::size_t at = 0; at < inside.size(); at += inside[at] == '\\' ? 2 : 1) {
      if (inside[at] == ',') return true;
    }
    return false;
  }

  std::string_view text(std::size_t start, std::size_t end) const {
    return std::string_view(text_).substr(start, end - start);
  }

  Term group(std::size_t open, std::size_t close) {
    Term term;
    if (has_comma(text(open + 1, close))) {
      for (std::size_t start = open + 1; start <= close;) {
        const std::size_t end = find_outside_braces(',', start, close);
        term.choices.push_back(product(start, end));
        start = end + 1;
      }
    } else if (term.range = Range::parse(text(open + 1, close)); !term.range) {
      return {text(open, close + 1)};
    }
    found_any_ = true;
    return term;
  }

  Product product(std::size_t start, std::size_t end) {
    const Budget::Level level(budget_, span_);
    Product terms;
    for (std::size_t open = start; open < end; ++open) {
      if (shape_[open] != '{' || is_bare_brace(open, start, end)) continue;
      const std::size_t close = find_outside_braces('}', open + 1, end);
      if (close == end) continue;
      if (open > start) terms.push_back({text(start, open)});
      terms.push_back(group(open, close));
      open = close;
      start = close + 1;
    }
    if (start < end) terms.push_back({text(start, end)});
    return terms;
  }

  /// The word's source, and a copy in which all that is quoted or expanded is blanked out.
  std::string text_;
  std::string shape_;
  Span span_;
  Budget& budget_;
  bool found_any_ = false;
};

}  // namespace

bool may_hold_braces(const syntax::Word& word) {
  return std::ranges::any_of(word.pieces,
                             [](const syntax::Piece& piece) { return is_active(piece) && contains(piece.text, '{'); });
}

std::vector<std::string> expand_braces(const syntax::Word& word, Budget& budget) {
  GroupFinder finder(word, budget);
  const Product product = finder.product();
  if (!finder.found_any()) return {};
  const Size size = size_of(product);
  budget.spend_on_braces(size.words, size.bytes, word.span);
  return build(product, true);
}

}  // namespace argvet
