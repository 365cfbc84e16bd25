// Arithmetic on named figures. muparser isn't used for it: it loads OpenMP, which under
// OMP_PROC_BIND would pin tokgate, and every benchmark that it starts, to one core.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>

#include "tokgate/number.hpp"
#include "tokgate/text.hpp"

namespace formulas {

using namespace tokgate::sdk;

class Expression {
 public:
  /// Throws std::invalid_argument.
  explicit Expression(std::string_view text) : rest_(text) {
    // It bounds the depth of the recursion.
    constexpr std::size_t longest = 1000;
    if (text.size() > longest) throw std::invalid_argument("it has over 1000 characters");
    value = binary(0);
    if (!trim(rest_).empty()) refuse("an operator");
  }
  Expression(const Expression&) = delete;
  Expression& operator=(const Expression&) = delete;

  using Term = std::function<double()>;

  std::map<std::string, double> inputs;
  Term value;  ///< For the present `inputs`.

 private:
  struct Operation {
    std::string_view name;
    int precedence;
    double (*apply)(double, double);
  };
  static constexpr int power = 3;
  static constexpr std::array<Operation, 5> operators{
      {{"+", 1, [](double a, double b) { return a + b; }},
       {"-", 1, [](double a, double b) { return a - b; }},
       {"*", 2, [](double a, double b) { return a * b; }},
       {"/", 2, [](double a, double b) { return a / b; }},
       {"^", power, [](double a, double b) { return std::pow(a, b); }}}};

  [[noreturn]] void refuse(const std::string& wanted) const {
    throw std::invalid_argument(
        "it needs " + wanted +
        (rest_.empty() ? " at its end" : " before '" + std::string(rest_) + "'"));
  }

  bool take(std::string_view token) {
    rest_ = trim(rest_);
    const bool is_next = rest_.starts_with(token);
    if (is_next) rest_.remove_prefix(token.size());
    return is_next;
  }

  // Precedence climbing. Only the power binds to the right.
  Term binary(int above) {
    Term left = operand();
    while (true) {
      const auto* next = std::find_if(
          operators.begin(), operators.end(),
          [&](const Operation& one) { return one.precedence > above && take(one.name); });
      if (next == operators.end()) return left;
      Term right = binary(std::min(next->precedence, power - 1));
      left = [next, a = std::move(left), b = std::move(right)] { return next->apply(a(), b()); };
    }
  }

  Term closed_by(std::string_view closer) {
    Term inner = binary(0);
    if (!take(closer)) refuse("'" + std::string(closer) + "'");
    return inner;
  }

  Term call(const std::string& name) {
    if (name == "abs") return [a = closed_by(")")] { return std::abs(a()); };
    if (name == "log") return [a = closed_by(")")] { return std::log(a()); };
    if (name != "min" && name != "max")
      throw std::invalid_argument("there is no function '" + name + "'");
    Term first = closed_by(",");
    return [is_min = name == "min", a = std::move(first), b = closed_by(")")] {
      return is_min ? std::min(a(), b()) : std::max(a(), b());
    };
  }

  Term operand() {
    if (take("(")) return closed_by(")");
    if (take("-")) return [a = binary(power - 1)] { return -a(); };
    std::string word;
    const auto goes_on = [&](char c) {
      const bool is_exponent = !word.empty() && is_digit(word.front()) && word.back() == 'e';
      return is_alnum(c) || c == '_' || c == '.' || (c == '-' && is_exponent);
    };
    for (; !rest_.empty() && goes_on(rest_.front()); rest_.remove_prefix(1)) word += rest_.front();
    if (word.empty()) refuse("a name or a number");
    if (const std::optional<double> number = parse_plain(word))
      return [constant = *number] { return constant; };
    if (is_digit(word.front())) throw std::invalid_argument("'" + word + "' is no number");
    if (take("(")) return call(word);
    return [input = &inputs[word]] { return *input; };
  }

  std::string_view rest_;  ///< Only while it is parsed.
};

}  // namespace formulas
