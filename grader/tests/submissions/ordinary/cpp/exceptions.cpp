#include <cstdio>
#include <stdexcept>
#include <vector>
int main() {
    try {
        return std::vector<int>(2).at(5);
    } catch (const std::out_of_range &) {
        std::puts("out of range");
        return 2;
    }
}
