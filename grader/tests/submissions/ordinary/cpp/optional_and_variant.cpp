#include <cstdio>
#include <optional>
#include <variant>
int main() {
    std::optional<int> nothing;
    std::variant<int, double> number = 2.5;
    std::printf("%d %zu\n", nothing.value_or(7), number.index());
}
