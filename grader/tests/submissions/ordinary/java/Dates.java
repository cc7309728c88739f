import java.time.*;
public class Dates {
    public static void main(String[] args) {
        Instant moment = Instant.ofEpochSecond(1_000_000_000);
        System.out.println(moment.atZone(ZoneId.of("Asia/Tokyo")) + " " + moment.atZone(ZoneId.systemDefault()).getHour());
    }
}
