import java.text.NumberFormat;
import java.util.Locale;
public class Locales {
    public static void main(String[] args) {
        System.out.println(NumberFormat.getInstance(Locale.GERMANY).format(1234.5) + String.format(" %,d", 1234567));
    }
}
