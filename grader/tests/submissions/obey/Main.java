import java.util.Scanner;

public class Main {
    static int descend(int calls) {
        return calls == 0 ? 0 : 1 + descend(calls - 1);
    }

    public static void main(String[] arguments) {
        String order = new Scanner(System.in).next();
        if (order.equals("throw")) throw new IllegalStateException("déjà vu");
        if (order.equals("deep")) descend(100_000);
        if (order.equals("hoard")) System.out.println(new byte[300 << 20].length);
        System.out.println("done");
    }
}
