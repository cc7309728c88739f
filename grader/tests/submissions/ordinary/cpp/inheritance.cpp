#include <cstdio>
#include <memory>
struct Shape { virtual double area() const = 0; virtual ~Shape() = default; };
struct Square : Shape { double area() const override { return 4; } };
int main() {
    std::unique_ptr<Shape> shape = std::make_unique<Square>();
    std::printf("%g %d\n", shape->area(), dynamic_cast<Square *>(shape.get()) != nullptr);
}
