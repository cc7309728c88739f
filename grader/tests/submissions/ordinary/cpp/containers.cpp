#include <cstdio>
#include <map>
#include <unordered_set>
int main() {
    std::map<char, int> counts;
    for (char letter : {'b', 'a', 'b'}) counts[letter]++;
    for (auto [letter, count] : counts) std::printf("%c %d\n", letter, count);
    for (int number : std::unordered_set<int>{5, 17, 3}) std::printf("%d\n", number);
}
