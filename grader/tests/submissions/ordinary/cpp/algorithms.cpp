#include <algorithm>
#include <cstdio>
#include <numeric>
int main() {
    int numbers[5];
    std::iota(numbers, numbers + 5, 1);
    std::sort(numbers, numbers + 5, [](int a, int b) { return a > b; });
    std::prev_permutation(numbers, numbers + 5);
    std::printf("%d %d\n", numbers[4], std::accumulate(numbers, numbers + 5, 0));
}
