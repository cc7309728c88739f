#include <cstdio>
template <typename... T> auto sum(T... all) { return (all + ...); }
template <int N> constexpr long factorial = N * factorial<N - 1>;
template <> constexpr long factorial<0> = 1;
int main() { std::printf("%g %ld\n", sum(1, 2.5, 3), factorial<10>); }
