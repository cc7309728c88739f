#include <iostream>
#include <sstream>
int main() {
    for (std::string line, word; std::getline(std::cin, line);)
        for (std::istringstream words(line); words >> word;) std::cout << word.substr(0, 2) << '\n';
}
