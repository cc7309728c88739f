#include <cstdio>
struct Noisy {
    int id;
    explicit Noisy(int id) : id(id) { std::printf("made %d\n", id); }
    ~Noisy() { std::printf("gone %d\n", id); }
};
Noisy global(0);
int main() { Noisy first(1), second(2); }
