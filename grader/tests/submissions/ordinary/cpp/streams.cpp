#include <iomanip>
#include <iostream>
int main() {
    int count;
    std::cin >> count;
    for (double number; count-- && std::cin >> number;)
        std::cout << std::fixed << std::setprecision(2) << std::setw(8) << number / 3 << '\n';
}
