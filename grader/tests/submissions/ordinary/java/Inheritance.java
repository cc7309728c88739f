public class Inheritance {
    interface Animal { default String sound() { return "..."; } }
    static class Dog implements Animal { public String sound() { return "woof"; } }
    enum Size { SMALL, LARGE }
    public static void main(String[] args) {
        System.out.println(new Dog().sound() + new Animal() {}.sound() + Size.valueOf("LARGE").ordinal());
    }
}
