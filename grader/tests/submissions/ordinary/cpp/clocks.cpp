#include <chrono>
#include <cstdio>
#include <thread>
using namespace std::chrono;
int main() {
    auto start = steady_clock::now();
    std::this_thread::sleep_for(30ms);
    std::printf("%d\n", steady_clock::now() - start >= 30ms);
}
