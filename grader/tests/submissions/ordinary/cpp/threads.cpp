#include <condition_variable>
#include <cstdio>
#include <thread>
int main() {
    std::mutex mutex;
    std::condition_variable changed;
    int value = 0;
    std::thread worker([&] { std::lock_guard guard(mutex); value = 7; changed.notify_one(); });
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return value != 0; });
    worker.join();
    std::printf("%d %u\n", value, std::thread::hardware_concurrency());
}
