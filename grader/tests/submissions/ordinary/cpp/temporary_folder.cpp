#include <filesystem>
#include <fstream>
#include <iostream>
int main() {
    auto path = std::filesystem::temp_directory_path() / "exercise-notes.txt";
    std::ofstream(path) << "kept\n";
    std::cout << std::ifstream(path).rdbuf() << std::filesystem::remove(path) << '\n';
}
