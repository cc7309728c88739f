#include <fstream>
#include <iostream>
int main() {
    std::ofstream("notes.txt") << "first\n";
    std::ofstream("notes.txt", std::ios::app) << "second\n";
    std::cout << std::ifstream("notes.txt").rdbuf() << bool(std::ifstream("missing.txt")) << '\n';
}
