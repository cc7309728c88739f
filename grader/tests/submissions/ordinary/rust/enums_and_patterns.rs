enum Shape {
    Square(u32),
    Oblong { wide: u32, high: u32 },
}
fn main() {
    for shape in [Shape::Square(2), Shape::Oblong { wide: 2, high: 3 }] {
        match shape {
            Shape::Square(side) => println!("{}", side * side),
            Shape::Oblong { wide, high } => println!("{}", wide * high),
        }
    }
}
