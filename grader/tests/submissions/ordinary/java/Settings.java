import java.io.*;
import java.util.Properties;
public class Settings {
    public static void main(String[] args) throws IOException {
        Properties settings = new Properties();
        settings.load(new StringReader("colour = green"));
        System.out.println(settings + " " + System.getProperty("user.name") + " " + System.getProperty("os.name"));
    }
}
