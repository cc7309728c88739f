mod garden {
    pub mod beds {
        pub fn name() -> &'static str {
            "beans"
        }
    }
}
fn main() {
    println!("{}", garden::beds::name());
}
