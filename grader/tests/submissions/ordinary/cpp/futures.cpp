#include <cstdio>
#include <future>
int main() {
    auto answer = std::async(std::launch::async, [] { return 6 * 7; });
    std::printf("%d\n", answer.get());
}
