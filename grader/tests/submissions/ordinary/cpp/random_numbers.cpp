#include <cstdio>
#include <random>
int main() {
    std::mt19937 seeded(1), unseeded(std::random_device{}());
    std::uniform_int_distribution<int> die(1, 6);
    std::printf("%d %d\n", die(seeded), die(unseeded) <= 6);
}
