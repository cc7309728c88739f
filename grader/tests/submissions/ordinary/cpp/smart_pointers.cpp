#include <cstdio>
#include <memory>
int main() {
    auto shared = std::make_shared<int>(5);
    std::weak_ptr<int> weak = shared;
    auto moved = std::move(shared);
    std::printf("%ld %d\n", weak.use_count(), shared == nullptr);
}
