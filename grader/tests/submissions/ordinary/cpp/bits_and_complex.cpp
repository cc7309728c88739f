#include <bitset>
#include <complex>
#include <iostream>
int main() { std::cout << (std::bitset<8>(5) << 2) << ' ' << std::abs(std::complex<double>(3, 4)) << '\n'; }
