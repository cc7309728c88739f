public class Threads {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("last")));
        new Thread(() -> {
            try { main.join(); } catch (InterruptedException ignored) { }
            System.out.println("after main");
        }).start();
    }
}
