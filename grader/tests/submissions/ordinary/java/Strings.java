public class Strings {
    public static void main(String[] args) {
        System.out.println(new StringBuilder("naïve").reverse().toString().toUpperCase());
        System.out.println(String.join("-", "a, b,c".split(",\\s*")).replaceAll("[ab]", "<$0>"));
    }
}
