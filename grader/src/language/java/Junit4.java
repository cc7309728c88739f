package gradersupport;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;

/** Runs the tests of one class under JUnit 4, one at a time. */
public final class Junit4 {
    public static void main(String[] arguments) throws Exception {
        TestReport report = new TestReport(arguments);
        Class<?> owner = Class.forName(report.className, false, Junit4.class.getClassLoader());
        Map<String, Description> tests = new LinkedHashMap<>();
        collect(report, Request.aClass(owner).getRunner().getDescription(), tests);
        tests.keySet().forEach(test -> report.write(test, "listed"));
        for (String test : report.chosen.isEmpty() ? List.copyOf(tests.keySet()) : report.chosen) {
            Result result = new JUnitCore().run(Request.aClass(owner).filterWith(tests.get(test)));
            if (!result.wasSuccessful()) {
                report.writeFailure(test, result.getFailures().get(0).getException());
            } else {
                boolean hasRun = result.getRunCount() > result.getAssumptionFailureCount();
                report.write(test, hasRun ? "passed" : "skipped");
            }
        }
        report.finish();
    }

    private static void collect(TestReport report, Description node, Map<String, Description> tests) {
        if (node.isTest() && node.getMethodName() != null && !node.getMethodName().equals("initializationError")) {
            tests.put(report.name(node.getClassName(), node.getMethodName()), node);
        }
        node.getChildren().forEach(child -> collect(report, child, tests));
    }
}
