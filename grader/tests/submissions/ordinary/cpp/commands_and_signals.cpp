#include <csignal>
#include <cstdio>
#include <cstdlib>
int main() {
    std::signal(SIGINT, [](int) { std::puts("interrupted"); });
    std::raise(SIGINT);
    std::fflush(stdout);
    return std::system("echo from the shell > /dev/stdout; echo and more");
}
