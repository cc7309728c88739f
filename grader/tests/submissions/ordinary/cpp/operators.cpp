#include <iostream>
struct Point { int x, y; };
Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
std::ostream &operator<<(std::ostream &out, Point p) { return out << p.x << ',' << p.y; }
int main() { std::cout << Point{1, 2} + Point{3, 4} << std::endl; }
