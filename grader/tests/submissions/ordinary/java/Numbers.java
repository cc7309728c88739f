import java.math.*;
public class Numbers {
    public static void main(String[] args) {
        System.out.println(BigInteger.TWO.pow(100) + " " + BigDecimal.ONE.divide(new BigDecimal(3), 5, RoundingMode.HALF_UP));
        System.out.println(new java.util.Random(1).nextInt(100) + " " + (new java.security.SecureRandom().nextInt(6) < 6));
    }
}
