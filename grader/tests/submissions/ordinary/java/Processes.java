public class Processes {
    public static void main(String[] args) throws Exception {
        System.out.println(new ProcessBuilder("sort").inheritIO().start().waitFor());
        Process sleeper = new ProcessBuilder("sleep", "60").start();
        sleeper.destroy();
        System.out.println(sleeper.waitFor());
    }
}
