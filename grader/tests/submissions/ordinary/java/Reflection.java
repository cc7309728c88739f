public class Reflection {
    private static int twice(int number) { return 2 * number; }
    public static void main(String[] args) throws Exception {
        System.out.println(Class.forName("Reflection").getDeclaredMethod("twice", int.class).invoke(null, 21));
    }
}
