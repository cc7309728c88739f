import java.util.logging.*;
public class Logging {
    public static void main(String[] args) throws Exception {
        Logger log = Logger.getLogger("app");
        log.addHandler(new FileHandler("app.log"));
        log.info("started");
        System.out.println(new java.io.File("app.log").length() > 0);
    }
}
