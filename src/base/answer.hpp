#pragma once

namespace argvet {

enum class Answer { no, maybe, yes };

constexpr Answer answer_of(bool holds) { return holds ? Answer::yes : Answer::no; }
constexpr Answer opposite(Answer answer) { return answer == Answer::maybe ? answer : answer_of(answer == Answer::no); }

}  // namespace argvet
