public class Exceptions {
    public static void main(String[] args) {
        try (AutoCloseable resource = () -> System.out.println("closed")) {
            Integer.parseInt("seven");
        } catch (Exception error) {
            System.out.println(error.getMessage());
        }
        System.exit(4);
    }
}
