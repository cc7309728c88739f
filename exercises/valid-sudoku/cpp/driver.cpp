// The driver for work in C++: prints the answer of solution.cpp for each board of the input.

// LeetCode includes the standard library before a solution, and opens its namespace.
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cassert>
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <ranges>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>
using namespace std;

// A `main` of the student's own is left unused.
#define main students_main
#include "solution.cpp"
#undef main

int main() {
    std::string cells;
    for (std::string line; std::getline(std::cin, line);) {
        std::size_t start = line.find_first_not_of(" \t");
        if (start == std::string::npos || line[start] == '#') continue;
        for (char c : line) {
            if (c == '.' || (c >= '1' && c <= '9')) cells += c;
        }
    }
    if (cells.empty() || cells.size() % 81 != 0) {
        std::cerr << "error: a board has 9 rows of 9 cells\n";
        return 2;
    }
    for (auto cell = cells.begin(); cell != cells.end();) {
        std::vector<std::vector<char>> board;
        for (; board.size() < 9; cell += 9) board.emplace_back(cell, cell + 9);
        auto solution = std::make_unique<Solution>();
        std::cout << (solution->isValidSudoku(board) ? "true" : "false") << std::endl;
    }
}
