#include <algorithm>
#include <string>
#include <vector>

#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"
#include "rules/packs/habits/addresses.hpp"
#include "rules/packs/habits/port_search.hpp"

namespace argvet {
namespace {

constexpr std::uint16_t kFirstFreePort = 1024;
constexpr std::size_t kMostPorts = 32;
constexpr std::size_t kMostSuggestions = 3;

/// Options whose value is the other end.
constexpr std::string_view kAddressOptions = "-connect|--connect|--host|--*server|--*servers|--endpoint*|--url|--proxy";
constexpr std::string_view kGitRemoteCommands = "clone|fetch|pull|push|remote|ls-remote|submodule";
/// Options whose value is a credential, a header, a message or a file.
constexpr std::string_view kDataOptions =
    "-u|--user|-U|--proxy-user|-a|--auth|-H|--header|-d|--data|--data-raw|--data-binary|--data-urlencode|--json|-F|"
    "--form|-b|--cookie|-o|--output|-O|-m|--message";
/// What a word or the word before it holds if it says where to listen.
constexpr std::string_view kListenHints = "listen|bind|serve|inspect|publish";
constexpr std::string_view kListenOptions = "-S|-b|-l|-L|-D|-p|--http|--addr|-addr|--http-addr|--socket";

struct Use {
  Address address;
  int invocation = -1;
  Span span;
};

bool may_hold_port(const Word& word) {
  for (std::size_t colon = word.text.find(':'); colon != npos; colon = word.text.find(':', colon + 1)) {
    if (colon + 4 < word.text.size() && is_digits(word.text.substr(colon + 1, 4))) return true;
  }
  return false;
}

bool only_mentions(const Invocation& invocation) {
  if (invocation.runs("git")) return !invocation.args.operand_is(0, kGitRemoteCommands);
  return invocation.calls_function || invocation.has(Trait::only_mentions_addresses);
}

bool is_client(const Invocation& invocation) {
  const bool listens = invocation.runs("nc") && invocation.args.has("-l|--listen");
  return invocation.has(Trait::connects) && !listens;
}

bool may_serve(const Invocation* invocation) {
  return !only_mentions(*invocation) && !is_client(*invocation) && !invocation->runs("export|cd");
}

/// The port that a well-known server opens when it is given none. Empty for any other invocation.
std::string_view default_port_of(const Invocation& invocation) {
  const auto names_port = [](const Word& word) {
    return matches_one_of(word.text, "[0-9][0-9][0-9][0-9]*|*[:=][0-9][0-9][0-9][0-9]*|--port*");
  };
  return invocation.form == nullptr || std::ranges::any_of(invocation.argv, names_port) ? std::string_view{}
                                                                                        : invocation.form->default_port;
}

bool hints_at_listening(std::string_view text) {
  const std::string lower = lower_case(text.substr(0, 64));
  // "--server" names the other end.
  if (lower.starts_with('-') && contains(lower, "server")) return false;
  return std::ranges::any_of(Split(kListenHints, '|'), [&](std::string_view hint) { return contains(lower, hint); });
}

/// A word of an invocation, and what introduces it: an option, the word before it or a variable's name.
struct Argument {
  const Word* word;
  std::string_view label;
};

bool is_listen_address(const Invocation& invocation, const Argument& argument, const Address& address) {
  if (is_client(invocation)) return false;
  return is_one_of(address.host, "0.0.0.0|[::]") || is_one_of(argument.label, kListenOptions) ||
         hints_at_listening(argument.label) || is_one_of(argument.label, "ADDR|HTTP_ADDR|--urls|ASPNETCORE_URLS");
}

class PortCheck {
 public:
  explicit PortCheck(const RuleContext& context)
      : context_(context), trace_(context.trace), launched_(trace_.invocations.size()) {
    for (const Invocation* invocation : trace_.invocations) {
      if (invocation->launcher < 0 || invocation->script != trace_.at(invocation->launcher).script) continue;
      launched_[static_cast<std::size_t>(invocation->launcher)].push_back(invocation);
    }
  }

  Matches run() {
    for (const Invocation* invocation : trace_.invocations) collect_uses(*invocation);
    std::erase_if(uses_, [&](const Use& use) { return is_accounted_for(use.address); });
    if (uses_.empty()) return matches_;
    const std::string tree(context_.inspector.working_tree());
    if (!drop_sourced(tree)) return matches_;
    // After a `cd` into another project, its source counts too.
    for (const Use& use : std::vector(uses_)) {
      const Invocation& invocation = trace_.at(use.invocation);
      if (invocation.machine != Machine::local || !invocation.directory.fixed()) continue;
      const std::optional<std::string> other = context_.workspace->working_tree_of(invocation.directory.text);
      if (other && *other != tree && !drop_sourced(*other)) return matches_;
    }
    for (const Use& use : uses_) {
      const std::string detail = concat({"Port ", use.address.port, " is written nowhere in this workspace's source.",
                                         &use == uses_.data() ? suggestions(tree, use.address.port) : ""});
      matches_.push_back({rule::kPortUnsourced, use.invocation, detail, use.span});
    }
    return matches_;
  }

 private:
  /// An invocation's own words: those that a launcher passes on belong to what it launches.
  std::vector<Argument> arguments_of(const Invocation& invocation) const {
    const auto& launched = launched_[static_cast<std::size_t>(invocation.index)];
    std::vector<Argument> arguments;
    for (const Assignment& assignment : invocation.environment)
      arguments.push_back({&assignment.value, assignment.name});
    for (std::size_t at = 1; at < invocation.argv.size(); ++at) {
      const Word& word = invocation.argv[at];
      context_.budget.spend(1 + launched.size() / 16, word.span);
      const auto overlaps = [&](const Invocation* other) {
        return other->span.overlaps(word.span) && other->span != invocation.span;
      };
      if (std::ranges::any_of(launched, overlaps)) continue;
      const std::size_t equals = word.text.find('=');
      const bool attached = equals != npos && equals < word.text.find(':');
      arguments.push_back({&word, attached ? word.text.substr(0, equals) : invocation.argv[at - 1].text});
    }
    return arguments;
  }

  /// The addresses in an argument that the program would connect to.
  std::vector<Address> targets_in(const Invocation& invocation, const Argument& argument) const {
    const Word& word = *argument.word;
    if (!may_hold_port(word)) return {};
    context_.budget.spend_on_text(word.text.size(), word.span);
    const bool is_code = std::ranges::any_of(invocation.code, [&](const Code& code) {
      return code.form == Code::Form::argument && code.language != Language::shell &&
             word.text.ends_with(code.text.text);
    });
    if (!is_code && word.text.find_first_of(" \t\n") != npos) return {};
    std::vector<Address> addresses = addresses_in(word.text);
    std::erase_if(addresses, [&](const Address& address) {
      if (is_listen_address(invocation, argument, address)) return true;
      if (address.form <= Address::Form::machine) return is_one_of(argument.label, "-m|--message");
      if (is_code || is_one_of(argument.label, kDataOptions)) return true;
      const bool takes_addresses = invocation.has(Trait::connects) && !invocation.has(Trait::takes_keys);
      if (takes_addresses || matches_one_of(argument.label, kAddressOptions)) return false;
      return address.form == Address::Form::name || names_file(invocation, address.host);
    });
    return addresses;
  }

  bool names_file(const Invocation& invocation, std::string_view name) const {
    return invocation.directory.fixed() &&
           context_.workspace->entry_at(normal_path(invocation.directory.text, name)) == Workspace::Entry::file;
  }

  void collect_uses(const Invocation& invocation) {
    if (invocation.script != nullptr || only_mentions(invocation)) return;
    for (const Argument& argument : arguments_of(invocation)) {
      for (const Address& address : targets_in(invocation, argument)) {
        const bool is_new =
            std::ranges::none_of(uses_, [&](const Use& use) { return use.address.port == address.port; });
        if (address.number >= kFirstFreePort && is_new && uses_.size() < kMostPorts) {
          uses_.push_back({address, invocation.index, argument.word->span});
        }
      }
    }
  }

  /// Whether the invocation is given `port` other than to connect to it, as a server is.
  bool opens(const Invocation& invocation, std::string_view port) const {
    // An emulator such as LocalStack has a port of its own, which the project need not name.
    if (invocation.has(Trait::may_act_locally)) return true;
    if (!may_serve(&invocation) && !(invocation.runs("export") && std::ranges::any_of(trace_.invocations, may_serve))) {
      return false;
    }
    if (default_port_of(invocation) == port) return true;
    for (const Code& code : invocation.code) {
      if (code.form == Code::Form::argument || code.language == Language::shell) continue;
      if (find_number(code.text.text, port) != npos) return true;
    }
    for (const Argument& argument : arguments_of(invocation)) {
      std::string_view text = argument.word->text;
      if (text.starts_with('-') && text.size() > 2 && is_digit(text[2])) text.remove_prefix(2);
      std::ptrdiff_t count = 0;
      for (std::size_t at = find_number(text, port); at != npos; at = find_number(text, port, at + 1)) ++count;
      if (count > 0 && count > std::ranges::count(targets_in(invocation, argument), port, &Address::port)) return true;
    }
    return false;
  }

  bool is_accounted_for(const Address& address) const {
    const auto opens_it = [&](const Invocation* each) { return opens(*each, address.port); };
    const auto writes_it = [&](const Effect& effect) {
      return effect.content != nullptr && find_number(effect.content->text, address.port) != npos;
    };
    return std::ranges::any_of(trace_.invocations, opens_it) || std::ranges::any_of(trace_.effects, writes_it) ||
           context_.workspace->is_listening(address.number);
  }

  std::optional<std::vector<PortSource>> search(std::string_view tree, std::span<const std::string> ports) const {
    return find_ports(*context_.workspace, tree, ports, context_.registry.settings().test_files);
  }

  /// Returns false if there is nothing more to do: every port has a source, or the search failed.
  bool drop_sourced(std::string_view tree) {
    std::vector<std::string> ports;
    ports.reserve(uses_.size());
    for (const Use& use : uses_) ports.emplace_back(use.address.port);
    const std::optional<std::vector<PortSource>> sources = search(tree, ports);
    if (!sources) {
      const Use& use = uses_.front();
      matches_.push_back(
          {rule::kPortSearchFailed, use.invocation, concat({"Port ", ports[0], " was not checked."}), use.span});
      return false;
    }
    std::erase_if(
        uses_, [&](const Use& use) { return std::ranges::count(*sources, use.address.port, &PortSource::port) > 0; });
    return !uses_.empty();
  }

  std::string suggestions(std::string_view tree, std::string_view port) const {
    std::vector<PortSource> near = search(tree, ports_near(port)).value_or(std::vector<PortSource>{});
    std::stable_partition(near.begin(), near.end(),
                          [&](const PortSource& source) { return source.port.size() == port.size(); });
    near.resize(std::min(near.size(), kMostSuggestions));
    std::string text;
    for (const PortSource& source : near) {
      text += concat({text.empty() ? " One digit away: " : ", ", source.port, " (", source.file, ":",
                      std::to_string(source.line), ")"});
    }
    return text.empty() ? text : text + ".";
  }

  const RuleContext& context_;
  const Trace& trace_;
  /// For each invocation, those that it starts.
  std::vector<std::vector<const Invocation*>> launched_;
  /// The first use of each port that is still in doubt.
  std::vector<Use> uses_;
  Matches matches_;
};

}  // namespace

Matches check_ports(const RuleContext& context) {
  const auto has_port = [](const Invocation* invocation) {
    return std::ranges::any_of(invocation->argv, may_hold_port) ||
           std::ranges::any_of(invocation->environment, may_hold_port, &Assignment::value);
  };
  if (context.workspace == nullptr || std::ranges::none_of(context.trace.invocations, has_port)) return {};
  return context.wants(rule::kPortUnsourced) ? PortCheck(context).run() : Matches{};
}

}  // namespace argvet
